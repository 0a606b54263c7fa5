#include "kernels/checks/collective/group_case.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* After each member has been the odd voter, one group is unanimous and one votes at random. */
enum { EXTRA_VOTES = 2 };

/* Values of one sign reveal a zero that was wrongly included, as from an idle lane. */
typedef enum { MIXED, POSITIVE, NEGATIVE, SIGNS_COUNT } Signs;

/* How many groups it takes until each member has decided the result once. */
static size_t group_turns(const GroupCallSet *call_set, size_t group_size) {
    return call_set->is_vote ? 2 * (group_size + EXTRA_VOTES) : MAX(group_size, SIGNS_COUNT);
}

static void draw_votes(const Group *group, size_t turn, Random *random, uint64_t *values) {
    size_t odd_voter = turn / 2 % (group->size + EXTRA_VOTES);
    for (size_t me = 0; me < group->size; me++) {
        bool in_favour = odd_voter > group->size ? random_next(random) % 2 : turn % 2 != (me == odd_voter);
        /* Any bit means true, and two members need have none in common. */
        values[me] = (uint64_t)in_favour << random_between(random, 0, 31);
    }
}

/* Up to this magnitude, sums neither overflow nor round. */
static uint64_t exact_limit(Type type) {
    if (!type_is_float(type))
        return type_highest(type);
    return UINT64_C(1) << (type == TYPE_HALF ? 11 : type == TYPE_FLOAT ? 24 : 53);
}

static uint64_t bits_of(Type type, int64_t number) {
    return type_is_float(type) ? type_from_double(type, (double)number) : (uint64_t)number & type_mask(type);
}

/* The order of a sum is the driver's choice, so the magnitudes together stay within the limit. */
static void draw_signed(const Group *group, Signs signs, size_t highest, size_t lowest, Random *random,
                        uint64_t *values) {
    uint64_t limit = exact_limit(group->type), usual = MAX(limit / 2 / MAX(group->size, 4), 2);
    for (size_t me = 0; me < group->size; me++) {
        bool negative =
            signs == MIXED ? me == lowest || (me != highest && random_next(random) % 2) : signs == NEGATIVE;
        uint64_t magnitude = random_between(random, 2, usual);
        if (me == (negative ? lowest : highest))
            magnitude = random_between(random, usual + 1, limit / 4);
        else if (me == lowest || me == highest)
            magnitude = 1;
        values[me] = bits_of(group->type, negative ? -(int64_t)magnitude : (int64_t)magnitude);
    }
}

/* Sums may wrap, and half of the values would be negative to a signed comparison. */
static void draw_unsigned(const Group *group, size_t highest, size_t lowest, Random *random,
                          uint64_t *values) {
    uint64_t top = type_highest(group->type), margin = top / 16;
    for (size_t me = 0; me < group->size; me++)
        values[me] = random_between(random, margin, top - margin);
    values[lowest] = random_between(random, 1, margin - 1);
    values[highest] = top - random_between(random, 1, margin - 1);
}

/* Fills `values` so that one member decides the result, and returns that member. */
static size_t group_draw(const GroupCallSet *call_set, const Group *group, size_t turn, Random *random,
                         uint64_t *values) {
    size_t member = turn % group->size, opposite = (member + group->size / 2) % group->size;
    if (call_set->is_vote)
        draw_votes(group, turn, random, values);
    else if (type_is_float(group->type) || type_is_signed(group->type))
        draw_signed(group, turn % SIGNS_COUNT, member, opposite, random, values);
    else
        draw_unsigned(group, member, opposite, random, values);
    return member;
}

enum { WARP = 32 };

typedef enum {
    ABSENT_LANES = 1,
    FINITE_IDENTITY = 2,
    NEGATIVE_IS_FALSE = 4,
    LOWEST_BIT_ONLY = 8
} GroupMistake;

/* The first model that fits gives the signature, so one that combines mistakes comes after those
 * with fewer. */
