#include "kernels/checks/arithmetic/integer_operations.h"

#include <string.h>
#include <sys/param.h>

typedef unsigned __int128 UnsignedWide;

Wide integer_value(Type type, uint64_t bits) {
    return type_is_signed(type) ? (Wide)type_extend(type, bits) : (Wide)(bits & type_mask(type));
}

static uint64_t bits_of(const IntegerOperands *x, Wide value) {
    return (uint64_t)value & type_mask(x->type);
}

static unsigned size_in_bits(const IntegerOperands *x) {
    return type_bits(x->type);
}

/* A scalar comparison gives 1, and a vector's all bits set. */
static Wide truth(const IntegerOperands *x, bool holds) {
    return !holds ? 0 : x->width == 1 ? 1 : -1;
}

/* A count wraps at the operand's width, which for a scalar is that after promotion. */
static unsigned shift_count(const IntegerOperands *x, Wide count) {
    return (unsigned)count & ((x->width == 1 ? MAX(32, size_in_bits(x)) : size_in_bits(x)) - 1);
}

static Wide saturated(const IntegerOperands *x, Wide value) {
    return MAX(integer_value(x->type, type_lowest(x->type)), MIN(value, (Wide)type_highest(x->type)));
}

/* Wraps only for two large ulongs, whose product still has the right 128 bits. */
static Wide product(Wide a, Wide b) {
    return (Wide)((UnsignedWide)a * (UnsignedWide)b);
}

static Wide saturated_mad(const IntegerOperands *x) {
    if (type_is_signed(x->type))
        return saturated(x, x->a * x->b + x->c);
    return (Wide)MIN((UnsignedWide)product(x->a, x->b) + (UnsignedWide)x->c, type_highest(x->type));
}

static Wide rotated(const IntegerOperands *x) {
    UnsignedWide shifted = (UnsignedWide)bits_of(x, x->a) << ((unsigned)x->b & (size_in_bits(x) - 1));
    return (Wide)(shifted | shifted >> size_in_bits(x));
}

static Wide low_24(const IntegerOperands *x, Wide value) {
    return integer_value(x->type, (uint64_t)value << 8) >> 8;
}

static Wide upsampled(const IntegerOperands *x) {
    unsigned half = size_in_bits(x) / 2;
    return (uint64_t)x->a << half | (bits_of(x, x->b) & type_mask(x->type) >> half);
}

static unsigned negative_lanes(const IntegerOperands *x) {
    unsigned count = 0;
    for (unsigned lane = 0; lane < x->width; lane++)
        count += type_extend(x->type, x->a_lanes[lane]) < 0;
    return count;
}

#define REFERENCE(name, value)                                                                               \
    static Wide name(const IntegerOperands *x) {                                                             \
        return value;                                                                                        \
    }

// clang-format off
REFERENCE(add, x->a + x->b)
REFERENCE(subtract, x->a - x->b)
REFERENCE(multiply, product(x->a, x->b))
REFERENCE(multiply_add, bits_of(x, product(x->a, x->b)) + x->c)
REFERENCE(negate, -x->a)
REFERENCE(add_halves, (x->a >> 1) + (x->b >> 1))
REFERENCE(multiply_halves, (x->a >> size_in_bits(x) / 2) * (x->b >> size_in_bits(x) / 2))
REFERENCE(divide, x->a / x->d)
REFERENCE(remainder_of, x->a % x->d)
REFERENCE(bit_and, x->a & x->b)
REFERENCE(bit_or, x->a | x->b)
REFERENCE(bit_xor, x->a ^ x->b)
REFERENCE(bit_not, ~x->a)
REFERENCE(shift_left, (uint64_t)x->a << shift_count(x, x->b))
REFERENCE(shift_right, x->a >> shift_count(x, x->b))
REFERENCE(less, truth(x, x->a < x->b))
REFERENCE(at_most, truth(x, x->a <= x->b))
REFERENCE(greater, truth(x, x->a > x->b))
REFERENCE(at_least, truth(x, x->a >= x->b))
REFERENCE(equal, truth(x, x->a == x->b))
REFERENCE(unequal, truth(x, x->a != x->b))
REFERENCE(both, truth(x, x->a && x->b))
REFERENCE(either, truth(x, x->a || x->b))
REFERENCE(logical_not, truth(x, !x->a))
REFERENCE(choose, x->a < x->b ? x->c : x->a)
REFERENCE(step_up_and_down, (x->a + 1) ^ (x->b - 1))
REFERENCE(assign, ((x->a + x->b) ^ x->c) - x->a)
REFERENCE(times_scalar, product(x->a, x->scalar))
REFERENCE(shift_by_scalar, x->a >> shift_count(x, x->scalar))

