#include "kernels/checks/indexing/work_items.h"

#define XYZ(name) name "(0)", name "(1)", name "(2)"
static const char *const fields[] = {"get_global_linear_id()",       "get_local_linear_id()",
                                     XYZ("get_global_id"),           XYZ("get_local_size"),
                                     XYZ("get_enqueued_local_size"), XYZ("get_num_groups")};

static const bool has_partial_groups = true;

static void plan_uniform(Plan *plan) {
    work_items_plan(plan, "", NULL);
}

static void plan_non_uniform(Plan *plan) {
    work_items_plan(plan, "", &has_partial_groups);
}

static void make(Case *test, CaseContext *context) {
    static const uint64_t shapes[3][3] = {{24, 1, 1}, {6, 5, 1}, {4, 3, 5}}, most_groups[3] = {300, 20, 8};
    unsigned dimensions = context->variant->number;
    const uint64_t *shape = shapes[dimensions - 1];
    Range range = {dimensions, {1, 1, 1}, {0}, {shape[0], shape[1], shape[2]}};
    context_fit_group(context, range.local);
    for (unsigned d = 0; d < dimensions; d++) {
        uint64_t groups =
            context_between(context, most_groups[dimensions - 1] - 2, most_groups[dimensions - 1]);
        range.global[d] = groups * range.local[d] -
                          (context->variant->data ? context_between(context, 1, range.local[d]) : 0);
        range.offset[d] = context_between(context, 1, 1000);
    }
    uint64_t items = range_items(&range);
    Buffer *out = case_output(test, "work-item functions", TYPE_UINT, COUNT_OF(fields) * items);
    case_launch(test, "record_linear_ids", range, ARG_BUFFER(out), ARG_UINT(items));

    Comparison *expected = case_expect(test, out);
    expect_fields(expected, fields, COUNT_OF(fields));
    for (uint64_t item = 0; item < items; item++) {
        uint64_t local_linear = 0, stride = 1;
        for (uint64_t d = 0, rest = item; d < 3; rest /= range.global[d], d++) {
            uint64_t position = rest % range.global[d], enqueued = range.local[d],
                     local_id = position % enqueued;
            uint64_t local_size = MIN(enqueued, range.global[d] - (position - local_id));
            const uint64_t values[] = {range.offset[d] + position, local_size, enqueued,
                                       howmany(range.global[d], enqueued)};
            for (size_t function = 0; function < COUNT_OF(values); function++)
                expect_value(expected, (2 + 3 * function + d) * items + item, values[function]);
            local_linear += stride * local_id;
            stride *= local_size;
        }
        expect_value(expected, item, item);
        expect_value(expected, items + item, local_linear);
    }
}

const Check indexing_linear_ids = {
    .name = "indexing.linear_ids",
    .description =
        "get_global_linear_id, get_local_linear_id and get_enqueued_local_size are right, and an offset "
        "moves none of them.",
    .source = "indexing/linear_ids.cl",
    .newest_language = true,
    .unsupported = unless_c_2,
    .plan = plan_uniform,
    .make = make,
};

const Check indexing_non_uniform_groups = {
    .name = "indexing.non_uniform_groups",
    .description =
        "When the local size does not divide the global size, the groups at each edge are smaller and "
        "their items have the right ids and sizes.",
    .source = "indexing/linear_ids.cl",
    .needs = FEATURE_NON_UNIFORM_GROUPS,
    .newest_language = true,
    .plan = plan_non_uniform,
    .make = make,
};