static const struct {
    const char *name, *meaning;
    unsigned mistakes;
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

static uint64_t mistaken_vote(const Group *group, bool is_all, unsigned mistakes) {
    uint64_t common_bits = 1;
    size_t in_favour = 0;
    for (size_t me = 0; me < group->size; me++) {
        int64_t vote = type_extend(group->type, group->values[me]);
        in_favour += mistakes & NEGATIVE_IS_FALSE ? vote > 0 : vote != 0;
        common_bits &= group->values[me];
    }
    if (!is_all)
        return in_favour > 0;
    if (mistakes & LOWEST_BIT_ONLY)
        return common_bits != 0;
    return in_favour == group->size && !(mistakes & ABSENT_LANES && group->size % WARP);
}

static uint64_t extreme(Type type, bool is_min, uint64_t a, uint64_t b) {
    return (type_rank(type, a) < type_rank(type, b)) == is_min ? a : b;
}

/* Both mistakes include a value that no item gave in a minimum or a maximum. */
static uint64_t mistaken_fold(const Group *group, const char *text, uint64_t right, unsigned mistakes) {
    Type type = group->type;
    bool is_min = strstr(text, "_min");
    if ((!is_min && !strstr(text, "_max")) || strstr(text, "inclusive"))
        return right;
    if (mistakes & ABSENT_LANES && group->size % WARP && strstr(text, "reduce"))
        right = extreme(type, is_min, right, 0);
    if (type == TYPE_FLOAT)
        return extreme(type, is_min, right, type_from_double(type, is_min ? FLT_MAX : FLT_MIN));
    if (type == TYPE_DOUBLE)
        return extreme(type, is_min, right, type_from_double(type, is_min ? DBL_MAX : DBL_MIN));
    return right;
}

static void predict(uint64_t *predicted, unsigned mistakes, const GroupCallSet *call_set,
                    const Comparison *expected, const Buffer *in, size_t group_size) {
    uint64_t *values = xcalloc(group_size, sizeof *values);
    Group group = {in->type, group_size, values, 0};
    for (size_t first = 0; first < in->count; first += group_size) {
        for (size_t me = 0; me < group_size; me++)
            values[me] = buffer_get(in, first + me);
        for (size_t field = 0; field < call_set->count; field++) {
            const GroupCall *call = &call_set->calls[field];
            uint64_t vote = call_set->is_vote && mistaken_vote(&group, call->detail, mistakes);
            for (size_t at = field * in->count + first, end = at + group_size; at < end; at++)
                predicted[at] =
                    call_set->is_vote
                        ? vote
                        : mistaken_fold(&group, call->code, data_element(&expected->expected, in->type, at),
                                        mistakes);
        }
    }
    free(values);
}

/* Adds the ways in which drivers are known to get work-group functions wrong. */
static void group_models_add(Case *test, const GroupCallSet *call_set, const Comparison *expected,
                             const Buffer *in, size_t group_size) {
    if (call_set != &group_votes && call_set != &group_reductions && call_set != &group_scans)
        return;
    for (size_t i = 0; i < COUNT_OF(models); i++)
        if (models[i].of_votes == call_set->is_vote)
            predict(case_predict_all(test, expected, models[i].name, models[i].meaning), models[i].mistakes,
                    call_set, expected, in, group_size);
}

const Type group_types[GROUP_TYPE_COUNT] = {TYPE_INT,  TYPE_FLOAT,  TYPE_ULONG, TYPE_UINT,
                                            TYPE_LONG, TYPE_DOUBLE, TYPE_HALF};

/* A ballot has no room for more. */
enum { WIDEST_BALLOT = 128 };

/* The caller frees it. */
static char *spell_out(const GroupCall *call, GroupKind kind) {
    static const char mark[] = "group_";
    if (strncmp(call->code, mark, strlen(mark)) != 0)
        return xstrdup(call->code);
    return xasprintf("%s_group_%s", kind == SUB_GROUPS ? "sub" : "work", call->code + strlen(mark));
}

Variant *group_plan(Plan *plan, const GroupTest *setup, Type type, GroupShape shape) {
    Text list = {0};
    for (size_t i = 0; i < setup->call_set->count; i++) {
        char *text = spell_out(&setup->call_set->calls[i], setup->kind);
        text_printf(&list, " \\\n    STORE(%zu, %s)", i, text);
        free(text);
    }
    Variant *variant = plan_variant(plan, "%s-%s", type_name(type), group_shape_name(shape));
    variant_define(variant, "T %s", type_name(type));
    variant_define(variant, "SUB_GROUPS %d", setup->kind == SUB_GROUPS);
    variant_define(variant, "GUARDED %d", setup->guarded);
    variant_define(variant, "CHAINED %d", setup->call_set == &group_chains);
    variant_define(variant, "CALLS%s", list.bytes);
    free(list.bytes);
    variant->type = type;
    variant->needs = type == TYPE_DOUBLE ? FEATURE_FP64 : type == TYPE_HALF ? FEATURE_FP16 : 0;
    variant->data = setup;
    variant->number = shape;
    return variant;
}

typedef struct {
    Buffer *out, *width, *in, *choices;
} GroupBuffers;

static GroupBuffers add_launch(Case *test, const CaseContext *context, Range range) {
    const GroupTest *setup = context->variant->data;
    Type type = context->variant->type;
    size_t items = range_items(&range);
    GroupBuffers launch;
    launch.out = case_output(test, "out", type, setup->call_set->count * items);
    launch.width = case_output(test, "size of the largest team", TYPE_UINT, 1);
    launch.in = case_input(test, "x", type, items);
    launch.choices = case_input(test, "chosen", TYPE_UINT, items);
    case_launch(test, "call_team", range, ARG_BUFFER(launch.out), ARG_BUFFER(launch.width),
                ARG_BUFFER(launch.in), ARG_BUFFER(launch.choices), ARG_UINT(items), ARG_UINT(CHAIN_TRIPS));
    return launch;
}

/* The driver chooses it for each kernel and local size. 0 if the calibration case failed. */
static size_t learn_sub_group_size(const Case *test, CaseContext *context) {
    Case *calibration = calibration_new(test);
    GroupBuffers launch =
        add_launch(calibration, context, group_shape_range(context, context->variant->number, 1));
    return sub_group_size_from(context, calibration, launch.width);
}

static Comparison *expect_calls(Case *test, const GroupTest *setup, const GroupBuffers *launch) {
    const GroupCallSet *call_set = setup->call_set;
    const char **fields = case_alloc(test, call_set->count, sizeof(const char *));
    for (size_t i = 0; i < call_set->count; i++) {
        char *text = spell_out(&call_set->calls[i], setup->kind);
        fields[i] = case_text(test, "%s", text);
        free(text);
    }
    Comparison *expected = case_expect(test, launch->out);
    expect_fields(expected, fields, call_set->count);
    expected->operands[0] = launch->in;
    return expected;
}

static void enter_group(const Group *group, size_t first, const GroupCallSet *call_set,
                        const GroupBuffers *launch, Comparison *expected) {
    uint64_t *results = xcalloc(group->size, sizeof *results);
    for (size_t me = 0; me < group->size; me++) {
        buffer_set(launch->in, first + me, group->values[me]);
        buffer_set(launch->choices, first + me, group->chosen);
    }
    for (size_t field = 0; field < call_set->count; field++) {
        const GroupCall *call = &call_set->calls[field];
        call->apply(call, group, results);
        for (size_t me = 0; me < group->size; me++)
            expect_value(expected, field * launch->in->count + first + me, results[me]);
    }
    free(results);
}

void group_make(Case *test, CaseContext *context) {
    const GroupTest *setup = context->variant->data;
    const GroupCallSet *call_set = setup->call_set;
    Range one_group = group_shape_range(context, context->variant->number, 1);
    size_t group_size = range_items(&one_group);
    size_t width = setup->kind == SUB_GROUPS ? learn_sub_group_size(test, context) : group_size;
    if (!width)
        return;
    if (width > WIDEST_BALLOT && (call_set == &group_ballots || call_set == &group_ballot_readings)) {
        case_skip(test, "sub-groups of %zu items are too large for a ballot", width);
        return;
    }

    size_t groups = group_turns(call_set, MIN(width, group_size));
    if (!setup->fixed)
        groups = MAX(groups, context_group_count(context));
    GroupBuffers launch =
        add_launch(test, context, group_shape_range(context, context->variant->number, groups));
    expect_value(case_expect(test, launch.width), 0, width);
    Comparison *expected = expect_calls(test, setup, &launch);
    expected->block = group_size;
    expected->list_macro = "CALLS";

    Random random = {setup->fixed ? 0 : context_random(context)};
    uint64_t *values = case_alloc(test, group_size, sizeof *values);
    for (size_t number = 0; number < groups; number++)
        for (size_t start = 0; start < group_size; start += width) {
            Group group = {context->variant->type, MIN(width, group_size - start), values, 0};
            group.chosen = group_draw(call_set, &group, number + start / width, &random, values);
            enter_group(&group, number * group_size + start, call_set, &launch, expected);
        }
    if (setup->kind == WORK_GROUPS)
        group_models_add(test, call_set, expected, launch.in, group_size);
}
