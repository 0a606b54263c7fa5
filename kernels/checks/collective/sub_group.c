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

/* Defines collective.sub_group_NAME. `features` are those that it needs beside sub-groups. */
#define SUB_GROUP_CHECK(check, planner, features, words)                                                     \
    const Check collective_sub_group_##check = {.name = "collective.sub_group_" #check,                      \
                                                .description = (words),                                      \
                                                .source = "collective/group_calls.cl",                       \
                                                .needs = FEATURE_SUB_GROUPS | (features),                    \
                                                .newest_language = true,                                     \
                                                .calibrates = true,                                          \
                                                .plan = (planner),                                           \
                                                .make = group_make}

SUB_GROUP_CHECK(reduce, plan_reduce, 0,
                "The sum, the least and the greatest of a sub-group's values are right for every type.");
SUB_GROUP_CHECK(scan, plan_scan, 0,
                "A sub-group's running sums, minima and maxima are right for every type.");
SUB_GROUP_CHECK(broadcast, plan_broadcast, 0,
                "Each item's value in turn reaches its whole sub-group, for every type.");
SUB_GROUP_CHECK(shuffle, plan_shuffle, FEATURE_SUB_GROUP_SHUFFLE,
                "The items of a sub-group fetch each other's values by id, for every type.");
SUB_GROUP_CHECK(relative_shuffle, plan_relative_shuffle, FEATURE_SUB_GROUP_RELATIVE_SHUFFLE,
                "The items of a sub-group pass values up and down by every distance, for every type.");
SUB_GROUP_CHECK(vote, plan_vote, 0,
                "sub_group_any and sub_group_all are right, with each item deciding the result in turn.");
SUB_GROUP_CHECK(ballot, plan_ballot, FEATURE_SUB_GROUP_BALLOT,
                "A sub-group's ballot has a bit for just the items that voted true.");
SUB_GROUP_CHECK(ballot_readings, plan_ballot_readings, FEATURE_SUB_GROUP_BALLOT,
                "The functions that count, search and pick from a sub-group's ballot are right.");
SUB_GROUP_CHECK(chain, plan_chain, 0,
                "Sub-group functions are right when a loop feeds each with what the last one gave.");
SUB_GROUP_CHECK(behind_guard, plan_behind_guard, 0,
                "Sub-group functions are right after a bounds check that every item passes.");
