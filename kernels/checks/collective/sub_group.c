#include "kernels/checks/collective/group_case.h"

/* Rows that hold whole sub-groups, and a size that leaves the last one partial. */
static const GroupShape shapes[] = {SHAPE_32X3, SHAPE_41};

static void plan_shapes(Plan *plan, const GroupTest *setup, Type type) {
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        group_plan(plan, setup, type, shapes[i]);
}

/* `quick` has a narrow and a wide type in one shape, and its shard picks a type for the other. */
static void plan_types(Plan *plan, const GroupTest *setup) {
    if (plan->profile != PROFILE_QUICK) {
        for (size_t type = 0; type < GROUP_TYPE_COUNT; type++)
            plan_shapes(plan, setup, group_types[type]);
        return;
    }
    group_plan(plan, setup, TYPE_INT, shapes[0]);
    group_plan(plan, setup, TYPE_LONG, shapes[0]);
    group_plan(plan, setup, group_types[1 + plan->shard % (GROUP_TYPE_COUNT - 1)], shapes[1])->in_shard =
        true;
}

static void plan_reduce(Plan *plan) {
    static const GroupTest setup = {SUB_GROUPS, .call_set = &group_reductions};
    plan_types(plan, &setup);
}

static void plan_scan(Plan *plan) {
    static const GroupTest setup = {SUB_GROUPS, .call_set = &group_scans};
    plan_types(plan, &setup);
}

static void plan_broadcast(Plan *plan) {
    static const GroupTest setup = {SUB_GROUPS, .call_set = &group_broadcasts[0]};
    plan_types(plan, &setup);
}

static void plan_shuffle(Plan *plan) {
    static const GroupTest setup = {SUB_GROUPS, .call_set = &group_shuffles};
    plan_types(plan, &setup);
}

static void plan_relative_shuffle(Plan *plan) {
    static const GroupTest setup = {SUB_GROUPS, .call_set = &group_relative_shuffles};
    plan_types(plan, &setup);
}

static void plan_vote(Plan *plan) {
    static const GroupTest setup = {SUB_GROUPS, .call_set = &group_votes};
    plan_shapes(plan, &setup, TYPE_INT);
}

static void plan_ballot(Plan *plan) {
    static const GroupTest setup = {SUB_GROUPS, .call_set = &group_ballots};
    plan_shapes(plan, &setup, TYPE_INT);
}

static void plan_ballot_readings(Plan *plan) {
    static const GroupTest setup = {SUB_GROUPS, .call_set = &group_ballot_readings};
    plan_shapes(plan, &setup, TYPE_INT);
    /* Not every driver that has ballots has these. An option of their own gives them a program of their own,
     * so that the other checks need not be built twice. */
    for (size_t i = 0; i < plan->variant_count; i++)
        plan->variants[i]->options = "-w";
}

static void plan_chain(Plan *plan) {
    static const GroupTest setup = {SUB_GROUPS, .call_set = &group_chains};
    group_plan(plan, &setup, TYPE_UINT, SHAPE_32X3);
}

static void plan_behind_guard(Plan *plan) {
    static const GroupTest setup = {SUB_GROUPS, .call_set = &group_reductions, .guarded = true,
                                    .fixed = true};
    group_plan(plan, &setup, TYPE_UINT, SHAPE_32X3);
}

const Check collective_sub_group_reduce = {
    .name = "collective.sub_group_reduce",
    .description = "The sum, the least and the greatest of a sub-group's values are right for every type.",
    .source = "collective/group_calls.cl",
    .needs = FEATURE_SUB_GROUPS,
    .newest_language = true,
    .calibrates = true,
    .plan = plan_reduce,
    .make = group_make,
};

const Check collective_sub_group_scan = {
    .name = "collective.sub_group_scan",
    .description = "A sub-group's running sums, minima and maxima are right for every type.",
    .source = "collective/group_calls.cl",
    .needs = FEATURE_SUB_GROUPS,
    .newest_language = true,
    .calibrates = true,
    .plan = plan_scan,
    .make = group_make,
};

const Check collective_sub_group_broadcast = {
    .name = "collective.sub_group_broadcast",
    .description = "Each item's value in turn reaches its whole sub-group, for every type.",
    .source = "collective/group_calls.cl",
    .needs = FEATURE_SUB_GROUPS,
    .newest_language = true,
    .calibrates = true,
    .plan = plan_broadcast,
    .make = group_make,
};

const Check collective_sub_group_shuffle = {
    .name = "collective.sub_group_shuffle",
    .description = "The items of a sub-group fetch each other's values by id, for every type.",
    .source = "collective/group_calls.cl",
    .needs = FEATURE_SUB_GROUPS | FEATURE_SUB_GROUP_SHUFFLE,
    .newest_language = true,
    .calibrates = true,
    .plan = plan_shuffle,
    .make = group_make,
};

const Check collective_sub_group_relative_shuffle = {
    .name = "collective.sub_group_relative_shuffle",
    .description = "The items of a sub-group pass values up and down by every distance, for every type.",
    .source = "collective/group_calls.cl",
    .needs = FEATURE_SUB_GROUPS | FEATURE_SUB_GROUP_RELATIVE_SHUFFLE,
    .newest_language = true,
    .calibrates = true,
    .plan = plan_relative_shuffle,
    .make = group_make,
};

const Check collective_sub_group_vote = {
    .name = "collective.sub_group_vote",
    .description = "sub_group_any and sub_group_all are right, with each item deciding the result in turn.",
    .source = "collective/group_calls.cl",
    .needs = FEATURE_SUB_GROUPS,
    .newest_language = true,
    .calibrates = true,
    .plan = plan_vote,
    .make = group_make,
};

const Check collective_sub_group_ballot = {
    .name = "collective.sub_group_ballot",
    .description = "A sub-group's ballot has a bit for just the items that voted true.",
    .source = "collective/group_calls.cl",
    .needs = FEATURE_SUB_GROUPS | FEATURE_SUB_GROUP_BALLOT,
    .newest_language = true,
    .calibrates = true,
    .plan = plan_ballot,
    .make = group_make,
};

const Check collective_sub_group_ballot_readings = {
    .name = "collective.sub_group_ballot_readings",
    .description = "The functions that count, search and pick from a sub-group's ballot are right.",
    .source = "collective/group_calls.cl",
    .needs = FEATURE_SUB_GROUPS | FEATURE_SUB_GROUP_BALLOT,
    .newest_language = true,
    .calibrates = true,
    .plan = plan_ballot_readings,
    .make = group_make,
};

const Check collective_sub_group_chain = {
    .name = "collective.sub_group_chain",
    .description = "Sub-group functions are right when a loop feeds each with what the last one gave.",
    .source = "collective/group_calls.cl",
    .needs = FEATURE_SUB_GROUPS,
    .newest_language = true,
    .calibrates = true,
    .plan = plan_chain,
    .make = group_make,
};

const Check collective_sub_group_behind_guard = {
    .name = "collective.sub_group_behind_guard",
    .description = "Sub-group functions are right after a bounds check that every item passes.",
    .source = "collective/group_calls.cl",
    .needs = FEATURE_SUB_GROUPS,
    .newest_language = true,
    .calibrates = true,
    .plan = plan_behind_guard,
    .make = group_make,
};
