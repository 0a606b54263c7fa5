#include "kernels/checks/arithmetic/float/operands.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

static void add(OperandList *list, uint64_t a, uint64_t b, uint64_t c) {
    *APPEND(list->items, list->count) = (FloatOperands){{a, b, c}};
}

static void add_both_signs(OperandList *list, Type type, uint64_t bits) {
    add(list, bits & type_mask(type), 0, 0);
    add(list, (type_is_float(type) ? bits ^ format_sign(type) : -bits) & type_mask(type), 0, 0);
}

static void add_with_neighbours(OperandList *list, Type type, uint64_t bits) {
    for (uint64_t step = 0; step < 3; step++)
        add_both_signs(list, type, bits - 1 + step);
}

/* Unless the type is too narrow for it. */
static void add_around(OperandList *list, Type type, double value) {
    uint64_t bits = type_from_double(type, value);
    if (bits && bits < format_infinity(type))
        add_with_neighbours(list, type, bits);
}

static void add_integer_edges(OperandList *list, Type type) {
    static const unsigned powers[] = {0, 1, 7, 8, 11, 15, 16, 24, 25, 30, 31, 32, 53, 54, 62, 63};
    for (size_t i = 0; i < COUNT_OF(powers) && powers[i] < type_bits(type); i++) {
        uint64_t power = UINT64_C(1) << powers[i];
        add_with_neighbours(list, type, power);
        /* Ties in each floating type: down to even, up to even, and up into the next power. */
        for (Type target = TYPE_HALF; target <= TYPE_DOUBLE; target++) {
            uint64_t half_ulp = power >> format_of(target).precision;
            if (!half_ulp)
                continue;
            add_with_neighbours(list, type, power + half_ulp);
            add_both_signs(list, type, power + 3 * half_ulp);
            add_both_signs(list, type, 2 * power - half_ulp);
        }
    }
}

/* The short list that is crossed with itself. */
static void add_core_edges(OperandList *list, Type type) {
    FloatFormat format = format_of(type);
    uint64_t normal = UINT64_C(1) << (format.precision - 1), one = type_from_double(type, 1);
    uint64_t infinity = format_infinity(type);
    const uint64_t edges[] = {0,   1,       normal - 1,   normal,   one - 1,
                              one, one + 1, infinity - 1, infinity, infinity + normal / 2};
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        add_both_signs(list, type, edges[i]);
    const double values[] = {ldexp(1, -format.precision), 0.5, 2, 3, ldexp(1, format.precision)};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        add_both_signs(list, type, type_from_double(type, values[i]));
}

/* Where a type's rounding turns: at ties, at the end of its fractions, and at both ends of its range. */
static void add_format_edges(OperandList *list, Type type, FloatFormat format) {
    double half_ulp = ldexp(1, -format.precision), denormal = ldexp(2 * half_ulp, format.min_exponent);
    const double values[] = {1 + half_ulp,
                             1 + 3 * half_ulp,
                             0.5 / half_ulp,
                             0.5 / half_ulp - 0.5,
                             denormal / 2,
                             denormal * 1.5,
                             ldexp(1 - half_ulp, format.min_exponent),
                             ldexp(2 - half_ulp, format.max_exponent),
                             format.max_exponent + 1,
                             (format.max_exponent + 1) * M_LN2,
                             -format.min_exponent * M_LN2,
                             (format.precision - format.min_exponent) * M_LN2};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        add_around(list, type, values[i]);
}

static void add_float_edges(OperandList *list, Type type) {
    static const double values[] = {0.25, 0.5, 1.5, 2.5, 10, 1000, M_PI_4, M_PI_2, M_PI, 2 * M_PI, M_E, 1e22};
    static const int integer_ends[] = {7, 8, 15, 16, 31, 32, 63, 64};
    add_core_edges(list, type);
    for (size_t i = 0; i < COUNT_OF(values); i++)
        add_around(list, type, values[i]);
    for (size_t i = 0; i < COUNT_OF(integer_ends); i++) {
        add_around(list, type, ldexp(1, integer_ends[i]));
        add_both_signs(list, type, type_from_double(type, ldexp(1, integer_ends[i]) - 0.5));
        add_both_signs(list, type, type_from_double(type, ldexp(1, integer_ends[i]) + 0.5));
    }
    for (Type narrower = TYPE_HALF; narrower <= type; narrower++)
        add_format_edges(list, type, format_of(narrower));
}

