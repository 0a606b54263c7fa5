/* Makes the case for a batch: the operations of an OpKernel that run in one launch. */
#pragma once

#include "kernels/checks/arithmetic/float/operands.h"
#include "kernels/harness/check.h"

/* Edges are a variant of their own, of one shape on every device, so that a known defect can match
 * by hash. */
typedef enum { INPUTS_EDGES = 1, INPUTS_RANDOM = 2, INPUTS_NANS = 4, INPUTS_DENORMALS = 8 } Inputs;

typedef struct {
    const char *name;
    unsigned first; /* the number of its first operation in the kernel */
    size_t count;
    FloatOp operations[];
} OpBatch;

/* The `make` of a check whose variants come from op_kernel_plan. */
void op_batch_make(Case *test, CaseContext *context);
/* Runs the variant's batch on these operands, repeated to fill `elements` of each operation. */
void op_batch_launch(Case *test, const CaseContext *context, const OperandList *operands, size_t elements);
/* Expects `results`, which has a part for each operation, to hold what they give for these operands.
 * The comparison's `operands` are new inputs that hold them. */
Comparison *op_batch_expect(Case *test, const CaseContext *context, const Buffer *results,
                            const OperandList *operands);