REFERENCE(magnitude, x->a < 0 ? -x->a : x->a)
REFERENCE(distance, MAX(x->a, x->b) - MIN(x->a, x->b))
REFERENCE(add_sat, saturated(x, x->a + x->b))
REFERENCE(sub_sat, saturated(x, x->a - x->b))
REFERENCE(hadd, (x->a + x->b) >> 1)
REFERENCE(rhadd, (x->a + x->b + 1) >> 1)
REFERENCE(minimum, MIN(x->a, x->b))
REFERENCE(maximum, MAX(x->a, x->b))
REFERENCE(min_scalar, MIN(x->a, x->scalar))
REFERENCE(clamp, MIN(MAX(x->a, MIN(x->b, x->c)), MAX(x->b, x->c)))
REFERENCE(clamp_scalar, MIN(MAX(x->a, MIN(x->scalar, 33)), MAX(x->scalar, 33)))
REFERENCE(clz, x->a ? __builtin_clzll(bits_of(x, x->a)) - (64 - size_in_bits(x)) : size_in_bits(x))
REFERENCE(ctz, x->a ? (unsigned)__builtin_ctzll(bits_of(x, x->a)) : size_in_bits(x))
REFERENCE(popcount, __builtin_popcountll(bits_of(x, x->a)))
REFERENCE(mul_hi, product(x->a, x->b) >> size_in_bits(x))
REFERENCE(mad_hi, mul_hi(x) + x->c)
REFERENCE(mul24, low_24(x, x->a) * low_24(x, x->b))
REFERENCE(mad24, mul24(x) + x->c)
REFERENCE(bitselect, (x->a & ~x->c) | (x->b & x->c))
REFERENCE(selected, (x->width == 1 ? x->c != 0 : bits_of(x, x->c) >> (size_in_bits(x) - 1)) ? x->b : x->a)
REFERENCE(any, negative_lanes(x) > 0)
REFERENCE(all, negative_lanes(x) == x->width)
REFERENCE(shuffle, x->a_lanes[(uint64_t)x->c % x->width])
REFERENCE(shuffle2, ((uint64_t)x->c & x->width ? x->b_lanes : x->a_lanes)[(uint64_t)x->c % x->width])

/* Signed overflow is undefined, so what may overflow is done on unsigned values, and once more on signed
 * values that are too small to. */
const IntegerOperation integer_operators[] = {
    {"a + b", "WRAPPING(a) + WRAPPING(b)", add, ALWAYS},
    {"a - b", "WRAPPING(a) - WRAPPING(b)", subtract, ALWAYS},
    {"a * b", "WRAPPING(a) * WRAPPING(b)", multiply, ALWAYS},
    {"a * b + c", "WRAPPING(a) * WRAPPING(b) + WRAPPING(c)", multiply_add, ALWAYS},
    {"-a", "-WRAPPING(a)", negate, ALWAYS},
    {"(a >> 1) + (b >> 1)", "(a >> 1) + (b >> 1)", add_halves, IF_SIGNED},
    {"product of the high halves", "(a >> BITS / 2) * (b >> BITS / 2)", multiply_halves, IF_SIGNED},
    {"a / b", "a / d", divide, ALWAYS},
    {"a % b", "a % d", remainder_of, ALWAYS},
    {"a & b", "a & b", bit_and, ALWAYS},
    {"a | b", "a | b", bit_or, ALWAYS},
    {"a ^ b", "a ^ b", bit_xor, ALWAYS},
    {"~a", "~a", bit_not, ALWAYS},
    {"a << b", "WRAPPING(a) << b", shift_left, ALWAYS},
    {"a >> b", "a >> b", shift_right, ALWAYS},
    {"a < b", "a < b", less, ALWAYS},
    {"a <= b", "a <= b", at_most, ALWAYS},
    {"a > b", "a > b", greater, ALWAYS},
    {"a >= b", "a >= b", at_least, ALWAYS},
    {"a == b", "a == b", equal, ALWAYS},
    {"a != b", "a != b", unequal, ALWAYS},
    {"a && b", "a && b", both, ALWAYS},
    {"a || b", "a || b", either, ALWAYS},
    {"!a", "!a", logical_not, ALWAYS},
    {"a < b ? c : a", "a < b ? c : a", choose, ALWAYS},
    {"++a ^ --b", "(u = WRAPPING(a), v = WRAPPING(b), ++u ^ --v)", step_up_and_down, ALWAYS},
    {"a += b, ^= c, -= a", "(u = WRAPPING(a), u += WRAPPING(b), u ^= WRAPPING(c), u -= WRAPPING(a))", assign, ALWAYS},
    {"a * scalar", "WRAPPING(a) * (UNSIGNED_T)scalar", times_scalar, ALWAYS},
    {"a >> scalar", "a >> scalar", shift_by_scalar, IF_VECTOR},
    {0},
};

