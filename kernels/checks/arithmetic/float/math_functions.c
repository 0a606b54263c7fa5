/* The built-ins that only approximate their result. */
#include <stdlib.h>

#include "common/util/log.h"
#include "kernels/checks/arithmetic/float/functions.h"
#include "kernels/checks/arithmetic/float/mpfr_compat.h"

/* MPFR's own gives +inf for -0. */
static int reciprocal_root(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return mpfr_zero_p(x) ? mpfr_ui_div(result, 1, x, rounding) : mpfr_rec_sqrt(result, x, rounding);
}

static int reciprocal(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return mpfr_ui_div(result, 1, x, rounding);
}

static int integer_root(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t rounding) {
    return MPFR_OR_COMPAT(rootn_si)(result, x, mpfr_get_si(n, MPFR_RNDN), rounding);
}

/* MPFR's own gives 1 for powr(1, NaN). */
static int positive_power(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding) {
    return mpfr_nan_p(y) ? mpfr_set(result, y, rounding) : MPFR_OR_COMPAT(powr)(result, x, y, rounding);
}

const FloatFunction trigonometric_functions[] = {
    {"sin", 1, {2, 4, 4}, .unary = mpfr_sin},
    {"cos", 1, {2, 4, 4}, .unary = mpfr_cos},
    {"tan", 1, {2.5f, 5, 5}, .unary = mpfr_tan},
    {"sincos", 1, {2, 4, 4}, .unary = mpfr_sin, .code = "sincos(A, &part)"},
    {"sincos_cosine", 1, {2, 4, 4}, .unary = mpfr_cos, .code = "(sincos(A, &part), part)"},
    {"sinpi", 1, {2, 4, 4}, .unary = MPFR_OR_COMPAT(sinpi)},
    {"cospi", 1, {2, 4, 4}, .unary = MPFR_OR_COMPAT(cospi)},
    {"tanpi", 1, {2, 6, 6}, .unary = MPFR_OR_COMPAT(tanpi)},
    {"asin", 1, {2, 4, 4}, .unary = mpfr_asin},
    {"acos", 1, {2, 4, 4}, .unary = mpfr_acos},
    {"atan", 1, {2, 5, 5}, .unary = mpfr_atan},
    {"atan2", 2, {2, 6, 6}, .binary = mpfr_atan2},
    {"asinpi", 1, {2, 5, 5}, .unary = MPFR_OR_COMPAT(asinpi)},
    {"acospi", 1, {2, 5, 5}, .unary = MPFR_OR_COMPAT(acospi), .flags = FREE_AT_ZERO},
    {"atanpi", 1, {2, 5, 5}, .unary = MPFR_OR_COMPAT(atanpi)},
    {"atan2pi", 2, {2, 6, 6}, .binary = MPFR_OR_COMPAT(atan2pi)},
    {0},
};

const FloatFunction exponential_functions[] = {
    {"exp", 1, {2, 3, 3}, .unary = mpfr_exp},
    {"exp2", 1, {2, 3, 3}, .unary = mpfr_exp2},
    {"exp10", 1, {2, 3, 3}, .unary = mpfr_exp10},
    {"expm1", 1, {2, 3, 3}, .unary = mpfr_expm1},
    {"log", 1, {2, 3, 3}, .unary = mpfr_log},
    {"log2", 1, {2, 3, 3}, .unary = mpfr_log2},
    {"log10", 1, {2, 3, 3}, .unary = mpfr_log10},
    {"log1p", 1, {2, 2, 2}, .unary = mpfr_log1p},
    {"sinh", 1, {2, 4, 4}, .unary = mpfr_sinh},
    {"cosh", 1, {2, 4, 4}, .unary = mpfr_cosh},
    {"tanh", 1, {2, 5, 5}, .unary = mpfr_tanh},
    {"asinh", 1, {2, 4, 4}, .unary = mpfr_asinh},
    {"acosh", 1, {2, 4, 4}, .unary = mpfr_acosh},
    {"atanh", 1, {2, 5, 5}, .unary = mpfr_atanh},
    {0},
};

const FloatFunction power_functions[] = {
    {"pow", 2, {4, 16, 16}, .binary = mpfr_pow, .flags = FIXED_AT_ONE},
    {"pown", 2, {4, 16, 16}, .binary = mpfr_pow, .flags = TAKES_INT},
    {"powr", 2, {4, 16, 16}, .binary = positive_power, .flags = FIXED_AT_ONE},
    {"rootn", 2, {4, 16, 16}, .binary = integer_root, .flags = TAKES_INT},
    {"rsqrt", 1, {1, 2, 2}, .unary = reciprocal_root},
    {"cbrt", 1, {2, 2, 2}, .unary = mpfr_cbrt},
    {"hypot", 2, {2, 4, 4}, .binary = mpfr_hypot},
    {0},
};

/* lgamma has no bound. */
const FloatFunction special_functions[] = {
    {"erf", 1, {4, 16, 16}, .unary = mpfr_erf},
    {"erfc", 1, {4, 16, 16}, .unary = mpfr_erfc, .flags = FREE_AT_ZERO},
    {"tgamma", 1, {4, 16, 16}, .unary = mpfr_gamma},
    {0},
};

#define REDUCED(more) {UNTESTED, 8192, UNTESTED}, .flags = ALWAYS_FLUSHES | (more)

const FloatFunction reduced_functions[] = {
    {"half_sin", 1, REDUCED(SMALL_ANGLES), .unary = mpfr_sin},
    {"half_cos", 1, REDUCED(SMALL_ANGLES), .unary = mpfr_cos},
    {"half_tan", 1, REDUCED(SMALL_ANGLES), .unary = mpfr_tan},
    {"half_exp", 1, REDUCED(0), .unary = mpfr_exp},
    {"half_exp2", 1, REDUCED(0), .unary = mpfr_exp2},
    {"half_exp10", 1, REDUCED(0), .unary = mpfr_exp10},
    {"half_log", 1, REDUCED(0), .unary = mpfr_log},
    {"half_log2", 1, REDUCED(0), .unary = mpfr_log2},
    {"half_log10", 1, REDUCED(0), .unary = mpfr_log10},
    {"half_sqrt", 1, REDUCED(0), .unary = mpfr_sqrt},
    {"half_rsqrt", 1, REDUCED(0), .unary = reciprocal_root},
    {"half_recip", 1, REDUCED(0), .unary = reciprocal},
    {"half_divide", 2, REDUCED(0), .binary = mpfr_div},
    {"half_powr", 2, REDUCED(FIXED_AT_ONE), .binary = positive_power},
    {0},
};

const FloatFunction *function_named(const char *name) {
    static const FloatFunction *const lists[] = {
        operator_functions,      rounding_functions,    choice_functions, relation_functions,
        trigonometric_functions, exponential_functions, power_functions,  special_functions,
        part_functions,          common_functions,      reduced_functions};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const FloatFunction *function = lists[i]; function->name; function++)
            if (text_equal(function->name, name))
                return function;
    log_error("no floating-point function is named %s", name);
    abort();
}
