#include "kernels/checks/collective/unadvertised.h"
#include "kernels/harness/check.h"

typedef struct {
    const char *name;
    bool is_all;
} Vote;

static const Vote any = {"any", false}, all = {"all", true};

/* Who in a group votes against the others. Each comes with a false and with a true majority. */
typedef enum { NO_ONE, FIRST, LAST, SOMEONE, ODD_VOTER_COUNT } OddVoter;
enum { PATTERN_COUNT = 2 * ODD_VOTER_COUNT };

/* Warps are 32 or 64 wide: below, between and well above them. */
static const unsigned group_sizes[] = {7, 96, 256};

static Variant *add_variant(Plan *plan, const Vote *vote, const char *shape, unsigned number) {
    Variant *variant = plan_variant(plan, "%s-%s%u", vote->name, shape, number);
    variant_define(variant, "VOTE work_group_%s", vote->name);
    variant_define(variant, "ALL %d", vote->is_all);
    variant->data = vote;
    variant->number = number;
    return variant;
}

static void plan_sizes(Plan *plan, const Vote *vote) {
    for (size_t i = 0; i < COUNT_OF(group_sizes); i++)
        add_variant(plan, vote, "", group_sizes[i]);
}

static void plan_any(Plan *plan) {
    plan_sizes(plan, &any);
}

static void plan_all(Plan *plan) {
    plan_sizes(plan, &all);
}

static void plan_both(Plan *plan) {
    plan_any(plan);
    plan_all(plan);
}

/* A launch has only one partial group, so each pattern needs a launch of its own. */
static void plan_partial(Plan *plan) {
    for (unsigned pattern = 0; pattern < PATTERN_COUNT; pattern++) {
        add_variant(plan, &any, "pattern", pattern);
        add_variant(plan, &all, "pattern", pattern);
    }
}

static bool count_votes(const Vote *vote, const Buffer *ballots, size_t start, size_t end) {
    for (size_t item = start; item < end; item++)
        if ((buffer_get(ballots, item) != 0) != vote->is_all)
            return !vote->is_all;
    return vote->is_all;
}

static void make_votes(Case *test, CaseContext *context, const char *kernel, Range range,
                       unsigned last_pattern) {
    const Vote *vote = context->variant->data;
    uint64_t items = range.global[0], local = range.local[0], groups = howmany(items, local);
    Buffer *ballots = case_input(test, "ballot", TYPE_INT, items),
           *out = case_output(test, "vote", TYPE_INT, items);
    case_launch(test, kernel, range, ARG_BUFFER(out), ARG_BUFFER(ballots));
    Comparison *expected = case_expect(test, out);
    expected->operands[0] = ballots;
    expected->block = local;
    uint64_t *without_last =
        case_predict_all(test, expected, "last_voter_ignored", "the group's last item was not counted");
    uint64_t *without_first =
        case_predict_all(test, expected, "first_voter_ignored", "the group's first item was not counted");
    uint64_t *not_any =
        case_predict_all(test, expected, "not_any", "the vote was computed as 'no item is true'");
    uint64_t *whole_warps = case_predict_all(test, expected, "absent_voters",
                                             "the unused lanes of a 32-wide warp were counted as false");

    for (uint64_t group = 0; group < groups; group++) {
        uint64_t pattern = (last_pattern + groups - 1 - group) % PATTERN_COUNT;
        uint64_t start = group * local, end = MIN(start + local, items);
        const uint64_t odd_voters[ODD_VOTER_COUNT] = {items, start, end - 1,
                                                      context_between(context, start, end - 1)};
        for (uint64_t item = start; item < end; item++)
            buffer_set(ballots, item, (pattern % 2) != (item == odd_voters[pattern / 2]));
        bool right = count_votes(vote, ballots, start, end), none = !count_votes(&any, ballots, start, end);
        bool all_but_last = count_votes(vote, ballots, start, end - 1);
        bool all_but_first = count_votes(vote, ballots, start + 1, end);
        for (uint64_t item = start; item < end; item++) {
            expect_value(expected, item, right);
            without_last[item] = all_but_last;
            without_first[item] = all_but_first;
            not_any[item] = none;
            whole_warps[item] = right && !(vote->is_all && (end - start) % 32);
        }
    }
}

static Range whole_groups(const CaseContext *context) {
    uint64_t local = context_group_size(context, context->variant->number);
    return range_1d(round_up(context_group_count(context) + PATTERN_COUNT, PATTERN_COUNT) * local, local);
}

static void make_built_in(Case *test, CaseContext *context) {
    make_votes(test, context, "built_in_vote", whole_groups(context), 0);
}

static void make_local(Case *test, CaseContext *context) {
    make_votes(test, context, "local_vote", whole_groups(context), 0);
}

static void make_partial(Case *test, CaseContext *context) {
    uint64_t local = context_group_size(context, 64);
    make_votes(test, context, "built_in_vote", range_1d(3 * local + howmany(local, 3), local),
               context->variant->number);
}

#define ON_GROUPS                                                                                            \
    " on groups that are all false, all true, and of one mind but for their first, their last or a random "  \
    "item."

const Check collective_local_vote = {
    .name = "collective.local_vote",
    .description =
        "Votes through local memory and barriers, as OpenCL 1.2 must make them, are right" ON_GROUPS,
    .source = "collective/local_vote.cl",
    .plan = plan_both,
    .make = make_local,
};

const Check collective_any = {
    .name = "collective.any",
    .description = "work_group_any is right" ON_GROUPS,
    .source = "collective/vote.cl",
    .needs = FEATURE_GROUP_COLLECTIVES,
    .newest_language = true,
    .plan = plan_any,
    .make = make_built_in,
};

const Check collective_all = {
    .name = "collective.all",
    .description = "work_group_all is right" ON_GROUPS,
    .source = "collective/vote.cl",
    .needs = FEATURE_GROUP_COLLECTIVES,
    .newest_language = true,
    .plan = plan_all,
    .make = make_built_in,
};

const Check collective_partial_group = {
    .name = "collective.partial_group",
    .description =
        "work_group_any and work_group_all count just the items that exist in a partial last group.",
    .source = "collective/vote.cl",
    .needs = FEATURE_GROUP_COLLECTIVES | FEATURE_NON_UNIFORM_GROUPS,
    .newest_language = true,
    .plan = plan_partial,
    .make = make_partial,
};

const Check collective_unadvertised_any = {
    .name = "collective.unadvertised_any",
    .description =
        "NVIDIA's driver builds work_group_any without advertising it. Where it does, it is right" ON_GROUPS,
    .source = "collective/vote.cl",
    .newest_language = true,
    .build_may_fail = true,
    .unsupported = unless_unadvertised,
    .plan = plan_any,
    .make = make_built_in,
};

const Check collective_unadvertised_all = {
    .name = "collective.unadvertised_all",
    .description =
        "NVIDIA's driver builds work_group_all without advertising it. Where it does, it is right" ON_GROUPS,
    .source = "collective/vote.cl",
    .newest_language = true,
    .build_may_fail = true,
    .unsupported = unless_unadvertised,
    .plan = plan_all,
    .make = make_built_in,
};
