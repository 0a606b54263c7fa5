#include "kernels/harness/check.h"

static const uint64_t factors[][2] = {
    {45210249143, 3}, {0xffffffff, 0xffffffff}, {0x80000000, 2}, {UINT64_C(1) << 32, 0x80000000},
    {UINT64_MAX, 1},  {0x7fffffff, 1},          {0, 5},          {10000000000, 1000000000},
};

static void make(Case *test, CaseContext *context) {
    (void)context;
    size_t items = COUNT_OF(factors);
    Buffer *a = case_input(test, "a", TYPE_ULONG, items), *b = case_input(test, "b", TYPE_ULONG, items);
    Buffer *out = case_output(test, "product", TYPE_ULONG, items);
    /* Groups of one: some drivers interleave the characters of items that print side by side. */
    case_launch(test, "print_products", range_1d(items, 1), ARG_BUFFER(out), ARG_BUFFER(a), ARG_BUFFER(b));

    Comparison *stored = case_expect(test, out), *printed = case_expect_printed(test);
    stored->operands[0] = a;
    stored->operands[1] = b;
    stored->hint = "the stored product is wrong, so the fault is in the arithmetic and not in printf";
    printed->hint =
        "the stored product is right, so the fault is in printf's formatting and not in the arithmetic";
    for (size_t item = 0; item < items; item++) {
        uint64_t x = factors[item][0], y = factors[item][1];
        buffer_set(a, item, x);
        buffer_set(b, item, y);
        expect_value(stored, item, x * y);
        text_list_add(&printed->lines, case_text(test, PRINTED_MARK " %zu %" PRIu64 " %" PRIu64 " %" PRIu64,
                                                 item, x, y, x * y));
    }
}

const Check arithmetic_printf_64 = {
    .name = "arithmetic.printf_64",
    .description =
        "A kernel's printf prints 64-bit products right with %lu. The products are stored too, which "
        "tells a formatting fault from an arithmetic one. %llu is not OpenCL C: a kernel that uses it "
        "may print a wrong number for a right product.",
    .source = "arithmetic/printf_64.cl",
    .needs = FEATURE_PRINTF,
    .make = make,
};
