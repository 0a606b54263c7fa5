#include "kernels/collective/team.h"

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

static uint64_t fold_first(Fold fold, const Team *team, size_t count) {
    uint64_t total = identity_of(fold, team->type);
    for (size_t me = 0; me < count; me++)
        total = combine(fold, team->type, total, team->values[me]);
    return total;
}

static void give_all(const Team *team, uint64_t *results, uint64_t value) {
    for (size_t me = 0; me < team->size; me++)
        results[me] = value;
}

static void reduce(const Operation *operation, const Team *team, uint64_t *results) {
    give_all(team, results, fold_first(operation->detail, team, team->size));
}

static void scan_exclusive(const Operation *operation, const Team *team, uint64_t *results) {
    results[0] = identity_of(operation->detail, team->type);
    for (size_t me = 1; me < team->size; me++)
        results[me] = combine(operation->detail, team->type, results[me - 1], team->values[me - 1]);
}

static void scan_inclusive(const Operation *operation, const Team *team, uint64_t *results) {
    results[0] = team->values[0];
    for (size_t me = 1; me < team->size; me++)
        results[me] = combine(operation->detail, team->type, results[me - 1], team->values[me]);
}

static void vote(const Operation *operation, const Team *team, uint64_t *results) {
    size_t in_favour = 0;
    for (size_t me = 0; me < team->size; me++)
        in_favour += team->values[me] != 0;
    give_all(team, results, operation->detail ? in_favour == team->size : in_favour > 0);
}

/* Follows chain() in team.cl. */
static void chain(const Operation *operation, const Team *team, uint64_t *results) {
    Team now = *team;
    now.values = memcpy(results, team->values, team->size * sizeof *results);
    for (int trip = 0; trip < operation->detail; trip++) {
        uint64_t highest = fold_first(FOLD_MAX, &now, team->size), sum = 0;
        for (size_t me = 0; me < team->size; me++)
            results[me] = ((sum += results[me]) ^ highest) & type_mask(team->type);
        uint64_t sent = results[team->chosen];
        for (size_t me = 0; me < team->size; me++)
            results[me] = (3 * results[me] + sent) & type_mask(team->type);
    }
}

typedef enum { FROM_CHOSEN, FROM_FIRST, FROM_ROTATED, FROM_PARTNER, FROM_BELOW, FROM_ABOVE } Sender;

