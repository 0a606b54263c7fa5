#include <float.h>
#include <math.h>

#include "tests/unit/unit.h"

#include "common/model/device.h"
#include "kernels/checks/arithmetic/float/functions.h"
#include "kernels/checks/arithmetic/float/operands.h"

enum { KEEPS = FEATURE_FP32_DENORMALS | FEATURE_FP16_DENORMALS, FLUSHES = 0 };

static Allowed call(const char *name, Type type, uint32_t features, double a, double b, double c) {
    FloatOp operation = float_op_of(function_named(name), type, 1);
    uint64_t second = type_is_float(operation.operands[1]) ? type_from_double(type, b) : (uint32_t)(int32_t)b;
    const uint64_t operands[] = {type_from_double(type, a), second, type_from_double(type, c)};
    return float_op_allowed(&operation, operands, features);
}

static Allowed call_float(const char *name, double a, double b) {
    return call(name, TYPE_FLOAT, KEEPS, a, b, 0);
}

static Allowed convert(Type to, Type from, uint64_t bits, Rounding rounding, bool saturates) {
    FloatOp operation = {.function = &conversion_function,
                         .result = to,
                         .operands = {from},
                         .rounding = rounding,
                         .saturates = saturates};
    return float_op_allowed(&operation, (uint64_t[MAX_OPERANDS]){bits}, KEEPS);
}

static bool has(Allowed allowed, double value) {
    return allowed_has(&allowed, type_from_double(allowed.type, value));
}

static void assert_interval(Allowed allowed, uint64_t lowest, uint64_t highest) {
    assert_false(allowed.nan);
    assert_int_equal(allowed.interval_count, 1);
    assert_int_equal(allowed.intervals[0].lowest, lowest);
    assert_int_equal(allowed.intervals[0].highest, highest);
}

static void assert_bits(Allowed allowed, uint64_t bits) {
    assert_interval(allowed, bits, bits);
}

static void assert_only(Allowed allowed, double value) {
    if (isnan(value))
        assert_true(allowed.nan && allowed.interval_count == 0);
    else
        assert_bits(allowed, type_from_double(allowed.type, value));
}

static void basic_operations_agree_with_the_host(void **state) {
    (void)state;
    for (Type type = TYPE_FLOAT; type <= TYPE_DOUBLE; type++) {
        const Type types[] = {type, type, type};
        OperandList list = {0};
        operands_add_edges(&list, types, 3);
        operands_add_random(&list, types, 3, 20000, &(Random){1});
        for (const FloatOperands *at = list.items; at < list.items + list.count; at++) {
            double a = type_to_double(type, at->bits[0]), b = type_to_double(type, at->bits[1]);
            double c = type_to_double(type, at->bits[2]);
            /* A double is so much wider than a float that rounding a sum or product twice is harmless. */
            assert_only(call("a + b", type, KEEPS, a, b, 0), a + b);
            assert_only(call("a * b", type, KEEPS, a, b, 0), a * b);
            assert_only(call("fmod", type, KEEPS, a, b, 0), fmod(a, b));
            assert_only(call("fma", type, KEEPS, a, b, c),
                        type == TYPE_FLOAT ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c));
            assert_true(has(call("a / b", type, KEEPS, a, b, 0), a / b));
            assert_true(has(call("atan2", type, KEEPS, a, b, 0), atan2(a, b)));
        }
        free(list.items);
    }
}

static void every_half_survives_rounding(void **state) {
    (void)state;
    for (uint64_t bits = 0; bits <= 0xffff; bits++)
        for (Rounding mode = ROUND_NEAREST; mode <= ROUND_DOWN && !type_is_nan(TYPE_HALF, bits); mode++)
            assert_int_equal(real_round(real_from_double(type_to_double(TYPE_HALF, bits)), TYPE_HALF, mode),
                             bits);
}

