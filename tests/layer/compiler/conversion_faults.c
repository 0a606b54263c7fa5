/* Faults in conversions, and in loads and stores of halves. */
#include "tests/layer/compiler/miscompilations.h"

// clang-format off
const Miscompilation conversion_miscompilations[] = {
    {"convert_ties_away", "convert_int_rte", .prefix = UNARY(int, convert_int_rte, float, convert_int(round(a)))},
    {"convert_sat_wraps", "convert_uchar_sat", .prefix = UNARY(uchar, convert_uchar_sat, int, max(a, 0))},
    {"convert_rounds_twice", "convert_float", .prefix =
     IF_DEFINED(cl_khr_fp64, OVERRIDE(float, convert_float, (ulong a), (a), volatile double wide = a; return wide))},
    {"convert_nan_to_minimum", "convert_int_sat", .prefix =
     UNARY(int, convert_int_sat, float, isnan(a) ? INT_MIN : convert_int_sat(a))},
    {"convert_short_sat_wraps", "convert_short_sat", .prefix = UNARY(short, convert_short_sat, int, a)},
    {"convert_vector_truncates", "convert_int4_rte", .prefix =
     UNARY(int4, convert_int4_rte, float4, convert_int4_rtz(a))},
    {"half_store_truncates", "vstore_half", .prefix = OVERRIDE(void, vstore_half,
     (float a, size_t at, global half *p), (a, at, p), vstore_half_rtz(a, at, p))},
    {"half_load_flushes", "vload_half", .prefix =
     OVERRIDE(float, vload_half, (size_t at, const global half *p), (at, p),
     float a = vload_half(at, p); return fabs(a) < 0x1p-14f ? copysign(0.0f, a) : a)},
    {0},
};
// clang-format on
