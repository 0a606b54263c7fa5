#include "kernels/checks/collective/group_case.h"
#include "kernels/checks/collective/unadvertised.h"

/* Building a kernel for each type takes most of the time. `quick` has the first few types, each in a shape of
 * its own, and its shard picks one more of each. */
static const GroupShape quick_shapes[] = {SHAPE_256, SHAPE_5X7, SHAPE_4X2X8, SHAPE_96};

static void plan_types(Plan *plan, const GroupTest *(*setup_for)(GroupShape shape)) {
    size_t fixed = COUNT_OF(quick_shapes), sharded = fixed + plan->shard % (GROUP_TYPE_COUNT - fixed);
    for (size_t type = 0; type < GROUP_TYPE_COUNT; type++)
        for (GroupShape shape = 0; shape < SHAPE_COUNT; shape++) {
            bool always = type < fixed && shape == quick_shapes[type];
            bool in_shard = type == sharded && shape == plan->shard % SHAPE_COUNT;
            if (plan->profile != PROFILE_QUICK)
                group_plan(plan, setup_for(shape), group_types[type], shape);
            else if (always || in_shard)
                group_plan(plan, setup_for(shape), group_types[type], shape)->in_shard = in_shard;
        }
}

static const GroupTest *reductions(GroupShape shape) {
    static const GroupTest setup = {WORK_GROUPS, .call_set = &group_reductions};
    (void)shape;
    return &setup;
}

static const GroupTest *scans(GroupShape shape) {
    static const GroupTest setup = {WORK_GROUPS, .call_set = &group_scans};
    (void)shape;
    return &setup;
}

static const GroupTest *broadcasts(GroupShape shape) {
    static const GroupTest setups[] = {{WORK_GROUPS, .call_set = &group_broadcasts[0]},
                                       {WORK_GROUPS, .call_set = &group_broadcasts[1]},
                                       {WORK_GROUPS, .call_set = &group_broadcasts[2]}};
    return &setups[group_shape_dimensions(shape) - 1];
}

static void plan_reduce(Plan *plan) {
    plan_types(plan, reductions);
}

static void plan_scan(Plan *plan) {
    plan_types(plan, scans);
}

static void plan_broadcast(Plan *plan) {
    plan_types(plan, broadcasts);
}

static void plan_votes(Plan *plan) {
    static const GroupTest setup = {WORK_GROUPS, .call_set = &group_votes, .fixed = true};
    for (GroupShape shape = 0; shape < SHAPE_COUNT; shape++)
        if (plan->profile != PROFILE_QUICK || shape == SHAPE_32X3 || shape == SHAPE_3X5X3)
            group_plan(plan, &setup, TYPE_INT, shape);
}

static void plan_chain(Plan *plan) {
    static const GroupTest setup = {WORK_GROUPS, .call_set = &group_chains};
    group_plan(plan, &setup, TYPE_UINT, SHAPE_256);
    if (plan->profile == PROFILE_QUICK)
        return;
    group_plan(plan, &setup, TYPE_UINT, SHAPE_41);
    group_plan(plan, &setup, TYPE_ULONG, SHAPE_96);
}

static void plan_guarded(Plan *plan) {
    static const GroupTest setup = {WORK_GROUPS, &group_reductions, .guarded = true, .fixed = true};
    group_plan(plan, &setup, TYPE_UINT, SHAPE_96);
}

/* Defines collective.NAME, and its twin for a driver that has these functions without advertising them. */
#define WORK_GROUP_CHECKS(check, planner, words)                                                             \
    const Check collective_##check = {.name = "collective." #check,                                          \
                                      .description = (words),                                                \
                                      .source = "collective/group_calls.cl",                                 \
                                      .needs = FEATURE_GROUP_COLLECTIVES,                                    \
                                      .newest_language = true,                                               \
                                      .plan = (planner),                                                     \
                                      .make = group_make};                                                   \
    const Check collective_unadvertised_##check = {                                                          \
        .name = "collective.unadvertised_" #check,                                                           \
        .description = "NVIDIA's driver builds work-group functions without advertising them. " words,       \
        .source = "collective/group_calls.cl",                                                               \
        .newest_language = true,                                                                             \
        .build_may_fail = true,                                                                              \
        .unsupported = unless_unadvertised,                                                                  \
        .plan = (planner),                                                                                   \
        .make = group_make}

#define IN_TURN " in groups of 1 to 3 dimensions, with each item deciding the result in turn."

WORK_GROUP_CHECKS(
    reduce, plan_reduce,
    "The sum, the least and the greatest of a group's values are right for every type," IN_TURN);
WORK_GROUP_CHECKS(scan, plan_scan,
                  "A group's running sums, minima and maxima are right for every type," IN_TURN);
WORK_GROUP_CHECKS(broadcast, plan_broadcast,
                  "One item's value reaches its whole group, for every type," IN_TURN);
WORK_GROUP_CHECKS(vote_in_turn, plan_votes,
                  "work_group_any and work_group_all take any value but 0 as true," IN_TURN);
WORK_GROUP_CHECKS(chain, plan_chain,
                  "Work-group functions are right when a loop feeds each with what the last one gave.");

const Check collective_behind_guard = {
    .name = "collective.behind_guard",
    .description = "Work-group functions are right after a bounds check that every item passes.",
    .source = "collective/group_calls.cl",
    .needs = FEATURE_GROUP_COLLECTIVES,
    .newest_language = true,
    .plan = plan_guarded,
    .make = group_make,
};