const IntegerOperation integer_built_ins[] = {
    {"abs(a)", "abs(a)", magnitude, ALWAYS},
    {"abs_diff(a, b)", "abs_diff(a, b)", distance, ALWAYS},
    {"add_sat(a, b)", "add_sat(a, b)", add_sat, ALWAYS},
    {"sub_sat(a, b)", "sub_sat(a, b)", sub_sat, ALWAYS},
    {"hadd(a, b)", "hadd(a, b)", hadd, ALWAYS},
    {"rhadd(a, b)", "rhadd(a, b)", rhadd, ALWAYS},
    {"min(a, b)", "min(a, b)", minimum, ALWAYS},
    {"max(a, b)", "max(a, b)", maximum, ALWAYS},
    {"min(a, scalar)", "min(a, scalar)", min_scalar, IF_VECTOR},
    {"clamp(a, min(b, c), max(b, c))", "clamp(a, min(b, c), max(b, c))", clamp, ALWAYS},
    {"clamp between scalar and 33", "clamp(a, min(scalar, (T)33), max(scalar, (T)33))", clamp_scalar, IF_VECTOR},
    {"clz(a)", "clz(a)", clz, ALWAYS},
    {"ctz(a)", "ctz(a)", ctz, IF_C_2_0},
    {"popcount(a)", "popcount(a)", popcount, IF_C_1_2},
    {"mul_hi(a, b)", "mul_hi(a, b)", mul_hi, ALWAYS},
    {"mad_hi(a, b, c)", "mad_hi(a, b, c)", mad_hi, ALWAYS},
    {"mad_sat(a, b, c)", "mad_sat(a, b, c)", saturated_mad, UNLESS_LONG},
    {"mul24 of the low 24 bits", "mul24(LOW_24(a), LOW_24(b))", mul24, IF_32_BITS},
    {"mad24 of the low 24 bits", "mad24(LOW_24(a), LOW_24(b), c)", mad24, IF_32_BITS},
    {"rotate(a, b)", "rotate(a, b)", rotated, ALWAYS},
    {"upsample of the low halves", "upsample(AS(HALF_V, CONVERT(HALF_U, a)), CONVERT(HALF_U, b))", upsampled, IF_WIDER_THAN_CHAR},
    {"bitselect(a, b, c)", "bitselect(a, b, c)", bitselect, ALWAYS},
    {"select(a, b, c)", "select(a, b, c)", selected, ALWAYS},
    {"any(a)", "(V)((T)any(a))", any, IF_SIGNED},
    {"all(a)", "(V)((T)all(a))", all, IF_SIGNED},
    {"shuffle(a, c)", "shuffle(a, AS(U, c))", shuffle, IF_SHUFFLEABLE},
    {"shuffle2(a, b, c)", "shuffle2(a, b, AS(U, c))", shuffle2, IF_SHUFFLEABLE},
    {0},
};
const IntegerOperation integer_long_mad_sat = {"mad_sat(a, b, c)", "mad_sat(a, b, c)", saturated_mad, ALWAYS};
// clang-format on

bool integer_operation_exists(const IntegerOperation *operation, Type type, unsigned width,
                              const Device *device) {
    const bool holds[] = {
        [ALWAYS] = true,
        [IF_32_BITS] = type_bits(type) == 32,
        [IF_WIDER_THAN_CHAR] = type_size(type) > 1,
        [UNLESS_LONG] = type != TYPE_LONG,
        [IF_SIGNED] = type_is_signed(type),
        [IF_VECTOR] = width > 1,
        [IF_SHUFFLEABLE] = width > 1 && width != 3,
        [IF_C_1_2] = device->limits.c_version >= 120,
        [IF_C_2_0] = device->limits.c_version >= 200,
    };
    return holds[operation->condition];
}

const IntegerOperation *integer_operation_named(const char *name) {
    const IntegerOperation *tables[] = {integer_operators, integer_built_ins};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const IntegerOperation *operation = tables[i]; operation->name; operation++)
            if (strcmp(operation->name, name) == 0)
                return operation;
    return NULL;
}
