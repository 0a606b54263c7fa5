/* Makes the case that runs a batch of operations from a menu. */
#pragma once

#include "kernels/floating/operands.h"
#include "kernels/harness/check.h"

/* Edges are a variant of their own, of one shape on every device, so that a known defect can match by hash.
 */
typedef enum { INPUTS_EDGES = 1, INPUTS_RANDOM = 2, INPUTS_NANS = 4 } Inputs;

typedef struct {
    const char *name;
    unsigned first; /* the number of its first operation in the menu */
    size_t count;
    Operation operations[];
} Batch;

/* The `make` of a check whose variants come from menu_plan. */
void batch_make(Case *test, Maker *maker);
/* Runs the variant's batch on these operands, repeated to fill `elements` of each operation. */
void batch_launch(Case *test, const Maker *maker, const OperandList *operands, size_t elements);
/* Expects `results`, which has a part for each operation, to hold what they give for these operands.
 * The comparison's `operands` are new inputs that hold them. */
Comparison *batch_expect(Case *test, const Maker *maker, const Buffer *results, const OperandList *operands);
