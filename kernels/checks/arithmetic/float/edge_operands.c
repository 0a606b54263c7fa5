#include <math.h>
#include <stdlib.h>

#include "kernels/checks/arithmetic/float/operands.h"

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

void operands_add_nans(OperandList *list, Type type) {
    uint64_t quiet = type_from_double(type, NAN) & ~format_sign(type);
    add_both_signs(list, type, quiet);
    add_both_signs(list, type, quiet + 1);
    add_both_signs(list, type, format_sign(type) - 1);
}
