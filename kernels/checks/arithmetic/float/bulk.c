/* MPFR is too slow for this many operands, but the host's own arithmetic is correctly rounded for
 * these five. */
#include <math.h>

#include "kernels/harness/check.h"

enum { ITEMS = 1 << 16, SUM = 0, PRODUCT, FUSED, QUOTIENT, ROOT, FIELD_COUNT };
/* A float's quotient may be off by 2.5 ULP and its root by 3. Counted in floats from the rounded result, and
 * with floats twice as dense below a power of two, that is at most this many. */
enum { FLOAT_SLACK = 7 };

static void plan(Plan *plan) {
    for (Type type = TYPE_FLOAT; type <= TYPE_DOUBLE; type++) {
        Variant *variant = plan_variant(plan, "%s", type_name(type));
        variant_define(variant, "T %s", type_name(type));
        variant->type = type;
        variant->needs = type == TYPE_DOUBLE ? FEATURE_FP64 : 0;
    }
}

/* From 2^-8 to 2^8 in magnitude, so that no result overflows or is denormal. */
static uint64_t random_operand(CaseContext *context, Type type) {
    uint64_t bits = context_random(context);
    double magnitude = ldexp(1 + (double)(bits >> 12) * 0x1p-52, (int)(bits % 16) - 8);
    return type_from_double(type, bits & 16 ? -magnitude : magnitude);
}

static void make(Case *test, CaseContext *context) {
    static const char *const fields[FIELD_COUNT] = {"a + b", "a * b", "fma(a, b, c)", "a / b",
                                                    "sqrt(fabs(a))"};
    Type type = context->variant->type;
    uint64_t local = context_group_size(context, 64), items = round_up(ITEMS, local);
    Buffer *out = case_output(test, "results", type, FIELD_COUNT * items), *in[MAX_OPERANDS];
    Comparison *expected = case_expect(test, out);
    expect_fields(expected, fields, FIELD_COUNT);
    expected->block = 1;
    for (size_t k = 0; k < MAX_OPERANDS; k++)
        expected->operands[k] = in[k] = case_input(test, (const char *[]){"a", "b", "c"}[k], type, items);
    case_launch(test, "bulk", range_1d(items, local), ARG_BUFFER(out), ARG_BUFFER(in[0]), ARG_BUFFER(in[1]),
                ARG_BUFFER(in[2]));

    for (uint64_t item = 0; item < items; item++) {
        double x[MAX_OPERANDS];
        for (size_t k = 0; k < MAX_OPERANDS; k++) {
            buffer_set(in[k], item, random_operand(context, type));
            x[k] = type_to_double(type, buffer_get(in[k], item));
        }
        /* Rounding a double's result again to a float is harmless for all but fma. */
        const double results[FIELD_COUNT] = {x[0] + x[1], x[0] * x[1],
                                             type == TYPE_FLOAT ? fmaf((float)x[0], (float)x[1], (float)x[2])
                                                                : fma(x[0], x[1], x[2]),
                                             x[0] / x[1], sqrt(fabs(x[0]))};
        for (size_t field = 0; field < FIELD_COUNT; field++) {
            uint64_t bits = type_from_double(type, results[field]);
            int64_t slack = type == TYPE_FLOAT && field >= QUOTIENT ? FLOAT_SLACK : 0;
            slack = results[field] < 0 ? -slack : slack;
            expect_between(test, expected, field * items + item, bits - (uint64_t)slack,
                           bits + (uint64_t)slack);
        }
    }
}

const Check arithmetic_float_bulk = {
    .name = "arithmetic.float_bulk",
    .description = "Sums, products, fma, quotients and roots are right for 65,536 random operands in float "
                   "and double, which shows faults that few inputs meet.",
    .source = "arithmetic/float/bulk.cl",
    .needs = FEATURE_FULL_PROFILE,
    .plan = plan,
    .make = make,
};
