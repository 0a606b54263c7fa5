/* Small kernels that compilers are known to get wrong, and whose wrong values need a model. */
#include "kernels/harness/check.h"

static bool is_in_lane_13(const FaultModel *model, const Mismatch *mismatch) {
    (void)model;
    return mismatch->index % 16 == 13;
}

static void make_lanes_in_struct(Case *test, CaseContext *context) {
    enum { ITEMS = 2, LANES = 16 * ITEMS };
    if (context_group_size(context, ITEMS) < ITEMS) {
        case_skip(test, "the device allows no group of %d items", ITEMS);
        return;
    }
    Buffer *out = case_output(test, "out", TYPE_USHORT, LANES);
    case_launch(test, "lanes_in_struct", range_1d(ITEMS, ITEMS), ARG_BUFFER(out));
    Comparison *expected = case_expect(test, out);
    for (size_t lane = 0; lane < LANES; lane++)
        expect_value(expected, lane, 3);
    /* The wrong value is left over from earlier kernels, so its hash varies and a known defect needs
     * a model. */
    case_model(test, (FaultModel){.name = "stale_lane",
                                  .meaning = "lane 13 of each vector is wrong, and no other",
                                  .explains = is_in_lane_13});
}

const Check compiler_lanes_in_struct = {
    .name = "compiler.lanes_in_struct",
    .description = "Every lane of a ushort16 in a private struct takes part in a sum across barriers.",
    .source = "compiler/lanes_in_struct.cl",
    .make = make_lanes_in_struct,
};

static bool is_in_quotient(const FaultModel *model, const Mismatch *mismatch) {
    (void)model;
    return mismatch->index / 2 == 1;
}

static void make_divided_element(Case *test, CaseContext *context) {
    (void)context;
    static const uint32_t elements[] = {2, 12345 / 7, 3, 4};
    Buffer *out = case_output(test, "out", TYPE_INT, 2 * COUNT_OF(elements));
    case_launch(test, "divided_element", range_1d(COUNT_OF(elements), 1), ARG_BUFFER(out));
    Comparison *expected = case_expect(test, out);
    for (size_t lane = 0; lane < 2 * COUNT_OF(elements); lane++)
        expect_value(expected, lane, elements[lane / 2]);
    /* The wrong value comes from unset registers, so its hash varies and a known defect needs a model. */
    case_model(test, (FaultModel){.name = "lost_quotient",
                                  .meaning = "the element that holds the quotient is wrong, and no other",
                                  .explains = is_in_quotient});
}

const Check compiler_divided_element = {
    .name = "compiler.divided_element",
    .description =
        "An array's initialiser keeps a vector that is converted from a constant and then divided.",
    .source = "compiler/divided_element.cl",
    .make = make_divided_element,
};
