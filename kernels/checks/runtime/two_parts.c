#include "common/case/build_method.h"
#include "kernels/harness/check.h"

static void add_method(Plan *plan, const char *name, BuildMethod method) {
    Variant *variant = plan_variant(plan, "%s", name);
    variant->options = build_method_option(method);
    variant->needs = method == BUILD_RELOADED ? 0 : FEATURE_LINKER;
}

static void plan_link(Plan *plan) {
    add_method(plan, "objects", BUILD_LINKED);
    add_method(plan, "library", BUILD_LINKED_LIBRARY);
    add_method(plan, "header", BUILD_LINKED_HEADER);
}

static void plan_binary(Plan *plan) {
    add_method(plan, "executable", BUILD_RELOADED);
    add_method(plan, "objects", BUILD_LINKED_RELOADED);
}

static void make(Case *test, CaseContext *context) {
    static const char *const fields[] = {"a static function", "a call with a struct", "a constant table",
                                         "a call with a barrier"};
    static const uint32_t primes[] = {10007, 20011, 30011, 40009};
    uint64_t local = context_group_size(context, 64), items = 3 * local;
    Buffer *in = context_random_input(context, test, "in", TYPE_UINT, items);
    Buffer *out = case_output(test, "results", TYPE_UINT, COUNT_OF(fields) * items);
    case_launch(test, "call_other_part", range_1d(items, local), ARG_BUFFER(out), ARG_BUFFER(in),
                ARG_UINT(items));
    Comparison *expected = case_expect(test, out);
    expect_fields(expected, fields, COUNT_OF(fields));
    expected->operands[0] = in;
    for (size_t item = 0; item < items; item++) {
        uint64_t value = buffer_get(in, item);
        expect_value(expected, item, value + 1);
        expect_value(expected, items + item, 3 * (value >> value % 3 * 8) + 2 * (value & 0xff));
        expect_value(expected, 2 * items + item, primes[value % 4]);
        expect_value(expected, 3 * items + item, buffer_get(in, item / local * local + (item + 1) % local));
    }
}

const Check runtime_link = {
    .name = "runtime.link",
    .description = "Two files that are compiled apart, as objects, as a library or through an embedded "
                   "header, call each other's "
                   "functions once they are linked, and keep their static ones apart.",
    .source = "runtime/two_parts.cl",
    .from = PROFILE_DEEP,
    .plan = plan_link,
    .make = make,
};

const Check runtime_binary = {
    .name = "runtime.binary",
    .description = "A program, or the objects that it is linked from, still works once it has been saved as "
                   "a binary and loaded again.",
    .source = "runtime/two_parts.cl",
    .from = PROFILE_DEEP,
    .unsupported = unless_c_1_2,
    .plan = plan_binary,
    .make = make,
};
