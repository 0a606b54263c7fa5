/* A menu is one kernel of operations.cl, with many operations to choose from. They form batches: those of
 * a batch have the same operand and result types, and run in one launch. Each batch is one or two variants.
 */
#pragma once

#include "kernels/floating/batch.h"

/* Set the first four fields, add operations, and end with menu_plan. */
typedef struct {
    unsigned width;
    bool in_slice;
    const char *options;
    unsigned inputs; /* Inputs bits; 0 is edges and random ones, as a variant each */
    Text definitions, statements;
    Batch **batches;
    size_t batch_count;
    unsigned operation_count;
    uint32_t needs;
} Menu;

/* Later operations form a batch whose variants are named like "name-float4" and "name-float4-edges". */
void menu_begin_batch(Menu *menu, const char *name);
void menu_add(Menu *menu, const Operation *operation, const char *statement_format, ...) PRINTF_LIKE(3, 4);
/* Adds an operation made by operation_of. All of these in a menu have the same floating type. */
void menu_add_function(Menu *menu, const Operation *operation);
/* Lists the variants, and empties the menu. */
void menu_plan(Menu *menu, Plan *plan);

/* What follows a name in OpenCL C at that width: "4", or nothing for 1. */
const char *width_suffix(unsigned width);
/* Plans scalars, and then the run's width in `quick` or every width in `deep`. */
void menu_plan_widths(Plan *plan, void (*plan_at)(Plan *plan, unsigned width));
