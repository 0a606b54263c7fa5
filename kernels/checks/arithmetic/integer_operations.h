/* Every integer operator and built-in: its OpenCL C, and what it must give. */
#pragma once

#include "common/case/type.h"
#include "common/model/device.h"

/* Wide enough for any operand, sum or signed product. */
typedef __int128 Wide;

typedef struct {
    Type type;
    unsigned width;
    Wide a, b, c, d, scalar; /* as numbers: negative if the type says so */
    /* The bits of the whole vectors. */
    const uint64_t *a_lanes, *b_lanes;
} IntegerOperands;

typedef enum {
    ALWAYS,
    IF_32_BITS,
    IF_WIDER_THAN_CHAR,
    UNLESS_LONG,
    IF_SIGNED,
    IF_VECTOR,
    IF_SHUFFLEABLE,
    IF_C_1_2,
    IF_C_2_0,
} Condition;

typedef struct {
    const char *name, *code;
    Wide (*reference)(const IntegerOperands *x); /* only the type's bits count */
    Condition condition;
} IntegerOperation;

/* Each ends with a NULL name. */
extern const IntegerOperation integer_operators[], integer_built_ins[];

bool integer_operation_exists(const IntegerOperation *operation, Type type, unsigned width,
                              const Device *device);
/* mad_sat on long has a check of its own. */
extern const IntegerOperation integer_long_mad_sat;

const IntegerOperation *integer_operation_named(const char *name);
/* The number that the type's bits stand for. */
Wide integer_value(Type type, uint64_t bits);
