/* A FloatFunction is a built-in or operator with its error limits. A FloatOp is one at given types and a
 * vector width. */
#pragma once

#include <stdint.h>

#include <mpfr.h>

#include "kernels/checks/arithmetic/float/tolerance.h"

typedef struct FloatOp FloatOp;

/* An operation's operands, as bits and as numbers. */
typedef struct {
    const FloatOp *operation;
    uint64_t bits[MAX_OPERANDS];
    double a, b, c;
} FloatCall;

typedef enum {
    GIVES_INT = 1 << 0,
    GIVES_TRUTH = 1 << 1,    /* 1 in an int, or -1 in each element of a vector */
    TAKES_INT = 1 << 2,      /* as its second operand */
    FREE_AT_ZERO = 1 << 3,   /* its result for 0 is exact, yet the specification does not prescribe it */
    FIXED_AT_ONE = 1 << 4,   /* the result for a first operand of 1 is prescribed */
    ALWAYS_FLUSHES = 1 << 5, /* may flush denormals on any device */
    SMALL_ANGLES = 1 << 6,   /* defined up to SMALL_ANGLE_LIMIT */
    STORES_HALF = 1 << 7,    /* needs no half arithmetic, and never flushes a half */
} FunctionFlag;

enum { SMALL_ANGLE_LIMIT = 65536 };
/* In place of an error limit: the function does not exist, or is not bounded, for that type. */
enum { UNTESTED = -1 };

typedef struct {
    const char *name;
    unsigned arity;
    float ulps[3]; /* for half, float and double; 0 is correctly rounded */
    /* Its meaning is one of these three. */
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    void (*rule)(Allowed *allowed, const FloatCall *call);
    unsigned detail;  /* for the rule */
    unsigned flags;   /* FunctionFlag bits */
    const char *code; /* an expression for operations.cl; without it, a call by name */
} FloatFunction;

struct FloatOp {
    char name[96];
    const FloatFunction *function;
    Type result, operands[MAX_OPERANDS];
    unsigned width;
    double ulps;
    Rounding rounding; /* of a conversion */
    bool saturates;
    bool is_literal[MAX_OPERANDS]; /* such an operand is in the kernel's text, and is not loaded */
    uint64_t literals[MAX_OPERANDS];
};

bool function_applies(const FloatFunction *function, Type type);
/* Its expression in A, B and C. The caller frees it. */
char *function_code(const FloatFunction *function);

FloatOp float_op_of(const FloatFunction *function, Type type, unsigned width);
/* The Feature bits that it takes. */
uint32_t float_op_needs(const FloatOp *operation);
bool float_op_may_flush(const FloatOp *operation, Type type, uint32_t features);
/* What a device with these Feature bits may give. */
Allowed float_op_allowed(const FloatOp *operation, const uint64_t operands[MAX_OPERANDS], uint32_t features);
