#include "kernels/checks/arithmetic/float/mpfr_compat.h"

#include <stdbool.h>

/* The hardest double to round is cospi(2^-1074), which lies within 2^-2146 of 1. */
enum { FIRST_PRECISION = 192, LAST_PRECISION = 2304, DOUBTFUL_BITS = 80 };

typedef int Unary(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

typedef struct Formula Formula;
struct Formula {
    /* Right but for the last DOUBTFUL_BITS of `wide`. Near a zero or a pole, an angle loses 55 of those. */
    void (*approximate)(mpfr_ptr wide, const Formula *formula);
    Unary *function;
    mpfr_srcptr x, y;
    unsigned long degree;
};

/* An approximation that ends in many zeros may lie on either side of the true value, so it is recomputed with
 * more bits. If it still ends in zeros, it is exact. */
static int evaluate(mpfr_ptr result, const Formula *formula, mpfr_rnd_t rounding) {
    mpfr_t wide;
    mpfr_init2(wide, FIRST_PRECISION);
    formula->approximate(wide, formula);
    mpfr_prec_round(wide, FIRST_PRECISION - DOUBTFUL_BITS, MPFR_RNDN);
    if (mpfr_regular_p(wide) && mpfr_min_prec(wide) <= mpfr_get_prec(result) + 1) {
        mpfr_set_prec(wide, LAST_PRECISION);
        formula->approximate(wide, formula);
        mpfr_prec_round(wide, LAST_PRECISION - DOUBTFUL_BITS, MPFR_RNDN);
    }
    int inexact = mpfr_set(result, wide, rounding);
    mpfr_clear(wide);
    return inexact;
}

static void of_half_turns(mpfr_ptr wide, const Formula *formula) {
    mpfr_const_pi(wide, MPFR_RNDN);
    mpfr_mul(wide, wide, formula->x, MPFR_RNDN);
    formula->function(wide, wide, MPFR_RNDN);
}

static void in_half_turns(mpfr_ptr wide, const Formula *formula) {
    if (formula->function)
        formula->function(wide, formula->x, MPFR_RNDN);
    else
        mpfr_atan2(wide, formula->y, formula->x, MPFR_RNDN);
    mpfr_t pi;
    mpfr_init2(pi, mpfr_get_prec(wide));
    mpfr_const_pi(pi, MPFR_RNDN);
    mpfr_div(wide, wide, pi, MPFR_RNDN);
    mpfr_clear(pi);
}

static void reciprocal_of_root(mpfr_ptr wide, const Formula *formula) {
    mpfr_rootn_ui(wide, formula->x, formula->degree, MPFR_RNDN);
    mpfr_ui_div(wide, 1, wide, MPFR_RNDN);
}

/* Exactly, into -1..1. An infinity gives NaN. */
static double reduce(mpfr_srcptr half_turns) {
    MPFR_DECL_INIT(reduced, 64);
    mpfr_set_ui(reduced, 2, MPFR_RNDN);
    mpfr_remainder(reduced, half_turns, reduced, MPFR_RNDN);
    return mpfr_get_d(reduced, MPFR_RNDN);
}

static int of_reduced(mpfr_ptr result, Unary *function, double half_turns, mpfr_rnd_t rounding) {
    MPFR_DECL_INIT(x, 64);
    mpfr_set_d(x, half_turns, MPFR_RNDN);
    return evaluate(result, &(Formula){of_half_turns, .function = function, .x = x}, rounding);
}

static int give_zero(mpfr_ptr result, bool negative) {
    mpfr_set_zero(result, negative ? -1 : 1);
    return 0;
}

int compat_sinpi(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return mpfr_integer_p(x) ? give_zero(result, mpfr_signbit(x))
                             : of_reduced(result, mpfr_sin, reduce(x), rounding);
}

int compat_cospi(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    double reduced = reduce(x);
    if (mpfr_integer_p(x))
        return mpfr_set_si(result, reduced == 0 ? 1 : -1, rounding);
    return reduced == 0.5 || reduced == -0.5 ? give_zero(result, false)
                                             : of_reduced(result, mpfr_cos, reduced, rounding);
}

int compat_tanpi(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    double reduced = reduce(x);
    if (mpfr_integer_p(x))
        return give_zero(result, (mpfr_signbit(x) != 0) == (reduced == 0));
    if (reduced != 0.5 && reduced != -0.5)
        return of_reduced(result, mpfr_tan, reduced, rounding);
    mpfr_set_inf(result, reduced > 0 ? 1 : -1);
    return 0;
}

int compat_asinpi(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return evaluate(result, &(Formula){in_half_turns, .function = mpfr_asin, .x = x}, rounding);
}

int compat_acospi(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return evaluate(result, &(Formula){in_half_turns, .function = mpfr_acos, .x = x}, rounding);
}

int compat_atanpi(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return evaluate(result, &(Formula){in_half_turns, .function = mpfr_atan, .x = x}, rounding);
}

int compat_atan2pi(mpfr_ptr result, mpfr_srcptr y, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return evaluate(result, &(Formula){in_half_turns, .x = x, .y = y}, rounding);
}

int compat_powr(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding) {
    if (mpfr_nan_p(x) || mpfr_sgn(x) < 0 || (mpfr_zero_p(y) && !mpfr_regular_p(x)) ||
        (mpfr_inf_p(y) && mpfr_cmp_ui(x, 1) == 0)) {
        mpfr_set_nan(result);
        return 0;
    }
    MPFR_DECL_INIT(magnitude, 64);
    mpfr_abs(magnitude, x, MPFR_RNDN);
    return mpfr_pow(result, magnitude, y, rounding);
}

int compat_rootn_si(mpfr_ptr result, mpfr_srcptr x, long n, mpfr_rnd_t rounding) {
    if (n >= 0)
        return mpfr_rootn_ui(result, x, (unsigned long)n, rounding);
    return evaluate(result, &(Formula){reciprocal_of_root, .x = x, .degree = -(unsigned long)n}, rounding);
}
