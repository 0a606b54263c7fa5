#include <math.h>

#include "kernels/checks/arithmetic/float/exact.h"
#include "kernels/checks/arithmetic/float/functions.h"

static int reciprocal(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return mpfr_ui_div(result, 1, x, rounding);
}

static void allow_fused(Allowed *allowed, const FloatCall *call) {
    Real exact = exact_fma(call->a, call->b, call->c);
    /* Halves may be computed as floats, and so be rounded twice. */
    if (allowed->type == TYPE_HALF)
        allow_double(allowed, type_to_double(TYPE_FLOAT, real_round(exact, TYPE_FLOAT, ROUND_NEAREST)));
    allow_rounded(allowed, exact, ROUND_NEAREST);
}

static void allow_sum(Allowed *allowed, double a, double b) {
    allow_rounded(allowed, exact_binary(mpfr_add, a, b), ROUND_NEAREST);
}

static void allow_unfused(Allowed *allowed, const FloatCall *call) {
    Type type = allowed->type;
    Real product = exact_binary(mpfr_mul, call->a, call->b);
    allow_sum(allowed, type_to_double(type, real_round(product, type, ROUND_NEAREST)), call->c);
    if (allowed->may_flush && real_is_tiny(product, type)) {
        allow_sum(allowed, 0.0, call->c);
        allow_sum(allowed, -0.0, call->c);
    }
    /* As a float, the product of two halves is exact. */
    if (type == TYPE_HALF)
        allow_fused(allowed, call);
}

static void allow_mad(Allowed *allowed, const FloatCall *call) {
    allow_fused(allowed, call);
    allow_unfused(allowed, call);
}

const FloatFunction operator_functions[] = {
    {"a + b", 2, .binary = mpfr_add, .code = "A + B"},
    {"a - b", 2, .binary = mpfr_sub, .code = "A - B"},
    {"a * b", 2, .binary = mpfr_mul, .code = "A * B"},
    {"a / b", 2, {1, 2.5f, 0}, .binary = mpfr_div, .code = "A / B"},
    {"1 / a", 1, {1, 2.5f, 0}, .unary = reciprocal, .code = "(T)1 / A"},
    {"sqrt", 1, {1.5f, 3, 0}, .unary = mpfr_sqrt},
    {"fma", 3, .rule = allow_fused},
    {"mad", 3, {UNTESTED, 0, UNTESTED}, .rule = allow_mad},
    {"a * b + c", 3, .rule = allow_unfused, .code = "A * B + C"},
    {0},
};

const FloatFunction rounding_functions[] = {
    {"-a", 1, .unary = mpfr_neg, .code = "-A"}, {"fabs", 1, .unary = mpfr_abs},
    {"ceil", 1, .unary = mpfr_rint_ceil},       {"floor", 1, .unary = mpfr_rint_floor},
    {"rint", 1, .unary = mpfr_rint_roundeven},  {"round", 1, .unary = mpfr_rint_round},
    {"trunc", 1, .unary = mpfr_rint_trunc},     {0},
};

enum { SMALLER, LARGER };

/* C leaves open which of two zeros is the larger. */
static void allow_extreme(Allowed *allowed, const FloatCall *call) {
    if (call->a == 0 && call->b == 0 && call->bits[0] != call->bits[1])
        allow_zeros(allowed);
    else
        allow_double(allowed, (call->operation->function->detail == LARGER ? fmax : fmin)(call->a, call->b));
}

static void allow_copysign(Allowed *allowed, const FloatCall *call) {
    allow_double(allowed, copysign(call->a, call->b));
}

static void allow_select(Allowed *allowed, const FloatCall *call) {
    uint64_t deciding = call->operation->width > 1 ? format_sign(allowed->type) : UINT64_MAX;
    allow_double(allowed, call->bits[2] & deciding ? call->b : call->a);
}

