/* Cases in which every work-group, or every sub-group, calls a set of collective functions. */
#pragma once

#include "kernels/checks/collective/group_calls.h"
#include "kernels/checks/collective/group_shape.h"

typedef enum { WORK_GROUPS, SUB_GROUPS } GroupKind;

typedef struct {
    GroupKind kind;
    const GroupCallSet *call_set;
    bool guarded; /* the calls follow a bounds check that every item passes */
    bool fixed;   /* the same inputs and launch for every seed and device, for a corner with a known defect */
} GroupTest;

/* Adds a variant of a check whose source is group_calls.cl, named for its type and shape. `setup` must
 *
 * outlive it. */
Variant *group_plan(Plan *plan, const GroupTest *setup, Type type, GroupShape shape);
/* A check of sub-groups must be one that `calibrates`. */
void group_make(Case *test, CaseContext *context);

/* The types that every collective function takes. */
enum { GROUP_TYPE_COUNT = 7 };
extern const Type group_types[GROUP_TYPE_COUNT];
