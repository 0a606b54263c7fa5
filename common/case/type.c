#include "common/case/type.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    size_t size;
    bool is_signed;
} types[TYPE_COUNT] = {
    {"char", 1, true}, {"uchar", 1, false}, {"short", 2, true},  {"ushort", 2, false},
    {"int", 4, true},  {"uint", 4, false},  {"long", 8, true},   {"ulong", 8, false},
    {"half", 2, true}, {"float", 4, true},  {"double", 8, true},
};

const char *type_name(Type type) {
    return types[type].name;
}

size_t type_size(Type type) {
    return types[type].size;
}

unsigned type_bits(Type type) {
    return 8 * (unsigned)types[type].size;
}

uint64_t type_mask(Type type) {
    return UINT64_MAX >> (64 - type_bits(type));
}

static uint64_t sign_bit(Type type) {
    return type_mask(type) / 2 + 1;
}

bool type_is_float(Type type) {
    return type >= TYPE_HALF;
}

bool type_is_signed(Type type) {
    return types[type].is_signed;
}

uint64_t type_lowest(Type type) {
    return types[type].is_signed ? sign_bit(type) : 0;
}

uint64_t type_highest(Type type) {
    return type_mask(type) - type_lowest(type);
}

Type type_integer(size_t size, bool is_signed) {
    Type type = TYPE_CHAR;
    while (type < TYPE_ULONG && (types[type].size != size || types[type].is_signed != is_signed))
        type++;
    return type;
}

uint64_t type_load(Type type, const void *array, size_t index) {
    switch (types[type].size) {
    case 1:
        return ((const uint8_t *)array)[index];
    case 2:
        return ((const uint16_t *)array)[index];
    case 4:
        return ((const uint32_t *)array)[index];
    default:
        return ((const uint64_t *)array)[index];
    }
}

void type_store(Type type, void *array, size_t index, uint64_t bits) {
    switch (types[type].size) {
    case 1:
        ((uint8_t *)array)[index] = (uint8_t)bits;
        break;
    case 2:
        ((uint16_t *)array)[index] = (uint16_t)bits;
        break;
    case 4:
        ((uint32_t *)array)[index] = (uint32_t)bits;
        break;
    default:
        ((uint64_t *)array)[index] = bits;
    }
}

int64_t type_extend(Type type, uint64_t bits) {
    bits &= type_mask(type);
    return (int64_t)(types[type].is_signed && bits & sign_bit(type) ? bits | ~type_mask(type) : bits);
}

static double half_to_double(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    double magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                       : exponent     ? ldexp(fraction + 1024, exponent - 25)
                                      : ldexp(fraction, -24);
    return bits & 0x8000 ? -magnitude : magnitude;
}

static uint64_t half_from_double(double value) {
    uint64_t sign = signbit(value) ? 0x8000 : 0;
    double magnitude = fabs(value);
    if (isnan(value) || magnitude >= 65520)
        return sign | (isnan(value) ? 0x7e00 : 0x7c00);
    int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
    /* The hidden bit, and a rounding that overflows the fraction, both carry into the exponent. */
    return sign | (((uint64_t)(exponent + 14) << 10) + (uint64_t)nearbyint(ldexp(magnitude, 10 - exponent)));
}

double type_to_double(Type type, uint64_t bits) {
    if (type == TYPE_HALF)
        return half_to_double(bits);
    if (type == TYPE_FLOAT)
        return (union {
                   uint32_t bits;
                   float value;
               }){.bits = (uint32_t)bits}
            .value;
    return (union {
               uint64_t bits;
               double value;
           }){.bits = bits}
        .value;
}

uint64_t type_from_double(Type type, double value) {
    if (type == TYPE_HALF)
        return half_from_double(value);
    if (type == TYPE_FLOAT)
        return (union {
                   float value;
                   uint32_t bits;
               }){.value = (float)value}
            .bits;
    return (union {
               double value;
               uint64_t bits;
           }){.value = value}
        .bits;
}

bool type_is_nan(Type type, uint64_t bits) {
    return type_is_float(type) && isnan(type_to_double(type, bits));
}

uint64_t type_rank(Type type, uint64_t bits) {
    if (type_is_float(type) && bits & sign_bit(type))
        return ~bits & type_mask(type);
    return types[type].is_signed ? bits ^ sign_bit(type) : bits;
}

ValueText type_format(Type type, uint64_t bits) {
    ValueText out;
    int64_t number = type_extend(type, bits);
    if (type_is_float(type))
        snprintf(out.text, sizeof out.text, "%.*g (0x%" PRIx64 ")", type == TYPE_DOUBLE ? 17 : 9,
                 type_to_double(type, bits), bits);
    else if (number < 65536 && number > (types[type].is_signed ? -65536 : -1))
        snprintf(out.text, sizeof out.text, "%" PRId64, number);
    else if (types[type].is_signed)
        snprintf(out.text, sizeof out.text, "0x%" PRIx64 " (%" PRId64 ")", bits, number);
    else
        snprintf(out.text, sizeof out.text, "0x%" PRIx64 " (%" PRIu64 ")", bits, bits);
    return out;
}