static void add_pairs(OperandList *list, const Type types[MAX_OPERANDS], const OperandList *core) {
    static const int32_t exponents[] = {0, 1, 2, 3, 4, 25, 127, 128, 150, 277, 1024, 1075, 2098, INT32_MAX};
    for (const FloatOperands *a = core->items; a < core->items + core->count; a++) {
        for (size_t i = 0; type_is_float(types[1]) && i < core->count; i++)
            /* The third operand runs through the edges too, out of step with the others. */
            add(list, a->bits[0], core->items[i].bits[0],
                core->items[(7 * i + 11 * (size_t)(a - core->items)) % core->count].bits[0]);
        for (size_t i = 0; !type_is_float(types[1]) && i < COUNT_OF(exponents); i++) {
            add(list, a->bits[0], (uint32_t)exponents[i], 0);
            add(list, a->bits[0], (uint32_t)(exponents[i] ? -exponents[i] : INT32_MIN), 0);
        }
    }
}

/* Sums on which a fused product differs from a rounded one, and the sums of special values. */
static void add_triples(OperandList *list, Type type) {
    FloatFormat format = format_of(type);
    double ulp = ldexp(2, -format.precision), largest = ldexp(2 - ulp, format.max_exponent);
    double normal = ldexp(1, format.min_exponent);
    const double triples[][3] = {
        {1 + ulp, 1 - ulp, -1},
        {1 + ulp, 1 + ulp, -1 - 2 * ulp},
        {largest, 2, -largest},
        {largest, largest, -INFINITY},
        {normal, ulp / 2, normal * ulp},
        {normal, -normal, 0},
        {1.5, 1 + ulp, -normal * ulp},
        {1.5, 1 + 3 * ulp, normal * ulp},
        {1 + ulp, (1 - ulp) * ulp / 2, 1 + ulp},
    };
    for (size_t i = 0; i < COUNT_OF(triples); i++)
        add(list, type_from_double(type, triples[i][0]), type_from_double(type, triples[i][1]),
            type_from_double(type, triples[i][2]));
    const double specials[] = {0.0, -0.0, 1, -1, INFINITY, NAN};
    for (size_t i = 0, n = COUNT_OF(specials); i < n * n * n; i++)
        add(list, type_from_double(type, specials[i / n / n]), type_from_double(type, specials[i / n % n]),
            type_from_double(type, specials[i % n]));
}

void operands_add_edges(OperandList *list, const Type types[MAX_OPERANDS], unsigned arity) {
    if (!type_is_float(types[0])) {
        add_integer_edges(list, types[0]);
    } else if (arity == 1) {
        add_float_edges(list, types[0]);
    } else {
        OperandList core = {0};
        add_core_edges(&core, types[0]);
        add_pairs(list, types, &core);
        free(core.items);
        if (arity == 3)
            add_triples(list, types[0]);
    }
}

/* Every third value is an ordinary one, since a vector's lanes may take one path together. The count is odd,
 * so that a value meets other lanes as the list repeats. */
void operands_add_denormals(OperandList *list, const Type types[MAX_OPERANDS], unsigned arity) {
    enum { COUNT = 47 };
    static const double ordinary[] = {0.75, 1.5, -0.375, 3, 0.625};
    int fraction_bits = format_of(types[0]).precision - 1;
    uint64_t values[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        uint64_t top = UINT64_C(1) << i * (size_t)fraction_bits / (COUNT - 1);
        values[i] = i % 3 == 2 ? type_from_double(types[0], ordinary[i % COUNT_OF(ordinary)])
                               : top | (random_mix(i) & (top - 1)) | (i % 2 ? format_sign(types[0]) : 0);
    }
    for (size_t i = 0; i < COUNT; i++) {
        uint64_t whole = (uint64_t)((int64_t)(i % 7) - 3) & type_mask(TYPE_INT);
        add(list, values[i],
            arity < 2                 ? 0
            : type_is_float(types[1]) ? values[(i + 10) % COUNT]
                                      : whole,
            arity < 3 ? 0 : values[(i + 23) % COUNT]);
    }
}

void operands_add_nans(OperandList *list, Type type) {
    uint64_t quiet = type_from_double(type, NAN) & ~format_sign(type);
    add_both_signs(list, type, quiet);
    add_both_signs(list, type, quiet + 1);
    add_both_signs(list, type, format_sign(type) - 1);
}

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
