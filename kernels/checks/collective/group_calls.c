#include "kernels/checks/collective/group_calls.h"

#include <math.h>
#include <string.h>

typedef enum { FOLD_ADD, FOLD_MIN, FOLD_MAX } Fold;

static uint64_t identity_of(Fold fold, Type type) {
    if (fold == FOLD_ADD)
        return 0;
    if (type_is_float(type))
        return type_from_double(type, fold == FOLD_MIN ? INFINITY : -INFINITY);
    return fold == FOLD_MIN ? type_highest(type) : type_lowest(type);
}

static uint64_t combine(Fold fold, Type type, uint64_t a, uint64_t b) {
    if (fold != FOLD_ADD)
        return (type_rank(type, a) < type_rank(type, b)) == (fold == FOLD_MIN) ? a : b;
    if (type_is_float(type))
        return type_from_double(type, type_to_double(type, a) + type_to_double(type, b));
    return (a + b) & type_mask(type);
}

static uint64_t fold_first(Fold fold, const Group *group, size_t count) {
    uint64_t total = identity_of(fold, group->type);
    for (size_t me = 0; me < count; me++)
        total = combine(fold, group->type, total, group->values[me]);
    return total;
}

static void give_all(const Group *group, uint64_t *results, uint64_t value) {
    for (size_t me = 0; me < group->size; me++)
        results[me] = value;
}

static void reduce(const GroupCall *call, const Group *group, uint64_t *results) {
    give_all(group, results, fold_first(call->detail, group, group->size));
}

static void scan_exclusive(const GroupCall *call, const Group *group, uint64_t *results) {
    results[0] = identity_of(call->detail, group->type);
    for (size_t me = 1; me < group->size; me++)
        results[me] = combine(call->detail, group->type, results[me - 1], group->values[me - 1]);
}

static void scan_inclusive(const GroupCall *call, const Group *group, uint64_t *results) {
    results[0] = group->values[0];
    for (size_t me = 1; me < group->size; me++)
        results[me] = combine(call->detail, group->type, results[me - 1], group->values[me]);
}

static void vote(const GroupCall *call, const Group *group, uint64_t *results) {
    size_t in_favour = 0;
    for (size_t me = 0; me < group->size; me++)
        in_favour += group->values[me] != 0;
    give_all(group, results, call->detail ? in_favour == group->size : in_favour > 0);
}

/* Follows chain() in group_calls.cl. */
static void chain(const GroupCall *call, const Group *group, uint64_t *results) {
    Group now = *group;
    now.values = memcpy(results, group->values, group->size * sizeof *results);
    for (int trip = 0; trip < call->detail; trip++) {
        uint64_t highest = fold_first(FOLD_MAX, &now, group->size), sum = 0;
        for (size_t me = 0; me < group->size; me++)
            results[me] = ((sum += results[me]) ^ highest) & type_mask(group->type);
        uint64_t sent = results[group->chosen];
        for (size_t me = 0; me < group->size; me++)
            results[me] = (3 * results[me] + sent) & type_mask(group->type);
    }
}

typedef enum { FROM_CHOSEN, FROM_FIRST, FROM_ROTATED, FROM_PARTNER, FROM_BELOW, FROM_ABOVE } Sender;

static void move(const GroupCall *call, const Group *group, uint64_t *results) {
    for (size_t me = 0, chosen = group->chosen; me < group->size; me++) {
        const size_t senders[] = {[FROM_CHOSEN] = chosen,
                                  [FROM_FIRST] = 0,
                                  [FROM_ROTATED] = (group->size - 1 - me + chosen) % group->size,
                                  [FROM_PARTNER] = me ^ chosen,
                                  [FROM_BELOW] = me - chosen,
                                  [FROM_ABOVE] = me + chosen};
        size_t sender = senders[call->detail];
        results[me] = sender < group->size ? group->values[sender] : 0;
    }
}

typedef enum {
    COUNT_ALL,
    COUNT_INCLUSIVE,
    COUNT_EXCLUSIVE,
    LOWEST,
    HIGHEST,
    OWN_BIT,
    CHOSEN_BIT,
    WORD
} BallotReading;

