/* Variants of unit/operations.cl: each streams a list of operations on operands of one type. */
#pragma once

#include "kernels/harness/check.h"

typedef struct {
    const char *code; /* an expression in the operands x, y, z, w and n */
    const char
        *to_word; /* the function that gives the bits of its result; NULL for those of the operands' type */
} Operation;

typedef struct {
    const char *name;      /* of the variant */
    Type type;             /* of the operands; TYPE_HALF stands for a pair */
    const char *as_type;   /* how the kernel holds them, where that is not `type` */
    const char *switch_on; /* a macro that operations.cl asks for, or NULL */
    uint32_t needs;
    const Operation *operations; /* the last has no code */
} OperationSet;

void operation_set_plan(Plan *plan, const OperationSet *set);
void operation_set_make(Case *test, CaseContext *context);

/* The members that all such checks share. */
#define OPERATION_SET_CHECK                                                                                  \
    .source = "unit/operations.cl", .calibrates = true, .hunts = true, .make = operation_set_make
