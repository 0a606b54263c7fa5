/* The built-ins that take numbers apart, and the common functions. */
#include <limits.h>
#include <math.h>

#include "kernels/checks/arithmetic/float/exact.h"
#include "kernels/checks/arithmetic/float/functions.h"

static void allow_fract(Allowed *allowed, const FloatCall *call) {
    Type type = allowed->type;
    if (call->a == 0 || isinf(call->a)) {
        allow_double(allowed, copysign(0, call->a));
        return;
    }
    Real fraction = exact_binary(mpfr_sub, call->a, floor(call->a));
    bool reaches_one = real_round(fraction, type, ROUND_NEAREST) == type_from_double(type, 1);
    allow_rounded(allowed, fraction, reaches_one ? ROUND_TO_ZERO : ROUND_NEAREST);
}

static void allow_modf(Allowed *allowed, const FloatCall *call) {
    double whole;
    allow_double(allowed, modf(call->a, &whole));
}

static void allow_frexp(Allowed *allowed, const FloatCall *call) {
    int exponent;
    double fraction = frexp(call->a, &exponent);
    if (type_is_float(allowed->type))
        allow_double(allowed, fraction);
    else
        allow_integer(allowed, isfinite(call->a) ? exponent : 0);
}

static void allow_ldexp(Allowed *allowed, const FloatCall *call) {
    enum { BEYOND_EVERY_TYPE = 4096 };
    Real value = real_from_double(call->a);
    value.exponent += (int)fmax(-BEYOND_EVERY_TYPE, fmin(call->b, BEYOND_EVERY_TYPE));
    allow_rounded(allowed, value, ROUND_NEAREST);
}

static void allow_logb(Allowed *allowed, const FloatCall *call) {
    allow_double(allowed, logb(call->a));
}

/* A driver chooses its FP_ILOGB0 and FP_ILOGBNAN from two values each. */
static void allow_ilogb(Allowed *allowed, const FloatCall *call) {
    if (call->a == 0 || isnan(call->a)) {
        allow_integer(allowed, INT32_MIN);
        allow_integer(allowed, call->a == 0 ? -INT32_MAX : INT32_MAX);
    } else {
        allow_integer(allowed, isinf(call->a) ? INT32_MAX : ilogb(call->a));
    }
}

static void allow_quotient(Allowed *allowed, const FloatCall *call) {
    bool has_quotient = isfinite(call->a) && !isnan(call->b) && call->b != 0;
    allow_integer(allowed, has_quotient ? exact_quotient(call->a, call->b) % 128 : 0);
}

static void allow_nextafter(Allowed *allowed, const FloatCall *call) {
    Type type = allowed->type;
    double a = call->a, b = call->b;
    if (isunordered(a, b) || a == b) {
        allow_double(allowed, isnan(a) ? a : b);
    } else if (a == 0) {
        FloatFormat format = format_of(type);
        allow_double(allowed, copysign(ldexp(1, format.min_exponent - format.precision + 1), b));
        if (allowed->may_flush)
            allow_double(allowed, copysign(ldexp(1, format.min_exponent), b));
    } else {
        allow_double(allowed,
                     type_to_double(type, (a < b) == (a > 0) ? call->bits[0] + 1 : call->bits[0] - 1));
    }
}

enum { SMALLER, LARGER };

static void allow_extreme(Allowed *allowed, const FloatCall *call) {
    const FloatFunction *chooser =
        function_named(call->operation->function->detail == LARGER ? "fmax" : "fmin");
    FloatOp operation = float_op_of(chooser, allowed->type, 1);
    chooser->rule(allowed, &(FloatCall){&operation, {call->bits[0], call->bits[1]}, call->a, call->b, 0});
}

static void allow_by_magnitude(Allowed *allowed, const FloatCall *call) {
    bool larger = call->operation->function->detail == LARGER;
    if (islessgreater(fabs(call->a), fabs(call->b)))
        allow_double(allowed, (fabs(call->a) > fabs(call->b)) == larger ? call->a : call->b);
    else
        allow_extreme(allowed, call);
}