static void move(const Operation *operation, const Team *team, uint64_t *results) {
    for (size_t me = 0, chosen = team->chosen; me < team->size; me++) {
        const size_t senders[] = {[FROM_CHOSEN] = chosen,
                                  [FROM_FIRST] = 0,
                                  [FROM_ROTATED] = (team->size - 1 - me + chosen) % team->size,
                                  [FROM_PARTNER] = me ^ chosen,
                                  [FROM_BELOW] = me - chosen,
                                  [FROM_ABOVE] = me + chosen};
        size_t sender = senders[operation->detail];
        results[me] = sender < team->size ? team->values[sender] : 0;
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
} Reading;

static uint64_t read_ballot(Reading reading, const Team *team, size_t me) {
    uint64_t count = 0, before = 0, lowest = 0, highest = 0, word = 0;
    for (size_t voter = 0; voter < team->size; voter++) {
        if (!team->values[voter])
            continue;
        lowest = count++ ? lowest : voter;
        highest = voter;
        before += voter < me;
        word |= (uint64_t)(voter / 32 == me / 32) << voter % 32;
    }
    const uint64_t readings[] = {[COUNT_ALL] = count,
                                 [COUNT_INCLUSIVE] = before + (team->values[me] != 0),
                                 [COUNT_EXCLUSIVE] = before,
                                 [LOWEST] = lowest,
                                 [HIGHEST] = highest,
                                 [OWN_BIT] = team->values[me] != 0,
                                 [CHOSEN_BIT] = team->values[team->chosen] != 0,
                                 [WORD] = word};
    return readings[reading];
}

static void ballot(const Operation *operation, const Team *team, uint64_t *results) {
    for (size_t me = 0; me < team->size; me++)
        results[me] = read_ballot(operation->detail, team, me);
}

#define OPERATIONS(...) (const Operation[]){__VA_ARGS__}, COUNT_OF(((const Operation[]){__VA_ARGS__}))

const Repertoire team_reductions = {OPERATIONS({"team_reduce_add(x)", reduce, FOLD_ADD},
                                               {"team_reduce_min(x)", reduce, FOLD_MIN},
                                               {"team_reduce_max(x)", reduce, FOLD_MAX}),
                                    false};

const Repertoire team_scans = {OPERATIONS({"team_scan_inclusive_add(x)", scan_inclusive, FOLD_ADD},
                                          {"team_scan_inclusive_min(x)", scan_inclusive, FOLD_MIN},
                                          {"team_scan_inclusive_max(x)", scan_inclusive, FOLD_MAX},
                                          {"team_scan_exclusive_add(x)", scan_exclusive, FOLD_ADD},
                                          {"team_scan_exclusive_min(x)", scan_exclusive, FOLD_MIN},
                                          {"team_scan_exclusive_max(x)", scan_exclusive, FOLD_MAX}),
                               false};

const Repertoire team_votes = {
    OPERATIONS({"team_any(x) != 0", vote, false}, {"team_all(x) != 0", vote, true}), true};

const Repertoire team_chains = {OPERATIONS({"chain(x, chosen, trips)", chain, CHAIN_TRIPS}), false};

const Repertoire team_broadcasts[3] = {
    {OPERATIONS({"team_broadcast(x, chosen)", move, FROM_CHOSEN}), false},
    {OPERATIONS({"work_group_broadcast(x, chosen_x, chosen_y)", move, FROM_CHOSEN}), false},
    {OPERATIONS({"work_group_broadcast(x, chosen_x, chosen_y, chosen_z)", move, FROM_CHOSEN}), false},
};

/* What comes from outside the sub-group is undefined, and is replaced with 0. */
const Repertoire team_shuffles = {
    OPERATIONS({"sub_group_shuffle(x, (size - 1 - me + chosen) % size)", move, FROM_ROTATED},
               {"only_if((me ^ chosen) < size, sub_group_shuffle_xor(x, chosen))", move, FROM_PARTNER}),
    false};

const Repertoire team_relative_shuffles = {
    OPERATIONS({"only_if(me >= chosen, sub_group_shuffle_up(x, chosen))", move, FROM_BELOW},
               {"only_if(me + chosen < size, sub_group_shuffle_down(x, chosen))", move, FROM_ABOVE}),
    false};

const Repertoire team_ballots = {OPERATIONS({"word_of(sub_group_ballot(x), me / 32)", ballot, WORD}), true};

const Repertoire team_ballot_readings = {
    OPERATIONS({"sub_group_ballot_bit_count(sub_group_ballot(x))", ballot, COUNT_ALL},
               {"sub_group_ballot_inclusive_scan(sub_group_ballot(x))", ballot, COUNT_INCLUSIVE},
               {"sub_group_ballot_exclusive_scan(sub_group_ballot(x))", ballot, COUNT_EXCLUSIVE},
               {"only_if(any(sub_group_ballot(x) != 0), sub_group_ballot_find_lsb(sub_group_ballot(x)))",
                ballot, LOWEST},
               {"only_if(any(sub_group_ballot(x) != 0), sub_group_ballot_find_msb(sub_group_ballot(x)))",
                ballot, HIGHEST},
               {"sub_group_inverse_ballot(sub_group_ballot(x)) != 0", ballot, OWN_BIT},
               {"sub_group_ballot_bit_extract(sub_group_ballot(x), chosen) != 0", ballot, CHOSEN_BIT},
               {"sub_group_broadcast_first(x)", move, FROM_FIRST},
               {"sub_group_non_uniform_broadcast(x, chosen)", move, FROM_CHOSEN}),
    true};
