#include "kernels/harness/check.h"

enum { FULL_POWER = 24 };

static const uint64_t group_shapes[][3] = {{32, 8, 4}, {10, 10, 10}};

static void plan_shapes(Plan *plan, Type type) {
    for (size_t i = 0; i < COUNT_OF(group_shapes); i++) {
        const uint64_t *shape = group_shapes[i];
        Variant *variant =
            plan_variant(plan, "%" PRIu64 "x%" PRIu64 "x%" PRIu64, shape[0], shape[1], shape[2]);
        variant_define(variant, "T %s", type_name(type));
        variant->type = type;
        variant->data = shape;
    }
}

static void plan_int(Plan *plan) {
    plan_shapes(plan, TYPE_INT);
}

static void plan_float(Plan *plan) {
    plan_shapes(plan, TYPE_FLOAT);
}

static void fill_case(Case *test, const CaseContext *context, unsigned power) {
    const uint64_t *shape = context->variant->data, side = UINT64_C(1) << (power - 4) / 2,
                   least[3] = {side, side, 20};
    Range range = {.dimensions = 3, .local = {shape[0], shape[1], shape[2]}};
    context_fit_group(context, range.local);
    for (size_t d = 0; d < 3; d++)
        range.global[d] = round_up(least[d], range.local[d]);

    /* The buffer ends short of the launch, so that the last items take the early return. Far below 2^24
     * a float holds the index as the int does, so only the part around 2^24 is stored. */
    Type type = context->variant->type;
    uint64_t first = type == TYPE_FLOAT ? (UINT64_C(1) << power) - 4096 : 0;
    uint64_t end = side * side * (type == TYPE_FLOAT ? 17 : 20) - 777;
    Buffer *out = case_output(test, first ? case_text(test, "index from %" PRIu64 " on", first) : "index",
                              type, end - first);
    case_launch(test, "store_index", range, ARG_BUFFER(out), ARG_UINT(first), ARG_UINT(end));
    case_expect_data(test, out, (Data){.kind = DATA_RAMP, .value = first});
}

static void make(Case *test, CaseContext *context) {
    context_if_affordable(context, test, FULL_POWER, fill_case);
}

const Check indexing_linear_index = {
    .name = "indexing.linear_index",
    .description =
        "A linear index, built from group and local ids by int3 helper functions, numbers every item "
        "of a 1024x1024x20 launch, past 2^24. Items beyond the buffer's end return early. Groups are "
        "32x8x4 and 10x10x10, or the largest allowed.",
    .source = "indexing/linear_index.cl",
    .calibrates = true,
    .plan = plan_int,
    .make = make,
};

const Check indexing_float_index = {
    .name = "indexing.float_index",
    .description =
        "The same index, stored in a float, rounds to even above 2^24: 16777217 becomes 16777216, and "
        "16777219 becomes 16777220. That looks like a driver that repeats and skips items, but it is "
        "correct, for a float has 24 bits of precision. Store such an index in an integer.",
    .source = "indexing/linear_index.cl",
    .calibrates = true,
    .plan = plan_float,
    .make = make,
};
