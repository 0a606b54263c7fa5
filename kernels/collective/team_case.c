#include "kernels/collective/team_case.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/collective/team_inputs.h"
#include "kernels/collective/team_models.h"

const Type team_types[TEAM_TYPE_COUNT] = {TYPE_INT,  TYPE_FLOAT,  TYPE_ULONG, TYPE_UINT,
                                          TYPE_LONG, TYPE_DOUBLE, TYPE_HALF};

/* A ballot has no room for more. */
enum { WIDEST_BALLOT = 128 };

/* The caller frees it. */
static char *spell_out(const Operation *operation, TeamKind kind) {
    static const char mark[] = "team_";
    if (strncmp(operation->call, mark, strlen(mark)) != 0)
        return xstrdup(operation->call);
    return xasprintf("%s_group_%s", kind == SUB_GROUPS ? "sub" : "work", operation->call + strlen(mark));
}

Variant *team_plan(Plan *plan, const Drill *drill, Type type, GroupShape shape) {
    Text calls = {0};
    for (size_t i = 0; i < drill->repertoire->count; i++) {
        char *call = spell_out(&drill->repertoire->operations[i], drill->kind);
        text_printf(&calls, " \\\n    STORE(%zu, %s)", i, call);
        free(call);
    }
    Variant *variant = plan_variant(plan, "%s-%s", type_name(type), group_shape_name(shape));
    variant_define(variant, "T %s", type_name(type));
    variant_define(variant, "SUB_GROUPS %d", drill->kind == SUB_GROUPS);
    variant_define(variant, "GUARDED %d", drill->guarded);
    variant_define(variant, "CHAINED %d", drill->repertoire == &team_chains);
    variant_define(variant, "CALLS%s", calls.bytes);
    free(calls.bytes);
    variant->type = type;
    variant->needs = type == TYPE_DOUBLE ? FEATURE_FP64 : type == TYPE_HALF ? FEATURE_FP16 : 0;
    variant->data = drill;
    variant->number = shape;
    return variant;
}

typedef struct {
    Buffer *out, *width, *in, *choices;
} Launch;

static Launch add_launch(Case *test, const Maker *maker, Range range) {
    const Drill *drill = maker->variant->data;
    Type type = maker->variant->type;
    size_t items = range_items(&range);
    Launch launch;
    launch.out = case_output(test, "out", type, drill->repertoire->count * items);
    launch.width = case_output(test, "size of the largest team", TYPE_UINT, 1);
    launch.in = case_input(test, "x", type, items);
    launch.choices = case_input(test, "chosen", TYPE_UINT, items);
    case_launch(test, "call_team", range, ARG_BUFFER(launch.out), ARG_BUFFER(launch.width),
                ARG_BUFFER(launch.in), ARG_BUFFER(launch.choices), ARG_UINT(items), ARG_UINT(CHAIN_TRIPS));
    return launch;
}

/* The driver chooses it for each kernel and local size. 0 if the pilot failed. */
static size_t learn_sub_group_size(const Case *test, Maker *maker) {
    Case *pilot = maker_pilot(test);
    Launch launch = add_launch(pilot, maker, group_shape_range(maker, maker->variant->number, 1));
    return sub_group_size_from(maker, pilot, launch.width);
}

static Comparison *expect_calls(Case *test, const Drill *drill, const Launch *launch) {
    const Repertoire *repertoire = drill->repertoire;
    const char **fields = case_alloc(test, repertoire->count, sizeof(const char *));
    for (size_t i = 0; i < repertoire->count; i++) {
        char *call = spell_out(&repertoire->operations[i], drill->kind);
        fields[i] = case_text(test, "%s", call);
        free(call);
    }
    Comparison *expected = case_expect(test, launch->out);
    expect_fields(expected, fields, repertoire->count);
    expected->operands[0] = launch->in;
    return expected;
}

static void enter_team(const Team *team, size_t first, const Repertoire *repertoire, const Launch *launch,
                       Comparison *expected) {
    uint64_t *results = xcalloc(team->size, sizeof *results);
    for (size_t me = 0; me < team->size; me++) {
        buffer_set(launch->in, first + me, team->values[me]);
        buffer_set(launch->choices, first + me, team->chosen);
    }
    for (size_t field = 0; field < repertoire->count; field++) {
        const Operation *operation = &repertoire->operations[field];
        operation->apply(operation, team, results);
        for (size_t me = 0; me < team->size; me++)
            expect_value(expected, field * launch->in->count + first + me, results[me]);
    }
    free(results);
}

void team_make(Case *test, Maker *maker) {
    const Drill *drill = maker->variant->data;
    const Repertoire *repertoire = drill->repertoire;
    Range one_group = group_shape_range(maker, maker->variant->number, 1);
    size_t group_size = range_items(&one_group);
    size_t width = drill->kind == SUB_GROUPS ? learn_sub_group_size(test, maker) : group_size;
    if (!width)
        return;
    if (width > WIDEST_BALLOT && (repertoire == &team_ballots || repertoire == &team_ballot_readings)) {
        case_skip(test, "sub-groups of %zu items are too large for a ballot", width);
        return;
    }

    size_t groups = team_turns(repertoire, MIN(width, group_size));
    if (!drill->fixed)
        groups = MAX(groups, maker_group_count(maker));
    Launch launch = add_launch(test, maker, group_shape_range(maker, maker->variant->number, groups));
    expect_value(case_expect(test, launch.width), 0, width);
    Comparison *expected = expect_calls(test, drill, &launch);
    expected->block = group_size;
    expected->list_macro = "CALLS";

    Random random = {drill->fixed ? 0 : maker_random(maker)};
    uint64_t *values = case_alloc(test, group_size, sizeof *values);
    for (size_t group = 0; group < groups; group++)
        for (size_t start = 0; start < group_size; start += width) {
            Team team = {maker->variant->type, MIN(width, group_size - start), values, 0};
            team.chosen = team_draw(repertoire, &team, group + start / width, &random, values);
            enter_team(&team, group * group_size + start, repertoire, &launch, expected);
        }
    if (drill->kind == WORK_GROUPS)
        team_models_add(test, repertoire, expected, launch.in, group_size);
}
