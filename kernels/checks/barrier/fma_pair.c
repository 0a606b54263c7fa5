#include "kernels/harness/check.h"

enum { ITEMS = 64 };

static void plan(Plan *plan) {
    static const Type types[] = {TYPE_FLOAT, TYPE_DOUBLE};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        Variant *variant = plan_variant(plan, "%s", type_name(types[i]));
        variant_define(variant, "T %s", type_name(types[i]));
        variant_define(variant, "ITEMS %d", ITEMS);
        variant->type = types[i];
        variant->needs = types[i] == TYPE_DOUBLE ? FEATURE_FP64 : 0;
    }
}

/* Small integers, so that every step is exact. */
static double upper_of(unsigned item) {
    return 7 + 5 * item;
}

static double lower_of(unsigned item) {
    return 100 - item;
}

static double twiddle_of(unsigned item) {
    return 2 + item;
}

/* `twiddle` is the factor in the step after the barrier. */
static uint64_t result_of(Type type, unsigned item, double twiddle) {
    double product = twiddle_of(item) * lower_of(item);
    return type_from_double(type, upper_of(item) + product + twiddle * (upper_of(item) - product));
}

/* A CPU runs `lanes` items at a time. What it fails to save at the barrier is left from the last of them. */
static void predict_lost_negation(Case *test, const Comparison *expected, unsigned lanes) {
    Type type = expected->buffer->type;
    uint64_t *values = case_predict_all(test, expected, "negation_not_kept",
                                        "after the barrier, -c is that of the group's last items");
    for (unsigned item = 0; item < ITEMS; item++) {
        values[item] = result_of(type, item, twiddle_of(item));
        values[ITEMS + item] = result_of(type, item, -twiddle_of(ITEMS - lanes + item % lanes));
    }
}

static void make(Case *test, CaseContext *context) {
    static const char *const fields[] = {"x + c*y", "x - c*y"};
    Type type = context->variant->type;
    uint64_t local = ITEMS;
    while (local > context_group_size(context, ITEMS))
        local /= 2;
    Buffer *in = case_input(test, "in", type, 3 * ITEMS), *out = case_output(test, "out", type, 2 * ITEMS);
    case_launch(test, "fma_pair", range_1d(ITEMS, local), ARG_BUFFER(out), ARG_BUFFER(in));
    Comparison *expected = case_expect(test, out);
    expect_fields(expected, fields, COUNT_OF(fields));

    for (unsigned item = 0; item < ITEMS; item++) {
        buffer_set(in, item, type_from_double(type, upper_of(item)));
        buffer_set(in, ITEMS + item, type_from_double(type, lower_of(item)));
        buffer_set(in, 2 * ITEMS + item, type_from_double(type, twiddle_of(item)));
        expect_value(expected, item, result_of(type, item, twiddle_of(item)));
        expect_value(expected, ITEMS + item, result_of(type, item, -twiddle_of(item)));
    }
    for (unsigned lanes = 1; lanes < ITEMS; lanes *= 2)
        predict_lost_negation(test, expected, lanes);
}

const Check barrier_fma_pair = {
    .name = "barrier.fma_pair",
    .description =
        "The pair x + c*y and x - c*y, the step of a Fourier transform, is right before and after a barrier.",
    .source = "barrier/fma_pair.cl",
    .plan = plan,
    .make = make,
};