const FloatFunction part_functions[] = {
    {"fract", 1, .rule = allow_fract, .code = "fract(A, &part)"},
    {"fract_floor", 1, .unary = mpfr_rint_floor, .code = "(fract(A, &part), part)"},
    {"modf", 1, .rule = allow_modf, .code = "modf(A, &part)"},
    {"modf_whole", 1, .unary = mpfr_rint_trunc, .code = "(modf(A, &part), part)"},
    {"frexp", 1, .rule = allow_frexp, .code = "frexp(A, &whole)"},
    {"frexp_exponent", 1, .rule = allow_frexp, .flags = GIVES_INT, .code = "(frexp(A, &whole), whole)"},
    {"ldexp", 2, .rule = allow_ldexp, .flags = TAKES_INT},
    {"logb", 1, .rule = allow_logb},
    {"ilogb", 1, .rule = allow_ilogb, .flags = GIVES_INT},
    {"fmod", 2, .binary = mpfr_fmod},
    {"remainder", 2, .binary = mpfr_remainder},
    {"remquo", 2, .binary = mpfr_remainder, .code = "remquo(A, B, &whole)"},
    /* Seven bits and the sign are promised. */
    {"remquo_quotient", 2, .rule = allow_quotient, .flags = GIVES_INT,
     .code = "(remquo(A, B, &whole), whole % 128)"},
    {"nextafter", 2, .rule = allow_nextafter},
    {"fdim", 2, .binary = mpfr_dim},
    {"minmag", 2, .rule = allow_by_magnitude, .detail = SMALLER},
    {"maxmag", 2, .rule = allow_by_magnitude, .detail = LARGER},
    {0},
};

static void allow_finite_extreme(Allowed *allowed, const FloatCall *call) {
    if (isfinite(call->a) && isfinite(call->b))
        allow_extreme(allowed, call);
    else
        allow_anything(allowed);
}

static void allow_clamp(Allowed *allowed, const FloatCall *call) {
    double clamped = fmin(fmax(call->a, call->b), call->c);
    if (!(call->b <= call->c))
        allow_anything(allowed);
    else if (clamped == 0)
        allow_zeros(allowed);
    else
        allow_double(allowed, clamped);
}

static void allow_step(Allowed *allowed, const FloatCall *call) {
    allow_double(allowed, call->b < call->a ? 0 : 1);
}

static void allow_sign(Allowed *allowed, const FloatCall *call) {
    allow_double(allowed, isnan(call->a) ? 0 : call->a == 0 ? call->a : copysign(1, call->a));
}

/* Enough that the factor's own error does not show. */
enum { FACTOR_PRECISION = 192 };

static int to_degrees(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    MPFR_DECL_INIT(factor, FACTOR_PRECISION);
    mpfr_const_pi(factor, MPFR_RNDN);
    mpfr_ui_div(factor, 180, factor, MPFR_RNDN);
    return mpfr_mul(result, x, factor, rounding);
}

static int to_radians(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    MPFR_DECL_INIT(factor, FACTOR_PRECISION);
    mpfr_const_pi(factor, MPFR_RNDN);
    mpfr_div_ui(factor, factor, 180, MPFR_RNDN);
    return mpfr_mul(result, x, factor, rounding);
}

/* An absolute tolerance can be met only by operands of modest size. */
static bool are_modest(const FloatCall *call) {
    return fabs(call->a) <= 256 && fabs(call->b) <= 256 && fabs(call->c) <= 256;
}

static void allow_near(Allowed *allowed, double value, double tolerance) {
    allow_interval(allowed,
                   (Interval){real_round(real_from_double(value - tolerance), allowed->type, ROUND_DOWN),
                              real_round(real_from_double(value + tolerance), allowed->type, ROUND_UP)});
}

static void allow_mix(Allowed *allowed, const FloatCall *call) {
    if (are_modest(call) && call->c >= 0 && call->c <= 1)
        allow_near(allowed, call->a + (call->b - call->a) * call->c, 1e-3);
    else
        allow_anything(allowed);
}

static void allow_smoothstep(Allowed *allowed, const FloatCall *call) {
    if (!are_modest(call) || call->b - call->a < 0x1p-64) {
        allow_anything(allowed);
        return;
    }
    double t = fmin(fmax((call->c - call->a) / (call->b - call->a), 0), 1);
    allow_near(allowed, t * t * (3 - 2 * t), 1e-5);
}

const FloatFunction common_functions[] = {
    {"min", 2, .rule = allow_finite_extreme, .detail = SMALLER},
    {"max", 2, .rule = allow_finite_extreme, .detail = LARGER},
    {"clamp", 3, .rule = allow_clamp},
    {"step", 2, .rule = allow_step},
    {"sign", 1, .rule = allow_sign},
    {"degrees", 1, {2, 2, 2}, .unary = to_degrees},
    {"radians", 1, {2, 2, 2}, .unary = to_radians},
    {"mix", 3, {UNTESTED, 0, UNTESTED}, .rule = allow_mix},
    {"smoothstep", 3, {UNTESTED, 0, UNTESTED}, .rule = allow_smoothstep},
    {0},
};
