/* Cases in which every work-group, or every sub-group, calls a repertoire of collective functions. */
#pragma once

#include "kernels/collective/group_shape.h"
#include "kernels/collective/team.h"

typedef enum { WORK_GROUPS, SUB_GROUPS } TeamKind;

typedef struct {
    TeamKind kind;
    const Repertoire *repertoire;
    bool guarded; /* the calls follow a bounds check that every item passes */
    bool fixed;   /* the same inputs and launch for every seed and device, for a corner with a known defect */
} Drill;

/* Adds a variant of a check whose source is team.cl, named for its type and shape. `drill` must outlive it.
 */
Variant *team_plan(Plan *plan, const Drill *drill, Type type, GroupShape shape);
/* A check of sub-groups must be one that `probes`. */
void team_make(Case *test, Maker *maker);

/* The types that every collective function takes. */
enum { TEAM_TYPE_COUNT = 7 };
extern const Type team_types[TEAM_TYPE_COUNT];