static void allow_bitselect(Allowed *allowed, const FloatCall *call) {
    uint64_t bits = (call->bits[0] & ~call->bits[2]) | (call->bits[1] & call->bits[2]);
    allow_double(allowed, type_to_double(allowed->type, bits));
}

static void allow_conditional(Allowed *allowed, const FloatCall *call) {
    allow_double(allowed, call->a < call->b ? call->c : call->a);
}

const FloatFunction choice_functions[] = {
    {"fmin", 2, .rule = allow_extreme, .detail = SMALLER},
    {"fmax", 2, .rule = allow_extreme, .detail = LARGER},
    {"copysign", 2, .rule = allow_copysign},
    {"select", 3, .rule = allow_select, .code = "select(A, B, AS_MASK(C))"},
    {"bitselect", 3, .rule = allow_bitselect},
    {"a < b ? c : a", 3, .rule = allow_conditional, .code = "A < B ? C : A"},
    {0},
};

/* What may hold of the operands. A relation is true if any of its `detail` does. */
enum {
    LESS = 1 << 0,
    EQUAL = 1 << 1,
    GREATER = 1 << 2,
    UNORDERED = 1 << 3,
    IS_NAN = 1 << 4,
    IS_INFINITE = 1 << 5,
    IS_FINITE = 1 << 6,
    IS_NORMAL = 1 << 7,
    IS_NEGATIVE = 1 << 8,
};

static void allow_relation(Allowed *allowed, const FloatCall *call) {
    const FloatOp *operation = call->operation;
    double a = call->a, b = call->b;
    unsigned facts = a < b ? LESS : a == b ? EQUAL : a > b ? GREATER : UNORDERED;
    facts |= isnan(a) ? IS_NAN : isinf(a) ? IS_INFINITE : IS_FINITE;
    facts |=
        isfinite(a) && a != 0 && !format_is_denormal(operation->operands[0], call->bits[0]) ? IS_NORMAL : 0;
    facts |= signbit(a) ? IS_NEGATIVE : 0;
    allow_integer(allowed, !(facts & operation->function->detail) ? 0 : operation->width > 1 ? -1 : 1);
}

#define TRUE_IF(facts) .rule = allow_relation, .detail = (facts), .flags = GIVES_TRUTH

const FloatFunction relation_functions[] = {
    {"a == b", 2, TRUE_IF(EQUAL), .code = "A == B"},
    {"a != b", 2, TRUE_IF(LESS | GREATER | UNORDERED), .code = "A != B"},
    {"a < b", 2, TRUE_IF(LESS), .code = "A < B"},
    {"a <= b", 2, TRUE_IF(LESS | EQUAL), .code = "A <= B"},
    {"a > b", 2, TRUE_IF(GREATER), .code = "A > B"},
    {"a >= b", 2, TRUE_IF(GREATER | EQUAL), .code = "A >= B"},
    {"!(a < b)", 2, TRUE_IF(GREATER | EQUAL | UNORDERED), .code = "!(A < B)"},
    {"isequal", 2, TRUE_IF(EQUAL)},
    {"isnotequal", 2, TRUE_IF(LESS | GREATER | UNORDERED)},
    {"isless", 2, TRUE_IF(LESS)},
    {"islessequal", 2, TRUE_IF(LESS | EQUAL)},
    {"isgreater", 2, TRUE_IF(GREATER)},
    {"isgreaterequal", 2, TRUE_IF(GREATER | EQUAL)},
    {"islessgreater", 2, TRUE_IF(LESS | GREATER)},
    {"isordered", 2, TRUE_IF(LESS | EQUAL | GREATER)},
    {"isunordered", 2, TRUE_IF(UNORDERED)},
    {"isnan", 1, TRUE_IF(IS_NAN)},
    {"isinf", 1, TRUE_IF(IS_INFINITE)},
    {"isfinite", 1, TRUE_IF(IS_FINITE)},
    {"isnormal", 1, TRUE_IF(IS_NORMAL)},
    {"signbit", 1, TRUE_IF(IS_NEGATIVE)},
    {0},
};
