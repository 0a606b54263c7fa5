#include "kernels/harness/check.h"

static const char *const forms[] = {"array", "helper", "work-dim", "barrier"};

/* Between them they call every work-item function that takes a dimension. */
static const struct {
    const char *name, *expression;
} coordinates[] = {
    {"groups", "get_group_id(d) * get_local_size(d) + get_local_id(d)"},
    {"global", "get_global_id(d) - get_global_offset(d)"},
    {"sizes", "get_group_id(d) * (get_global_size(d) / get_num_groups(d)) + get_local_id(d)"},
};

static void plan(Plan *plan) {
    for (size_t form = 0; form < COUNT_OF(forms); form++)
        for (size_t i = 0; i < COUNT_OF(coordinates); i++) {
            if (plan->profile == PROFILE_QUICK && (form || i))
                continue;
            Variant *variant = plan_variant(plan, "%s-%s", forms[form], coordinates[i].name);
            variant_define(variant, "FORM %zu", form);
            variant_define(variant, "COORDINATE(d) (%s)", coordinates[i].expression);
        }
}

/* One local size serves both launches, so that it is compiled once. */
static void make(Case *test, CaseContext *context) {
    uint64_t local[3] = {4, 2, 1};
    context_fit_group(context, local);
    for (unsigned dimensions = 2; dimensions <= 3; dimensions++) {
        Range range = {dimensions,
                       {2 * local[0], 3 * local[1], dimensions - 1},
                       {5, 7, dimensions == 3 ? 9 : 0},
                       {local[0], local[1], 1}};
        uint64_t items = range_items(&range);
        Buffer *out =
            case_output(test, case_text(test, "indices in %u dimensions", dimensions), TYPE_UINT, items);
        case_launch(test, "find_position", range, ARG_BUFFER(out), ARG_UINT(range.global[0]),
                    ARG_UINT(range.global[1]), ARG_UINT(items));
        case_expect_data(test, out, (Data){.kind = DATA_RAMP});
    }
}

const Check indexing_dimension_loops = {
    .name = "indexing.dimension_loops",
    .description = "The work-item functions are right when a loop's counter is their dimension, in helpers, "
                   "around barriers and into private arrays.",
    .source = "indexing/dimension_loops.cl",
    .plan = plan,
    .make = make,
};
