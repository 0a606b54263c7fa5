/* Faults in floating-point built-ins. */
#include "tests/layer/compiler/miscompilations.h"

/* Moves each normal result away from zero. */
#define INEXACT(function, ulps)                                                                              \
    OVERRIDE(float, function, (float a), (a), float exact = function(a);                                     \
             return isnormal(exact) && isnormal(a) ? as_float(as_uint(exact) + (ulps)) : exact)

// clang-format off
const Miscompilation floating_miscompilations[] = {
    {"fma_unfused", "fma(", .prefix =
     OVERRIDE(float, fma, (float a, float b, float c), (a, b, c), volatile float product = a * b; return product + c)},
    {"fmin_keeps_nan", "fmin", .prefix = BINARY(float, fmin, a < b ? a : b)},
    {"rint_ties_away", "rint(", .prefix = UNARY(float, rint, float, round(a))},
    {"round_adds_half", "round(", .prefix = UNARY(float, round, float, copysign(floor(fabs(a) + 0.5f), a))},
    {"sqrt_inexact", "sqrt(", .prefix = INEXACT(sqrt, 4)},
    {"sqrt_rarely_wrong", "sqrt(", .prefix =
     UNARY(float, sqrt, float, (as_uint(a) >> 6 & 0xfff) == 0x6b5 ? sqrt(a) * 1.0001f : sqrt(a))},
    {"double_sqrt_in_float", "sqrt(", .prefix = IF_DEFINED(cl_khr_fp64, UNARY(double, sqrt, double, sqrt((float)a)))},
    {"fmax_is_fmin_in_lane_3", "fmax", .prefix = BINARY(float4, fmax, (float4)(fmax(a, b).s012, fmin(a.s3, b.s3)))},
    {"exp_inexact", "exp(", .prefix = INEXACT(exp, 4)},
    {"sin_reduces_naively", "sin(", .prefix =
     UNARY(float, sin, float, sin(fabs(a) > 1e5f ? fmod(a, 2 * M_PI_F) : a))},
    {"pow_of_negative", "pow(", .prefix = BINARY(float, pow, pow(fabs(a), b))},
    {"log2_inexact", "log2(", .prefix = INEXACT(log2, 8)},
    {"double_exp_in_float", "exp(", .prefix = IF_DEFINED(cl_khr_fp64, UNARY(double, exp, double, exp((float)a)))},
    {"hypot_overflows", "hypot", .prefix = BINARY(float, hypot, sqrt(a * a + b * b))},
    {"fmod_by_division", "fmod", .prefix = BINARY(float, fmod, a - b * trunc(a / b))},
    {"fract_reaches_one", "fract(", .prefix = OVERRIDE(float, fract, (float a, private float *whole), (a, whole),
     float part = fract(a, whole); return isfinite(a) ? a - *whole : part)},
    {"dot_drops_lane_3", "dot(", .prefix =
     OVERRIDE(float, dot, (float4 a, float4 b), (a, b), return dot(a.s012, b.s012))},
    {0},
};
// clang-format on
