/* The built-ins that only approximate their result. */
#include <stdlib.h>

#include "common/util/log.h"
#include "kernels/floating/functions.h"
#include "kernels/floating/stand_ins.h"

/* MPFR's own gives +inf for -0. */
static int reciprocal_root(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return mpfr_zero_p(x) ? mpfr_ui_div(result, 1, x, rounding) : mpfr_rec_sqrt(result, x, rounding);
}

static int reciprocal(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return mpfr_ui_div(result, 1, x, rounding);
}

static int integer_root(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t rounding) {
    return MPFR_OR_STAND_IN(rootn_si)(result, x, mpfr_get_si(n, MPFR_RNDN), rounding);
}

/* MPFR's own gives 1 for powr(1, NaN). */
static int positive_power(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding) {
    return mpfr_nan_p(y) ? mpfr_set(result, y, rounding) : MPFR_OR_STAND_IN(powr)(result, x, y, rounding);
}

const Function trigonometric_functions[] = {
    {"sin", 1, {2, 4, 4}, .unary = mpfr_sin},
    {"cos", 1, {2, 4, 4}, .unary = mpfr_cos},
    {"tan", 1, {2.5f, 5, 5}, .unary = mpfr_tan},
    {"sincos", 1, {2, 4, 4}, .unary = mpfr_sin, .code = "sincos(A, &part)"},
    {"sincos_cosine", 1, {2, 4, 4}, .unary = mpfr_cos, .code = "(sincos(A, &part), part)"},
    {"sinpi", 1, {2, 4, 4}, .unary = MPFR_OR_STAND_IN(sinpi)},
    {"cospi", 1, {2, 4, 4}, .unary = MPFR_OR_STAND_IN(cospi)},
    {"tanpi", 1, {2, 6, 6}, .unary = MPFR_OR_STAND_IN(tanpi)},
    {"asin", 1, {2, 4, 4}, .unary = mpfr_asin},
    {"acos", 1, {2, 4, 4}, .unary = mpfr_acos},
    {"atan", 1, {2, 5, 5}, .unary = mpfr_atan},
    {"atan2", 2, {2, 6, 6}, .binary = mpfr_atan2},
    {"asinpi", 1, {2, 5, 5}, .unary = MPFR_OR_STAND_IN(asinpi)},
    {"acospi", 1, {2, 5, 5}, .unary = MPFR_OR_STAND_IN(acospi), .traits = FREE_AT_ZERO},
    {"atanpi", 1, {2, 5, 5}, .unary = MPFR_OR_STAND_IN(atanpi)},
    {"atan2pi", 2, {2, 6, 6}, .binary = MPFR_OR_STAND_IN(atan2pi)},
    {0},
};

const Function exponential_functions[] = {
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

const Function power_functions[] = {
    {"pow", 2, {4, 16, 16}, .binary = mpfr_pow, .traits = FIXED_AT_ONE},
    {"pown", 2, {4, 16, 16}, .binary = mpfr_pow, .traits = TAKES_INT},
    {"powr", 2, {4, 16, 16}, .binary = positive_power, .traits = FIXED_AT_ONE},
    {"rootn", 2, {4, 16, 16}, .binary = integer_root, .traits = TAKES_INT},
    {"rsqrt", 1, {1, 2, 2}, .unary = reciprocal_root},
    {"cbrt", 1, {2, 2, 2}, .unary = mpfr_cbrt},
    {"hypot", 2, {2, 4, 4}, .binary = mpfr_hypot},
    {0},
};

/* lgamma has no bound. */
const Function special_functions[] = {
    {"erf", 1, {4, 16, 16}, .unary = mpfr_erf},
    {"erfc", 1, {4, 16, 16}, .unary = mpfr_erfc, .traits = FREE_AT_ZERO},
    {"tgamma", 1, {4, 16, 16}, .unary = mpfr_gamma},
    {0},
};

#define REDUCED(more) {UNTESTED, 8192, UNTESTED}, .traits = ALWAYS_FLUSHES | (more)

const Function reduced_functions[] = {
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

const Function *function_named(const char *name) {
    static const Function *const lists[] = {
        operator_functions,      rounding_functions,    choice_functions, relation_functions,
        trigonometric_functions, exponential_functions, power_functions,  special_functions,
        part_functions,          common_functions,      reduced_functions};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const Function *function = lists[i]; function->name; function++)
            if (text_equal(function->name, name))
                return function;
    log_error("no floating-point function is named %s", name);
    abort();
}
