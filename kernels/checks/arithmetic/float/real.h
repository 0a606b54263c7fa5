/* A real number, held precisely enough to round it to any type and to measure an error against it. */
#pragma once

#include "common/case/type.h"

typedef enum { ROUND_NEAREST, ROUND_TO_ZERO, ROUND_UP, ROUND_DOWN, ROUND_TO_ODD } Rounding;

typedef enum { REAL_ZERO, REAL_FINITE, REAL_INFINITE, REAL_NAN } RealKind;

/* A finite one is digits * 2^(exponent - 63), with the top digit set. If more digits would follow, the last
 * one is set too, so that rounding it again gives what rounding the true value would. */
typedef struct {
    RealKind kind;
    bool negative;
    int exponent;
    uint64_t digits;
} Real;

typedef struct {
    int precision; /* with the hidden bit */
    int min_exponent, max_exponent;
} FloatFormat;

/* The bits of two values of one type, and all between them. */
typedef struct {
    uint64_t lowest, highest;
} Interval;

FloatFormat format_of(Type type);
uint64_t format_sign(Type type);
uint64_t format_infinity(Type type);
bool format_is_denormal(Type type, uint64_t bits);

/* magnitude * 2^scale */
Real real_scaled(bool negative, uint64_t magnitude, int scale);
/* The value of any type's bits. */
Real real_from_bits(Type type, uint64_t bits);
Real real_from_double(double value);

/* The bits of a floating type. */
uint64_t real_round(Real value, Type type, Rounding rounding);
/* Returns the bits of an integer type. Returns false if the value does not fit: the bits are
 * then saturated. */
bool real_to_integer(Real value, Type type, Rounding rounding, uint64_t *bits);
/* Whether it is below the type's normal numbers, and not zero. */
bool real_is_tiny(Real value, Type type);

/* All of a floating type within `ulps`, which is at least 1, of a finite value. As in OpenCL, an infinity
 * counts as the number that would follow the largest. */
Interval real_within(Real value, Type type, double ulps);
/* How many ULP the bits are off; 0 unless both are finite. */
double real_error(Real value, Type type, uint64_t bits);
