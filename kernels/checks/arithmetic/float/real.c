#include "kernels/checks/arithmetic/float/real.h"

#include <math.h>
#include <sys/param.h>

#define TOP_BIT (UINT64_C(1) << 63)

/* Errors are reckoned in fixed point, with this many bits below one ULP. */
enum { FRACTION_BITS = 8 };

FloatFormat format_of(Type type) {
    return type == TYPE_HALF    ? (FloatFormat){11, -14, 15}
           : type == TYPE_FLOAT ? (FloatFormat){24, -126, 127}
                                : (FloatFormat){53, -1022, 1023};
}

uint64_t format_sign(Type type) {
    return type_mask(type) / 2 + 1;
}

static uint64_t smallest_normal(Type type) {
    return UINT64_C(1) << (format_of(type).precision - 1);
}

uint64_t format_infinity(Type type) {
    return format_sign(type) - smallest_normal(type);
}

bool format_is_denormal(Type type, uint64_t bits) {
    uint64_t magnitude = bits & (format_sign(type) - 1);
    return type_is_float(type) && magnitude && magnitude < smallest_normal(type);
}

Real real_scaled(bool negative, uint64_t magnitude, int scale) {
    if (!magnitude)
        return (Real){.kind = REAL_ZERO, .negative = negative};
    int zeros = __builtin_clzll(magnitude);
    return (Real){REAL_FINITE, negative, scale + 63 - zeros, magnitude << zeros};
}

Real real_from_bits(Type type, uint64_t bits) {
    bool negative = type_is_signed(type) && bits & format_sign(type);
    if (!type_is_float(type))
        return real_scaled(negative, negative ? -(uint64_t)type_extend(type, bits) : bits, 0);
    FloatFormat format = format_of(type);
    uint64_t magnitude = bits & (format_sign(type) - 1), hidden = smallest_normal(type);
    if (magnitude >= format_infinity(type))
        return (Real){.kind = magnitude > format_infinity(type) ? REAL_NAN : REAL_INFINITE,
                      .negative = negative};
    int biased = (int)(magnitude >> (format.precision - 1));
    return real_scaled(negative, (magnitude & (hidden - 1)) | (biased ? hidden : 0),
                       MAX(biased, 1) + format.min_exponent - format.precision);
}

Real real_from_double(double value) {
    return real_from_bits(TYPE_DOUBLE, type_from_double(TYPE_DOUBLE, value));
}

static bool rounds_outward(Real value, Rounding rounding) {
    return rounding == (value.negative ? ROUND_DOWN : ROUND_UP);
}

/* The magnitude in multiples of 2^unit, which must be fewer than 2^64. */
static uint64_t count_units(Real value, int unit, Rounding rounding) {
    int dropped = unit - (value.exponent - 63);
    if (dropped <= 0)
        return value.digits;
    uint64_t kept = dropped < 64 ? value.digits >> dropped : 0;
    uint64_t rest = dropped <= 64 ? value.digits << (64 - dropped) : 1;
    if (rounding == ROUND_NEAREST)
        return kept + (rest > TOP_BIT || (rest == TOP_BIT && kept % 2));
    if (rounding == ROUND_TO_ODD)
        return kept | (rest != 0);
    return kept + (rest && rounds_outward(value, rounding));
}

static int ulp_exponent(Real value, FloatFormat format) {
    return MAX(value.exponent, format.min_exponent) - (format.precision - 1);
}

uint64_t real_round(Real value, Type type, Rounding rounding) {
    FloatFormat format = format_of(type);
    uint64_t sign = value.negative ? format_sign(type) : 0, infinity = format_infinity(type);
    if (value.kind == REAL_NAN)
        return sign | infinity | smallest_normal(type) / 2;
    if (value.kind != REAL_FINITE)
        return sign | (value.kind == REAL_INFINITE ? infinity : 0);
    if (value.exponent > format.max_exponent)
        return sign |
               (rounding == ROUND_NEAREST || rounds_outward(value, rounding) ? infinity : infinity - 1);
    /* The hidden bit, and a rounding that overflows the fraction, both carry into the exponent. */
    uint64_t binade = (uint64_t)MAX(value.exponent - format.min_exponent, 0) * smallest_normal(type);
    return sign | (binade + count_units(value, ulp_exponent(value, format), rounding));
}

bool real_to_integer(Real value, Type type, Rounding rounding, uint64_t *bits) {
    bool huge = value.kind == REAL_INFINITE || (value.kind == REAL_FINITE && value.exponent > 63);
    uint64_t magnitude = value.kind == REAL_FINITE && !huge ? count_units(value, 0, rounding) : 0;
    /* The bits of the lowest value are also its magnitude. */
    uint64_t limit = value.negative ? type_lowest(type) : type_highest(type);
    bool beyond = huge || magnitude > limit;
    *bits = beyond ? limit : (value.negative ? -magnitude : magnitude) & type_mask(type);
    return !beyond && value.kind != REAL_NAN;
}

bool real_is_tiny(Real value, Type type) {
    return value.kind == REAL_FINITE && value.exponent < format_of(type).min_exponent;
}

static uint64_t round_bound(int64_t units, int unit, Type type, Rounding inward) {
    Real bound = real_scaled(units < 0, (uint64_t)(units < 0 ? -units : units), unit);
    uint64_t bits =
        real_round(bound, type, bound.exponent > format_of(type).max_exponent ? ROUND_NEAREST : inward);
    /* An interval that reaches one zero holds both. */
    if (!(bits & ~format_sign(type)))
        return inward == ROUND_UP ? format_sign(type) : 0;
    return bits;
}

Interval real_within(Real value, Type type, double ulps) {
    int unit = ulp_exponent(value, format_of(type)) - FRACTION_BITS;
    int64_t centre = (int64_t)count_units(value, unit, ROUND_TO_ODD) * (value.negative ? -1 : 1);
    int64_t margin = (int64_t)(ulps * (1 << FRACTION_BITS));
    return (Interval){round_bound(centre - margin, unit, type, ROUND_UP),
                      round_bound(centre + margin, unit, type, ROUND_DOWN)};
}

double real_error(Real value, Type type, uint64_t bits) {
    double given = type_to_double(type, bits);
    if (value.kind != REAL_FINITE || !isfinite(given))
        return 0;
    int unit = ulp_exponent(value, format_of(type)), scale = value.exponent - 63 - unit;
    /* In two parts, since a double cannot hold all the digits. */
    double high = ldexp((double)(value.digits >> 32), scale + 32);
    double low = ldexp((double)(value.digits & UINT32_MAX), scale);
    return fabs(ldexp(value.negative ? -given : given, -unit) - high - low);
}