static uint64_t read_ballot(BallotReading reading, const Group *group, size_t me) {
    uint64_t count = 0, before = 0, lowest = 0, highest = 0, word = 0;
    for (size_t voter = 0; voter < group->size; voter++) {
        if (!group->values[voter])
            continue;
        lowest = count++ ? lowest : voter;
        highest = voter;
        before += voter < me;
        word |= (uint64_t)(voter / 32 == me / 32) << voter % 32;
    }
    const uint64_t readings[] = {[COUNT_ALL] = count,
                                 [COUNT_INCLUSIVE] = before + (group->values[me] != 0),
                                 [COUNT_EXCLUSIVE] = before,
                                 [LOWEST] = lowest,
                                 [HIGHEST] = highest,
                                 [OWN_BIT] = group->values[me] != 0,
                                 [CHOSEN_BIT] = group->values[group->chosen] != 0,
                                 [WORD] = word};
    return readings[reading];
}

static void ballot(const GroupCall *call, const Group *group, uint64_t *results) {
    for (size_t me = 0; me < group->size; me++)
        results[me] = read_ballot(call->detail, group, me);
}

#define CALLS(...) (const GroupCall[]){__VA_ARGS__}, COUNT_OF(((const GroupCall[]){__VA_ARGS__}))

const GroupCallSet group_reductions = {CALLS({"group_reduce_add(x)", reduce, FOLD_ADD},
                                             {"group_reduce_min(x)", reduce, FOLD_MIN},
                                             {"group_reduce_max(x)", reduce, FOLD_MAX}),
                                       false};

const GroupCallSet group_scans = {CALLS({"group_scan_inclusive_add(x)", scan_inclusive, FOLD_ADD},
                                        {"group_scan_inclusive_min(x)", scan_inclusive, FOLD_MIN},
                                        {"group_scan_inclusive_max(x)", scan_inclusive, FOLD_MAX},
                                        {"group_scan_exclusive_add(x)", scan_exclusive, FOLD_ADD},
                                        {"group_scan_exclusive_min(x)", scan_exclusive, FOLD_MIN},
                                        {"group_scan_exclusive_max(x)", scan_exclusive, FOLD_MAX}),
                                  false};

const GroupCallSet group_votes = {
    CALLS({"group_any(x) != 0", vote, false}, {"group_all(x) != 0", vote, true}), true};

const GroupCallSet group_chains = {CALLS({"chain(x, chosen, trips)", chain, CHAIN_TRIPS}), false};

const GroupCallSet group_broadcasts[3] = {
    {CALLS({"group_broadcast(x, chosen)", move, FROM_CHOSEN}), false},
    {CALLS({"work_group_broadcast(x, chosen_x, chosen_y)", move, FROM_CHOSEN}), false},
    {CALLS({"work_group_broadcast(x, chosen_x, chosen_y, chosen_z)", move, FROM_CHOSEN}), false},
};

/* What comes from outside the sub-group is undefined, and is replaced with 0. */
const GroupCallSet group_shuffles = {
    CALLS({"sub_group_shuffle(x, (size - 1 - me + chosen) % size)", move, FROM_ROTATED},
          {"only_if((me ^ chosen) < size, sub_group_shuffle_xor(x, chosen))", move, FROM_PARTNER}),
    false};

const GroupCallSet group_relative_shuffles = {
    CALLS({"only_if(me >= chosen, sub_group_shuffle_up(x, chosen))", move, FROM_BELOW},
          {"only_if(me + chosen < size, sub_group_shuffle_down(x, chosen))", move, FROM_ABOVE}),
    false};

const GroupCallSet group_ballots = {CALLS({"word_of(sub_group_ballot(x), me / 32)", ballot, WORD}), true};

const GroupCallSet group_ballot_readings = {
    CALLS({"sub_group_ballot_bit_count(sub_group_ballot(x))", ballot, COUNT_ALL},
          {"sub_group_ballot_inclusive_scan(sub_group_ballot(x))", ballot, COUNT_INCLUSIVE},
          {"sub_group_ballot_exclusive_scan(sub_group_ballot(x))", ballot, COUNT_EXCLUSIVE},
          {"only_if(any(sub_group_ballot(x) != 0), sub_group_ballot_find_lsb(sub_group_ballot(x)))", ballot,
           LOWEST},
          {"only_if(any(sub_group_ballot(x) != 0), sub_group_ballot_find_msb(sub_group_ballot(x)))", ballot,
           HIGHEST},
          {"sub_group_inverse_ballot(sub_group_ballot(x)) != 0", ballot, OWN_BIT},
          {"sub_group_ballot_bit_extract(sub_group_ballot(x), chosen) != 0", ballot, CHOSEN_BIT},
          {"sub_group_broadcast_first(x)", move, FROM_FIRST},
          {"sub_group_non_uniform_broadcast(x, chosen)", move, FROM_CHOSEN}),
    true};
