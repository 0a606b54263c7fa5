#include "kernels/harness/check.h"

#define BIT(n) (UINT64_C(1) << (n))

static const struct {
    const char *name;
    Range range;
} launches[] = {
    {"1d-across-2^31", {1, {128, 1, 1}, {BIT(31) - 37}, {16, 1, 1}}},
    {"1d-above-2^31", {1, {128, 1, 1}, {BIT(31) + 5}, {16, 1, 1}}},
    {"1d-across-2^32", {1, {128, 1, 1}, {BIT(32) - 2}, {16, 1, 1}}},
    {"1d-above-2^32", {1, {128, 1, 1}, {BIT(32) + 0xff}, {16, 1, 1}}},
    {"3d-across-2^31", {3, {8, 6, 4}, {BIT(31) - 3, BIT(31) - 4, BIT(31) - 1}, {4, 2, 2}}},
    {"3d-across-2^32", {3, {8, 6, 4}, {BIT(32) - 4, BIT(32) - 3, BIT(32) - 1}, {4, 2, 2}}},
    {"3d-above-2^32", {3, {8, 6, 4}, {BIT(40) + 5, 5 * BIT(32) + BIT(31), BIT(62) + 1}, {4, 2, 2}}},
};

static const char *const fields[] = {"get_global_id(0)",     "get_global_id(1)",     "get_global_id(2)",
                                     "get_global_offset(0)", "get_global_offset(1)", "get_global_offset(2)"};

static void plan(Plan *plan) {
    for (unsigned i = 0; i < COUNT_OF(launches); i++)
        plan_variant(plan, "%s", launches[i].name)->number = i;
}

static void make(Case *test, CaseContext *context) {
    Range range = launches[context->variant->number].range;
    if (context_group_size(context, 16) < 16)
        range.local[0] = range.local[1] = range.local[2] = 1;
    uint64_t items = range_items(&range);
    Buffer *seen = case_output(test, "ids and offsets", TYPE_ULONG, COUNT_OF(fields) * items);
    case_launch(test, "record_far_offsets", range, ARG_BUFFER(seen), ARG_UINT(items));
    test->may_be_refused = true;

    Comparison *expected = case_expect(test, seen);
    expect_fields(expected, fields, COUNT_OF(fields));
    case_model(test, model_sign_extended_32);
    case_model(test, model_truncated_32);
    uint64_t *ignored = case_predict(test, expected, "offset_ignored", "offset ignored");
    for (uint64_t item = 0; item < items; item++)
        for (uint64_t d = 0, rest = item; d < 3; rest /= range.global[d], d++) {
            uint64_t position = rest % range.global[d], offset = range.offset[d];
            size_t id_at = d * items + item, offset_at = (3 + d) * items + item;
            expect_value(expected, id_at, offset + position);
            expect_value(expected, offset_at, offset);
            ignored[id_at] = position;
        }
}

const Check offset_beyond_32_bits = {
    .name = "offset.beyond_32_bits",
    .description =
        "Offsets across and above 2^31 and 2^32 reach get_global_id and get_global_offset with all "
        "of their 64 bits.",
    .source = "offset/large_offsets.cl",
    .needs = FEATURE_64_BIT_ADDRESSES,
    .plan = plan,
    .make = make,
};
