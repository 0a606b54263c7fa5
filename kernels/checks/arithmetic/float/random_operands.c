#include <math.h>
#include <sys/param.h>

#include "kernels/checks/arithmetic/float/operands.h"

static int between(Random *random, int low, int high) {
    return low + (int)random_between(random, 0, (uint64_t)(high - low));
}

/* Half of the time the low bits are a tie, or next to one, at some place. */
static uint64_t random_digits(Random *random, int count) {
    uint64_t digits = random_next(random);
    if (between(random, 0, 1)) {
        uint64_t tie = UINT64_C(1) << between(random, 0, count - 1);
        digits = ((digits & -tie) | tie) + (uint64_t)between(random, -1, 1);
    }
    return digits & UINT64_MAX >> (64 - count);
}

static uint64_t random_integer(Random *random, Type type) {
    int bits = (int)type_bits(type);
    uint64_t digits = random_digits(random, between(random, 0, 2) ? between(random, 1, bits) : bits);
    return (between(random, 0, 3) ? digits : -digits) & type_mask(type);
}

static uint64_t with_exponent(Random *random, Type type, int low, int high) {
    int fraction_bits = format_of(type).precision - 1;
    uint64_t digits = UINT64_C(1) << fraction_bits | random_digits(random, fraction_bits);
    /* Most functions are defined for positive numbers, and only some for negative ones. */
    bool negative = between(random, 0, 2) == 0;
    return real_round(real_scaled(negative, digits, between(random, low, high) - fraction_bits), type,
                      ROUND_TO_ZERO);
}

uint64_t operand_quieted(Type type, uint64_t bits) {
    return type_is_nan(type, bits) ? bits | (type_from_double(type, NAN) & ~format_sign(type)) : bits;
}

static uint64_t random_float(Random *random, Type type) {
    FloatFormat format = format_of(type), narrower = format_of(type == TYPE_DOUBLE ? TYPE_FLOAT : TYPE_HALF);
    switch (between(random, 0, 9)) {
    case 0:
    case 1:
        return operand_quieted(type, random_next(random) & type_mask(type));
    case 2:
        return with_exponent(random, type, format.min_exponent - format.precision + 1,
                             format.min_exponent + 1);
    case 3:
        return with_exponent(random, type, narrower.min_exponent - narrower.precision, narrower.max_exponent);
    case 4:
        return with_exponent(random, type, 0, MIN(format.max_exponent, 64));
    case 5: {
        /* Around 1, where logarithms and inverse functions cancel. */
        uint64_t distance = random_digits(random, between(random, 1, format.precision - 1));
        return type_from_double(type, 1) + (between(random, 0, 1) ? distance : -distance);
    }
    case 6:
    case 7:
        return with_exponent(random, type, -8, 0);
    default:
        return with_exponent(random, type, -1, type == TYPE_DOUBLE ? 9 : 6);
    }
}

/* Independent operands seldom cancel, tie or compare equal. */
static uint64_t random_partner(Random *random, Type type, uint64_t first) {
    Real value = real_from_bits(type, first);
    if (value.kind != REAL_FINITE || between(random, 0, 1))
        return random_float(random, type);
    if (between(random, 0, 1))
        return with_exponent(random, type, value.exponent - format_of(type).precision - 1,
                             value.exponent + 1);
    uint64_t sign = between(random, 0, 1) ? format_sign(type) : 0;
    return first ^ sign ^ (uint64_t)between(random, 0, 3);
}

static uint64_t random_addend(Random *random, Type type, uint64_t a, uint64_t b) {
    double product = type_to_double(type, a) * type_to_double(type, b);
    if (isnan(product) || between(random, 0, 1))
        return random_float(random, type);
    uint64_t cancelling = type_from_double(type, -product);
    return between(random, 0, 1) ? cancelling : random_partner(random, type, cancelling);
}

static uint64_t random_exponent(Random *random, Type type) {
    int reach = between(random, 0, 3) ? 12 : 2 * format_of(type).max_exponent;
    return (uint32_t)between(random, -reach, reach);
}

void operands_add_random(OperandList *list, const Type types[MAX_OPERANDS], unsigned arity, size_t count,
                         Random *random) {
    Type type = types[0];
    for (size_t i = 0; i < count; i++) {
        uint64_t *bits = APPEND(list->items, list->count)->bits;
        bits[0] = type_is_float(type) ? random_float(random, type) : random_integer(random, type);
        bits[1] = arity < 2                 ? 0
                  : type_is_float(types[1]) ? random_partner(random, type, bits[0])
                                            : random_exponent(random, type);
        bits[2] = arity < 3 ? 0 : random_addend(random, type, bits[0], bits[1]);
    }
}
