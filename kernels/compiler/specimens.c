/* The smallest kernels that compilers are known to get wrong. */
#include "kernels/compiler/specimen.h"

static void make_narrow_negation(Case *test, Maker *maker) {
    (void)maker;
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

static void make_constant_halves(Case *test, Maker *maker) {
    (void)maker;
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

SPECIMEN_CHECK(compiler, padded_initialiser,
               "The members after a vector of three are where a struct's initialiser put them.", 1, 2, 3);

SPECIMEN_CHECK(compiler, literal_abs_diff,
               "abs_diff of two constant ints is right when it needs all 32 bits.", 1, 0x80000001);

SPECIMEN_CHECK(compiler, inner_overwrite,
               "An inner loop that only some items enter overwrites a value from the outer one.", 8, 0x7fffe,
               18, 18, 18, 18, 18, 18, 18);
