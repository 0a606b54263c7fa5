#include "kernels/checks/arithmetic/float/float_op.h"

#include <math.h>
#include <stdio.h>

#include "common/model/device.h"
#include "kernels/checks/arithmetic/float/exact.h"

bool function_applies(const FloatFunction *function, Type type) {
    return function->ulps[type - TYPE_HALF] != UNTESTED;
}

char *function_code(const FloatFunction *function) {
    static const char *const operands[] = {"A", "A, B", "A, B, C"};
    return function->code ? xstrdup(function->code)
                          : xasprintf("%s(%s)", function->name, operands[function->arity - 1]);
}

FloatOp float_op_of(const FloatFunction *function, Type type, unsigned width) {
    FloatOp operation = {.function = function,
                         .result = function->flags & (GIVES_INT | GIVES_TRUTH) ? TYPE_INT : type,
                         .operands = {type, function->flags & TAKES_INT ? TYPE_INT : type, type},
                         .width = width,
                         .ulps = function->ulps[type - TYPE_HALF]};
    if (function->flags & GIVES_TRUTH && width > 1)
        operation.result = type_integer(type_size(type), true);
    snprintf(operation.name, sizeof operation.name, "%s", function->name);
    return operation;
}

/* The embedded profile may round toward zero and lack infinities, which these references do not allow for. */
static uint32_t type_needs(const FloatOp *operation, Type type) {
    if (type == TYPE_HALF && !(operation->function->flags & STORES_HALF))
        return FEATURE_FULL_PROFILE | FEATURE_FP16 | FEATURE_FP16_IEEE_ROUNDING;
    return type == TYPE_DOUBLE  ? FEATURE_FULL_PROFILE | FEATURE_FP64
           : type == TYPE_FLOAT ? FEATURE_FULL_PROFILE
                                : 0;
}

uint32_t float_op_needs(const FloatOp *operation) {
    return type_needs(operation, operation->result) | type_needs(operation, operation->operands[0]);
}

bool float_op_may_flush(const FloatOp *operation, Type type, uint32_t features) {
    unsigned flags = operation->function->flags;
    if (type == TYPE_HALF)
        return !(flags & STORES_HALF) && !(features & FEATURE_FP16_DENORMALS);
    return type == TYPE_FLOAT && (flags & ALWAYS_FLUSHES || !(features & FEATURE_FP32_DENORMALS));
}

static double number(Type type, uint64_t bits) {
    return type_is_float(type) ? type_to_double(type, bits) : (double)type_extend(type, bits);
}

/* Results such as cos(0) = 1 and tanh(inf) = 1 are prescribed, and get no allowance for error. */
static bool is_prescribed(const FloatCall *call, Real exact) {
    const FloatFunction *function = call->operation->function;
    bool special = (call->a == 0 && !(function->flags & FREE_AT_ZERO)) || !isfinite(call->a) ||
                   (call->a == 1 && function->flags & FIXED_AT_ONE) ||
                   (function->arity > 1 && (call->b == 0 || !isfinite(call->b)));
    return special && exact.digits % 2 == 0;
}

static void allow_call(Allowed *allowed, FloatCall call) {
    const FloatOp *operation = call.operation;
    const FloatFunction *function = operation->function;
    call.a = number(operation->operands[0], call.bits[0]);
    call.b = function->arity > 1 ? number(operation->operands[1], call.bits[1]) : 0;
    call.c = function->arity > 2 ? number(operation->operands[2], call.bits[2]) : 0;
    if (function->rule) {
        function->rule(allowed, &call);
    } else if (function->flags & SMALL_ANGLES && fabs(call.a) > SMALL_ANGLE_LIMIT) {
        allow_anything(allowed);
    } else {
        Real exact = function->unary ? exact_unary(function->unary, call.a)
                                     : exact_binary(function->binary, call.a, call.b);
        allow_within(allowed, exact, is_prescribed(&call, exact) ? 0 : operation->ulps);
    }
}

/* Each denormal operand from `first` on may also count as a zero of either sign. */
static void allow_flushed(Allowed *allowed, const FloatCall *call, unsigned first, uint32_t features) {
    const FloatOp *operation = call->operation;
    for (unsigned i = first; i < operation->function->arity; i++) {
        Type type = operation->operands[i];
        if (!float_op_may_flush(operation, type, features) || !format_is_denormal(type, call->bits[i]))
            continue;
        for (int negative = 0; negative < 2; negative++) {
            FloatCall flushed = *call;
            flushed.bits[i] = negative ? format_sign(type) : 0;
            allow_call(allowed, flushed);
            allow_flushed(allowed, &flushed, i + 1, features);
        }
    }
}

Allowed float_op_allowed(const FloatOp *operation, const uint64_t operands[MAX_OPERANDS], uint32_t features) {
    Allowed allowed = {.type = operation->result,
                       .may_flush = float_op_may_flush(operation, operation->result, features)};
    FloatCall call = {.operation = operation};
    for (unsigned i = 0; i < operation->function->arity; i++)
        call.bits[i] = operation->is_literal[i] ? operation->literals[i] : operands[i];
    allow_call(&allowed, call);
    Real exact = allowed.exact;
    allow_flushed(&allowed, &call, 0, features);
    allowed.exact = exact;
    return allowed;
}
