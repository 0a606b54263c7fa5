#include "kernels/harness/check.h"

enum { ASKED = 3, SIZE_FUNCTIONS = 3 };
static const char *const functions[] = {"get_global_size",  "get_local_size", "get_num_groups",
                                        "get_global_id",    "get_local_id",   "get_group_id",
                                        "get_global_offset"};

static const uint32_t in_range[ASKED] = {2, 0, 1}, out_of_range[ASKED] = {3, 4, UINT32_MAX};

static void add_variant(Plan *plan, unsigned dimensions, const uint32_t *asked, bool as_literals) {
    static const char *const macros[ASKED] = {"FIRST", "SECOND", "THIRD"};
    Variant *variant = plan_variant(plan, "%ud", dimensions);
    variant->number = dimensions;
    variant->data = asked;
    for (size_t i = 0; i < ASKED; i++)
        if (as_literals)
            variant_define(variant, "%s %" PRIu32 "u", macros[i], asked[i]);
        else
            variant_define(variant, "%s %c", macros[i], "xyz"[i]);
}

static void plan_run_time(Plan *plan) {
    for (unsigned dimensions = 1; dimensions <= 3; dimensions++)
        add_variant(plan, dimensions, in_range, false);
}

static void plan_beyond_at_run_time(Plan *plan) {
    add_variant(plan, 1, out_of_range, false);
    add_variant(plan, 3, out_of_range, false);
}

static void plan_beyond_as_literal(Plan *plan) {
    add_variant(plan, 1, out_of_range, true);
    add_variant(plan, 3, out_of_range, true);
}

static void make(Case *test, CaseContext *context) {
    const uint32_t *asked = context->variant->data;
    /* The same local size serves every number of dimensions, so that it is compiled once. */
    uint64_t local = context_group_size(context, 4);
    Range range = {context->variant->number, {5 * local, 1, 1}, {11}, {local, 1, 1}};
    for (unsigned d = 1; d < range.dimensions; d++) {
        range.global[d] = 1 + d;
        range.offset[d] = 11 + 6 * d;
    }
    uint64_t items = range_items(&range), field_count = ASKED * COUNT_OF(functions);
    Buffer *out = case_output(test, "work-item functions", TYPE_ULONG, field_count * items);
    case_launch(test, "ask_dimensions", range, ARG_BUFFER(out), ARG_UINT(items), ARG_UINT(asked[0]),
                ARG_UINT(asked[1]), ARG_UINT(asked[2]));

    Comparison *expected = case_expect(test, out);
    const char **fields = case_alloc(test, field_count, sizeof(const char *));
    expect_fields(expected, fields, field_count);
    /* Predictions start as 0. */
    if (asked == out_of_range)
        case_predict(test, expected, "size_of_zero", "a dimension that does not exist must have the size 1");
    for (size_t field = 0; field < field_count; field++) {
        uint32_t d = asked[field / COUNT_OF(functions)];
        size_t function = field % COUNT_OF(functions);
        fields[field] = case_text(test, "%s(%" PRIu32 ")", functions[function], d);
        for (uint64_t item = 0; item < items; item++) {
            uint64_t value = function < SIZE_FUNCTIONS;
            if (d < range.dimensions) {
                uint64_t below = d == 0 ? 1 : d == 1 ? range.global[0] : range.global[0] * range.global[1];
                uint64_t size = range.global[d], group = range.local[d], position = item / below % size;
                value = (const uint64_t[]){size,
                                           group,
                                           size / group,
                                           range.offset[d] + position,
                                           position % group,
                                           position / group,
                                           range.offset[d]}[function];
            }
            expect_value(expected, field * items + item, value);
        }
    }
}

const Check indexing_run_time_dimension = {
    .name = "indexing.run_time_dimension",
    .description =
        "The work-item functions are right when their dimension is known only at run time, also for "
        "dimensions that the launch does not use.",
    .source = "indexing/dimensions.cl",
    .plan = plan_run_time,
    .make = make,
};

const Check indexing_dimension_out_of_range = {
    .name = "indexing.dimension_out_of_range",
    .description = "For a dimension of 3 or more, known at run time, sizes are 1 and ids and offsets are 0.",
    .source = "indexing/dimensions.cl",
    .plan = plan_beyond_at_run_time,
    .make = make,
};

const Check indexing_literal_dimension_out_of_range = {
    .name = "indexing.literal_dimension_out_of_range",
    .description =
        "For a dimension of 3 or more, written as a literal, sizes are 1 and ids and offsets are 0.",
    .source = "indexing/dimensions.cl",
    .plan = plan_beyond_as_literal,
    .make = make,
};
