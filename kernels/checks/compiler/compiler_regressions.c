/* The smallest kernels that compilers are known to get wrong. */
#include "kernels/checks/support/fixed_answer.h"

static void make_narrow_negation(Case *test, CaseContext *context) {
    (void)context;
    static const int16_t values[] = {INT16_MIN, INT16_MIN + 1, -2, -1, 0, 1, 2, INT16_MAX};
    Buffer *in = case_input(test, "in", TYPE_SHORT, COUNT_OF(values));
    Buffer *out = case_filled(test, "out", TYPE_UINT, COUNT_OF(values), 0);
    case_launch(test, "narrow_negation", range_1d(COUNT_OF(values), 1), ARG_BUFFER(out), ARG_BUFFER(in));
    Comparison *expected = case_expect(test, out);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        buffer_set(in, i, (uint16_t)values[i]);
        expect_value(expected, i, type_extend(TYPE_SHORT, (uint16_t)-values[i]) > 1);
    }
}

const Check compiler_narrow_negation = {
    .name = "compiler.narrow_negation",
    .description = "A negated short is cut back to 16 bits before it is compared, so -32768 stays negative.",
    .source = "compiler/narrow_negation.cl",
    .make = make_narrow_negation,
};

static void make_constant_halves(Case *test, CaseContext *context) {
    (void)context;
    Buffer *out = case_output(test, "out", TYPE_LONG, 4);
    case_launch(test, "constant_halves", range_1d(1, 1), ARG_BUFFER(out));
    Comparison *expected = case_expect(test, out);
    for (size_t lane = 0; lane < 4; lane++)
        expect_value(expected, lane, lane / 2);
}

const Check compiler_constant_halves = {
    .name = "compiler.constant_halves",
    .description = "A vector that is put together from two constant expressions gets both.",
    .source = "compiler/constant_halves.cl",
    .make = make_constant_halves,
};

FIXED_ANSWER_CHECK(compiler, padded_initialiser,
                   "The members after a vector of three are where a struct's initialiser put them.", 1, 2, 3);

FIXED_ANSWER_CHECK(compiler, literal_abs_diff,
                   "abs_diff of two constant ints is right when it needs all 32 bits.", 1, 0x80000001);

FIXED_ANSWER_CHECK(compiler, inner_overwrite,
                   "An inner loop that only some items enter overwrites a value from the outer one.", 8,
                   0x7fffe, 18, 18, 18, 18, 18, 18, 18);

FIXED_ANSWER_CHECK(compiler, negated_shift, "A negated number that is shifted right is rounded down.", 1, -1U,
                   -2U, -2U, -3U);

FIXED_ANSWER_CHECK(compiler, negated_high_half,
                   "mul_hi by -1 gives all ones, from which sub_sat can subtract.", 1, 0, -1U, -2U, -2U);

FIXED_ANSWER_CHECK(compiler, summed_mad_hi,
                   "A sum of mad_hi over an unrolled loop has the term of every trip.", 1, 5, 5);

FIXED_ANSWER_CHECK(compiler, short_leading_zeros, "clz of a short that is never positive counts in 16 bits.",
                   1, 16, 16, 0, 0);

FIXED_ANSWER_CHECK(compiler, saturated_literal,
                   "A literal float keeps its value when it is saturated to a short.", 1, 1);

FIXED_ANSWER_CHECK(compiler, inverted_in_loop,
                   "An exclusive or with a converted constant inverts a value on every trip.", 1, INT32_MAX,
                   0x80000000, INT32_MAX, 0x80000000);

FIXED_ANSWER_CHECK(compiler, callee_copy,
                   "A struct that is passed by value keeps its contents, also where an earlier one has lain.",
                   1, 0, 0);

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
