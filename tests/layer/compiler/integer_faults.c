/* Faults in integer built-ins, each in one type and most at edge values only. */
#include "tests/layer/compiler/miscompilations.h"

// clang-format off
const Miscompilation integer_miscompilations[] = {
    {"mul_hi_loses_carry", "mul_hi", .prefix = BINARY(ulong, mul_hi,
     (a >> 32) * (b >> 32) + ((a >> 32) * (uint)b >> 32) + ((uint)a * (b >> 32) >> 32))},
    {"add_sat_short_of_minimum", "add_sat", .prefix = BINARY(short, add_sat, max(add_sat(a, b), (short)-32767))},
    {"rotate_count_not_wrapped", "rotate", .prefix = BINARY(uchar, rotate, b == 8 ? 0 : rotate(a, b))},
    {"clz_of_zero", "clz", .prefix = UNARY(uint, clz, uint, clz(a | 1))},
    {"abs_saturates", "abs(", .prefix = UNARY(uint, abs, int, a == INT_MIN ? INT_MAX : abs(a))},
    {"hadd_overflows", "hadd", .prefix = BINARY(uint, hadd, (a + b) >> 1)},
    {"mad24_unsigned", "mad24", .prefix =
     TERNARY(int, mad24, mad24(as_uint(a) & 0xffffff, as_uint(b) & 0xffffff, as_uint(c)))},
    {"popcount_32_bits", "popcount", .prefix = UNARY(long, popcount, long, popcount((uint)a))},
    {"upsample_extends_sign", "upsample", .prefix =
     OVERRIDE(long, upsample, (int a, uint b), (a, b), return upsample(a, 0u) | as_int(b))},
    {"clamp_ignores_scalar_top", "clamp", .prefix =
     OVERRIDE(uint4, clamp, (uint4 a, uint low, uint high), (a, low, high), return max(a, low))},
    {"sub_sat_wraps_in_lane_3", "sub_sat", .prefix =
     BINARY(uint4, sub_sat, (uint4)(sub_sat(a, b).s012, a.s3 - b.s3))},
    {0},
};
// clang-format on
