/* Builds one kernel of operations.cl, which switches between many operations. Operations with the same
 * operand and result types form a batch, which runs in one launch. Each batch is one or two variants. */
#pragma once

#include "kernels/checks/arithmetic/float/op_batch.h"

/* Set the first four fields, add operations, and end with op_kernel_plan. */
typedef struct {
    unsigned width;
    bool in_shard;
    const char *options;
    unsigned inputs; /* Inputs bits; 0 is edges and random ones, as a variant each */
    Text definitions, statements;
    OpBatch **batches;
    size_t batch_count;
    unsigned operation_count;
    uint32_t needs;
} OpKernel;

/* Later operations form a batch whose variants are named like "name-float4" and "name-float4-edges". */
void op_kernel_begin_batch(OpKernel *kernel, const char *name);
void op_kernel_add(OpKernel *kernel, const FloatOp *operation, const char *statement_format, ...)
    PRINTF_LIKE(3, 4);
/* Adds an operation made by float_op_of. All of these in a kernel have the same floating type. */
void op_kernel_add_function(OpKernel *kernel, const FloatOp *operation);
/* Adds the variants to the plan, and empties `kernel` for reuse. */
void op_kernel_plan(OpKernel *kernel, Plan *plan);

/* What follows a name in OpenCL C at that width: "4", or nothing for 1. */
const char *width_suffix(unsigned width);
/* Plans scalars, and then the run's width in `quick` or every width in `deep`. */
void op_kernel_plan_widths(Plan *plan, void (*plan_at)(Plan *plan, unsigned width));
