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

#define IN_TURN " in groups of 1 to 3 dimensions, with each item deciding the result in turn."
#define REDUCE "The sum, the least and the greatest of a group's values are right for every type," IN_TURN
#define SCAN "A group's running sums, minima and maxima are right for every type," IN_TURN
#define BROADCAST "One item's value reaches its whole group, for every type," IN_TURN
#define VOTES "work_group_any and work_group_all take any value but 0 as true," IN_TURN
#define CHAIN "Work-group functions are right when a loop feeds each with what the last one gave."
#define UNADVERTISED "NVIDIA's driver builds work-group functions without advertising them. "

const Check collective_reduce = {
    .name = "collective.reduce",
    .description = REDUCE,
    .source = "collective/group_calls.cl",
    .needs = FEATURE_GROUP_COLLECTIVES,
    .newest_language = true,
    .plan = plan_reduce,
    .make = group_make,
};

const Check collective_scan = {
    .name = "collective.scan",
    .description = SCAN,
    .source = "collective/group_calls.cl",
    .needs = FEATURE_GROUP_COLLECTIVES,
    .newest_language = true,
    .plan = plan_scan,
    .make = group_make,
};

const Check collective_broadcast = {
    .name = "collective.broadcast",
    .description = BROADCAST,
    .source = "collective/group_calls.cl",
    .needs = FEATURE_GROUP_COLLECTIVES,
    .newest_language = true,
    .plan = plan_broadcast,
    .make = group_make,
};

const Check collective_vote_in_turn = {
    .name = "collective.vote_in_turn",
    .description = VOTES,
    .source = "collective/group_calls.cl",
    .needs = FEATURE_GROUP_COLLECTIVES,
    .newest_language = true,
    .plan = plan_votes,
    .make = group_make,
};

const Check collective_chain = {
    .name = "collective.chain",
    .description = CHAIN,
    .source = "collective/group_calls.cl",
    .needs = FEATURE_GROUP_COLLECTIVES,
    .newest_language = true,
    .plan = plan_chain,
    .make = group_make,
};

const Check collective_behind_guard = {
    .name = "collective.behind_guard",
    .description = "Work-group functions are right after a bounds check that every item passes.",
    .source = "collective/group_calls.cl",
    .needs = FEATURE_GROUP_COLLECTIVES,
    .newest_language = true,
    .plan = plan_guarded,
    .make = group_make,
};

const Check collective_unadvertised_reduce = {
    .name = "collective.unadvertised_reduce",
    .description = UNADVERTISED REDUCE,
    .source = "collective/group_calls.cl",
    .newest_language = true,
    .build_may_fail = true,
    .unsupported = unless_unadvertised,
    .plan = plan_reduce,
    .make = group_make,
};

const Check collective_unadvertised_scan = {
    .name = "collective.unadvertised_scan",
    .description = UNADVERTISED SCAN,
    .source = "collective/group_calls.cl",
    .newest_language = true,
    .build_may_fail = true,
    .unsupported = unless_unadvertised,
    .plan = plan_scan,
    .make = group_make,
};

const Check collective_unadvertised_broadcast = {
    .name = "collective.unadvertised_broadcast",
    .description = UNADVERTISED BROADCAST,
    .source = "collective/group_calls.cl",
    .newest_language = true,
    .build_may_fail = true,
    .unsupported = unless_unadvertised,
    .plan = plan_broadcast,
    .make = group_make,
};

const Check collective_unadvertised_vote_in_turn = {
    .name = "collective.unadvertised_vote_in_turn",
    .description = UNADVERTISED VOTES,
    .source = "collective/group_calls.cl",
    .newest_language = true,
    .build_may_fail = true,
    .unsupported = unless_unadvertised,
    .plan = plan_votes,
    .make = group_make,
};

const Check collective_unadvertised_chain = {
    .name = "collective.unadvertised_chain",
    .description = UNADVERTISED CHAIN,
    .source = "collective/group_calls.cl",
    .newest_language = true,
    .build_may_fail = true,
    .unsupported = unless_unadvertised,
    .plan = plan_chain,
    .make = group_make,
};
