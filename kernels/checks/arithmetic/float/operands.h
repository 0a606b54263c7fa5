/* Operands on which arithmetic goes wrong: fixed edge values, and random ones drawn toward the edges.
 * No NaN among them is signalling, since OpenCL need not support those. */
#pragma once

#include "common/util/random.h"
#include "kernels/checks/arithmetic/float/float_op.h"

typedef struct {
    uint64_t bits[MAX_OPERANDS];
} FloatOperands;

/* A zeroed list is empty. The caller frees `items`. */
typedef struct {
    FloatOperands *items;
    size_t count;
} OperandList;

/* The same on every call. With more than one operand, their edge values are crossed. */
void operands_add_edges(OperandList *list, const Type types[MAX_OPERANDS], unsigned arity);
void operands_add_nans(OperandList *list, Type type);
/* Fixed denormals of every magnitude, among ordinary values. */
void operands_add_denormals(OperandList *list, const Type types[MAX_OPERANDS], unsigned arity);
void operands_add_random(OperandList *list, const Type types[MAX_OPERANDS], unsigned arity, size_t count,
                         Random *random);
/* The bits, unless they are a signalling NaN. */
uint64_t operand_quieted(Type type, uint64_t bits);
