#include "kernels/collective/team_models.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { WARP = 32 };

typedef enum { ABSENT_LANES = 1, FINITE_IDENTITY = 2, NEGATIVE_IS_FALSE = 4, LOWEST_BIT_ONLY = 8 } Slip;

/* A model with more slips comes later, so that the signature names the one that was needed last. */
static const struct {
    const char *name, *meaning;
    unsigned slips;
    bool of_votes;
} models[] = {
    {"negative_is_false", "a negative vote was counted as false", NEGATIVE_IS_FALSE, true},
    {"absent_voters", "the unused lanes of a 32-wide warp were counted as false",
     NEGATIVE_IS_FALSE | ABSENT_LANES, true},
    {"lowest_bit_only", "work_group_all looked at only the lowest bit of each vote", LOWEST_BIT_ONLY, true},
    {"finite_identity", "a minimum started from FLT_MAX or a maximum from FLT_MIN, and not from an infinity",
     FINITE_IDENTITY, false},
    {"absent_lanes", "the unused lanes of a 32-wide warp were counted as 0", FINITE_IDENTITY | ABSENT_LANES,
     false},
};

static uint64_t slipped_vote(const Team *team, bool is_all, unsigned slips) {
    uint64_t common_bits = 1;
    size_t in_favour = 0;
    for (size_t me = 0; me < team->size; me++) {
        int64_t vote = type_extend(team->type, team->values[me]);
        in_favour += slips & NEGATIVE_IS_FALSE ? vote > 0 : vote != 0;
        common_bits &= team->values[me];
    }
    if (!is_all)
        return in_favour > 0;
    if (slips & LOWEST_BIT_ONLY)
        return common_bits != 0;
    return in_favour == team->size && !(slips & ABSENT_LANES && team->size % WARP);
}

static uint64_t extreme(Type type, bool is_min, uint64_t a, uint64_t b) {
    return (type_rank(type, a) < type_rank(type, b)) == is_min ? a : b;
}

/* Both slips let a value that no item gave take part in a minimum or a maximum. */
static uint64_t slipped_fold(const Team *team, const char *call, uint64_t right, unsigned slips) {
    Type type = team->type;
    bool is_min = strstr(call, "_min");
    if ((!is_min && !strstr(call, "_max")) || strstr(call, "inclusive"))
        return right;
    if (slips & ABSENT_LANES && team->size % WARP && strstr(call, "reduce"))
        right = extreme(type, is_min, right, 0);
    if (type == TYPE_FLOAT)
        return extreme(type, is_min, right, type_from_double(type, is_min ? FLT_MAX : FLT_MIN));
    if (type == TYPE_DOUBLE)
        return extreme(type, is_min, right, type_from_double(type, is_min ? DBL_MAX : DBL_MIN));
    return right;
}

static void predict(uint64_t *predicted, unsigned slips, const Repertoire *repertoire,
                    const Comparison *expected, const Buffer *in, size_t group_size) {
    uint64_t *values = xcalloc(group_size, sizeof *values);
    Team team = {in->type, group_size, values, 0};
    for (size_t first = 0; first < in->count; first += group_size) {
        for (size_t me = 0; me < group_size; me++)
            values[me] = buffer_get(in, first + me);
        for (size_t field = 0; field < repertoire->count; field++) {
            const Operation *operation = &repertoire->operations[field];
            uint64_t vote = repertoire->is_vote && slipped_vote(&team, operation->detail, slips);
            for (size_t at = field * in->count + first, end = at + group_size; at < end; at++)
                predicted[at] = repertoire->is_vote
                                    ? vote
                                    : slipped_fold(&team, operation->call,
                                                   data_element(&expected->expected, in->type, at), slips);
        }
    }
    free(values);
}

void team_models_add(Case *test, const Repertoire *repertoire, const Comparison *expected, const Buffer *in,
                     size_t group_size) {
    if (repertoire != &team_votes && repertoire != &team_reductions && repertoire != &team_scans)
        return;
    for (size_t i = 0; i < COUNT_OF(models); i++)
        if (models[i].of_votes == repertoire->is_vote)
            predict(case_predict_all(test, expected, models[i].name, models[i].meaning), models[i].slips,
                    repertoire, expected, in, group_size);
}