static void conversions_to_floats_round_in_each_mode(void **state) {
    (void)state;
    static const struct {
        Type to, from;
        uint64_t bits, results[4]; /* rte, rtz, rtp, rtn */
    } rows[] = {
        {TYPE_FLOAT, TYPE_INT, 0x1000001, {0x4b800000, 0x4b800000, 0x4b800001, 0x4b800000}},
        {TYPE_FLOAT, TYPE_INT, 0xfefffffd, {0xcb800002, 0xcb800001, 0xcb800001, 0xcb800002}},
        /* By way of a double, this would become a tie. */
        {TYPE_FLOAT, TYPE_LONG, 0x20000020000001, {0x5a000001, 0x5a000000, 0x5a000001, 0x5a000000}},
        {TYPE_FLOAT, TYPE_ULONG, UINT64_MAX, {0x5f800000, 0x5f7fffff, 0x5f800000, 0x5f7fffff}},
        {TYPE_HALF, TYPE_INT, 65520, {0x7c00, 0x7bff, 0x7c00, 0x7bff}},
        {TYPE_HALF, TYPE_FLOAT, 0xff7fffff, {0xfc00, 0xfbff, 0xfbff, 0xfc00}},
        {TYPE_HALF, TYPE_FLOAT, 0x33000000, {0, 0, 1, 0}},
        {TYPE_FLOAT, TYPE_DOUBLE, 1, {0, 0, 1, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        for (Rounding mode = ROUND_NEAREST; mode <= ROUND_DOWN; mode++)
            assert_bits(convert(rows[i].to, rows[i].from, rows[i].bits, mode, false), rows[i].results[mode]);
}

static void conversions_to_integers_saturate_wrap_or_are_open(void **state) {
    (void)state;
    const uint64_t minus_2_5 = 0xc0200000, two_to_31 = 0x4f000000, nan = 0x7fc00000;
    assert_bits(convert(TYPE_CHAR, TYPE_FLOAT, minus_2_5, ROUND_NEAREST, false), 0xfe);
    assert_bits(convert(TYPE_CHAR, TYPE_FLOAT, minus_2_5, ROUND_DOWN, false), 0xfd);
    assert_bits(convert(TYPE_UCHAR, TYPE_FLOAT, minus_2_5, ROUND_UP, true), 0);
    assert_bits(convert(TYPE_INT, TYPE_FLOAT, two_to_31, ROUND_TO_ZERO, true), INT32_MAX);
    assert_interval(convert(TYPE_INT, TYPE_FLOAT, two_to_31, ROUND_TO_ZERO, false), 0x80000000, INT32_MAX);
    assert_interval(convert(TYPE_UINT, TYPE_FLOAT, nan, ROUND_TO_ZERO, true), 0, UINT32_MAX);
    assert_bits(convert(TYPE_LONG, TYPE_ULONG, UINT64_MAX, ROUND_TO_ZERO, true), INT64_MAX);
    assert_bits(convert(TYPE_ULONG, TYPE_CHAR, 0x80, ROUND_TO_ZERO, false), 0xffffffffffffff80);
    assert_bits(convert(TYPE_CHAR, TYPE_LONG, UINT64_C(1) << 63, ROUND_TO_ZERO, true), 0x80);
}

static void limits_count_from_the_exact_result(void **state) {
    (void)state;
    /* e lies 0.35 ULP above the float 0x402df854, and 1/3 lies a third of one below 0x3eaaaaab. */
    assert_interval(call_float("exp", 1, 0), 0x402df852, 0x402df857);
    assert_interval(call_float("a / b", 1, 3), 0x3eaaaaa9, 0x3eaaaaad);
    assert_interval(call_float("a / b", -1, 3), 0xbeaaaaad, 0xbeaaaaa9);
    assert_interval(call_float("sqrt", 9, 0), 0x403ffffd, 0x40400003);
    assert_true(fabs(real_error(call_float("a / b", 1, 3).exact, TYPE_FLOAT, 0x3eaaaaac) - 4.0 / 3) < 1e-6);
    assert_true(has(call("sin", TYPE_DOUBLE, KEEPS, 1e22, 0, 0), -0.8522008497671888));
    assert_false(has(call("sin", TYPE_DOUBLE, KEEPS, 1e22, 0, 0), -0.852200849767188));
}

static void limits_reach_past_both_ends_of_the_range(void **state) {
    (void)state;
    assert_interval(call_float("hypot", FLT_MAX, 1), 0x7f7ffffc, 0x7f800000);
    assert_only(call_float("exp", FLT_MAX, 0), INFINITY);
    assert_interval(call_float("exp", -FLT_MAX, 0), 0x80000002, 3);
}

static void prescribed_results_get_no_allowance(void **state) {
    (void)state;
    static const struct {
        const char *name;
        double a, b, result;
    } rows[] = {
        {"cos", 0, 0, 1},
        {"sin", -0.0, 0, -0.0},
        {"tanh", INFINITY, 0, 1},
        {"sinpi", -3, 0, -0.0},
        {"cospi", 1.5, 0, 0},
        {"tanpi", 1, 0, -0.0},
        {"tanpi", 1.5, 0, -INFINITY},
        {"pow", 1, NAN, 1},
        {"pow", 1, 0.3, 1},
        {"pown", NAN, 0, 1},
        {"pown", -0.0, -3, -INFINITY},
        {"powr", 0, 0, NAN},
        {"powr", 1, NAN, NAN},
        {"powr", -1, 2, NAN},
        {"rootn", 2, 0, NAN},
        {"rootn", -0.0, 2, 0},
        {"rootn", -8, 2, NAN},
        {"atan2pi", INFINITY, -INFINITY, 0.75},
        {"fract", -1e-30, 0, 0x1.fffffep-1},
        {"fract", -INFINITY, 0, -0.0},
        {"ceil", -0.5, 0, -0.0},
        {"ldexp", 3, -150, 0x1p-148},
        {"nextafter", 0, -1, -0x1p-149},
        {"maxmag", -2, 1, -2},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_only(call_float(rows[i].name, rows[i].a, rows[i].b), rows[i].result);
    assert_bits(call_float("remquo_quotient", -1000, 3), (uint32_t) - (333 % 128));
}

static void flushing_is_allowed_only_where_denormals_are_not_claimed(void **state) {
    (void)state;
    assert_only(call("a * b", TYPE_FLOAT, KEEPS, 0x1p-126, 0.5, 0), 0x1p-127);
    assert_only(call("a * b", TYPE_DOUBLE, FLUSHES, 0x1p-1022, 0.5, 0), 0x1p-1023);
    Allowed result = call("a * b", TYPE_FLOAT, FLUSHES, 0x1p-126, 0.5, 0);
    assert_true(has(result, 0x1p-127) && has(result, 0.0) && has(result, -0.0));
    assert_false(has(result, 0x1p-128));
    Allowed operand = call("a * b", TYPE_FLOAT, FLUSHES, 0x1p-127, INFINITY, 0);
    assert_true(has(operand, INFINITY) && has(operand, NAN));
    assert_false(has(operand, 0));
    assert_true(has(call_float("half_log2", 0x1p-140, 0), -INFINITY));
}

static void mad_may_fuse_and_a_plain_sum_may_not(void **state) {
    (void)state;
    const double a = 1 + 0x1p-23, b = 1 - 0x1p-23;
    assert_only(call("fma", TYPE_FLOAT, KEEPS, a, b, -1), -0x1p-46);
    assert_only(call("a * b + c", TYPE_FLOAT, KEEPS, a, b, -1), 0);
    Allowed either = call("mad", TYPE_FLOAT, KEEPS, a, b, -1);
    assert_true(has(either, -0x1p-46) && has(either, 0));
    assert_false(has(either, -0x1p-47));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(basic_operations_agree_with_the_host),
        cmocka_unit_test(every_half_survives_rounding),
        cmocka_unit_test(conversions_to_floats_round_in_each_mode),
        cmocka_unit_test(conversions_to_integers_saturate_wrap_or_are_open),
        cmocka_unit_test(limits_count_from_the_exact_result),
        cmocka_unit_test(limits_reach_past_both_ends_of_the_range),
        cmocka_unit_test(prescribed_results_get_no_allowance),
        cmocka_unit_test(flushing_is_allowed_only_where_denormals_are_not_claimed),
        cmocka_unit_test(mad_may_fuse_and_a_plain_sum_may_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
