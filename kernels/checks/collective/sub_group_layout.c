/* The driver chooses the size of sub-groups. All but the last of a work-group must then have that size. */
#include "kernels/checks/collective/group_shape.h"

enum { COUNT, SIZE, ID, WIDEST, FIELD_COUNT };

/* The size that most devices offer. One that does not will refuse to build the kernel. */
enum { REQUIRED_SIZE = 16, REQUIRED_GROUPS = 2 };

typedef struct {
    Buffer *out, *width;
} LayoutBuffers;

static LayoutBuffers add_launch(Case *test, Range range, size_t fields) {
    size_t items = range_items(&range);
    LayoutBuffers answers;
    answers.out = case_output(test, "out", TYPE_UINT, fields * items);
    answers.width = case_output(test, "get_max_sub_group_size", TYPE_UINT, 1);
    case_launch(test, "sub_group_layout", range, ARG_BUFFER(answers.out), ARG_BUFFER(answers.width),
                ARG_UINT(range.local[0] * range.local[1]), ARG_UINT(items));
    return answers;
}

static size_t learn_size(const Case *test, CaseContext *context, Range range, size_t fields) {
    Case *calibration = calibration_new(test);
    return sub_group_size_from(context, calibration, add_launch(calibration, range, fields).width);
}

static void expect_layout(Case *test, Range range, size_t width) {
    static const char *const fields[FIELD_COUNT] = {"get_num_sub_groups()", "get_sub_group_size()",
                                                    "get_sub_group_id()", "get_max_sub_group_size()"};
    LayoutBuffers answers = add_launch(test, range, FIELD_COUNT);
    expect_value(case_expect(test, answers.width), 0, width);
    Comparison *expected = case_expect(test, answers.out);
    expect_fields(expected, fields, FIELD_COUNT);
    uint64_t *whole_only =
        case_predict_all(test, expected, "partial_sub_group_ignored",
                         "the last, partial sub-group is not counted, and is said to be full");

    size_t items = range_items(&range), stride = range.local[0] * range.local[1];
    for (size_t item = 0; item < items; item++) {
        size_t me = item % stride, group_size = MIN(stride, items - (item - me));
        const uint64_t right[FIELD_COUNT] = {howmany(group_size, width),
                                             MIN(width, group_size - me / width * width), me / width, width};
        for (size_t field = 0; field < FIELD_COUNT; field++) {
            expect_value(expected, field * items + item, right[field]);
            whole_only[field * items + item] = right[field];
        }
        whole_only[COUNT * items + item] = group_size / width;
        whole_only[SIZE * items + item] = width;
    }
}

static void plan_shapes(Plan *plan, bool enqueued) {
    static const GroupShape shapes[] = {SHAPE_32X3, SHAPE_41, SHAPE_256, SHAPE_7, SHAPE_1};
    size_t count = plan->profile == PROFILE_QUICK ? 2 : COUNT_OF(shapes);
    for (size_t i = 0; i <= count; i++) {
        Variant *variant =
            plan_variant(plan, "%s", i < count ? group_shape_name(shapes[i]) : "partial-group");
        variant_define(variant, "ENQUEUED %d", enqueued);
        variant->number = i < count ? shapes[i] : SHAPE_96;
        variant->needs = i < count ? 0 : FEATURE_NON_UNIFORM_GROUPS;
    }
}

static Range range_of(const CaseContext *context) {
    Range range = group_shape_range(context, context->variant->number, context_group_count(context));
    if (context->variant->needs & FEATURE_NON_UNIFORM_GROUPS)
        range.global[0] -= range.local[0] * 3 / 5;
    return range;
}

static void plan_layout(Plan *plan) {
    plan_shapes(plan, false);
}

static void make_layout(Case *test, CaseContext *context) {
    size_t width = learn_size(test, context, range_of(context), FIELD_COUNT);
    if (width)
        expect_layout(test, range_of(context), width);
}

static void plan_enqueued(Plan *plan) {
    plan_shapes(plan, true);
}

static void make_enqueued(Case *test, CaseContext *context) {
    static const char *const field = "get_enqueued_num_sub_groups()";
    Range range = range_of(context);
    size_t width = learn_size(test, context, range, 1);
    if (!width)
        return;
    Buffer *out = add_launch(test, range, 1).out;
    Comparison *expected = case_expect(test, out);
    expect_fields(expected, &field, 1);
    uint64_t *one =
        case_predict_all(test, expected, "always_one", "the count is 1 whatever the group's size");
    for (size_t item = 0; item < out->count; item++) {
        expect_value(expected, item, howmany(range.local[0] * range.local[1], width));
        one[item] = 1;
    }
}

static void plan_required(Plan *plan) {
    static const unsigned group_sizes[] = {3 * REQUIRED_SIZE, 2 * REQUIRED_SIZE + 9};
    for (size_t i = 0; i < COUNT_OF(group_sizes); i++) {
        Variant *variant = plan_variant(plan, "%s", group_sizes[i] % REQUIRED_SIZE ? "partial" : "whole");
        variant_define(variant, "ENQUEUED 0");
        variant_define(variant, "REQUIRED %d", REQUIRED_SIZE);
        variant->number = group_sizes[i];
    }
}

static void make_required(Case *test, CaseContext *context) {
    uint64_t local = context_group_size(context, context->variant->number);
    expect_layout(test, range_1d(REQUIRED_GROUPS * local, local), REQUIRED_SIZE);
}

const Check collective_sub_group_layout = {
    .name = "collective.sub_group_layout",
    .description =
        "The number, the sizes and the ids of a group's sub-groups account for each of its items once.",
    .source = "collective/sub_group_layout.cl",
    .needs = FEATURE_SUB_GROUPS,
    .newest_language = true,
    .calibrates = true,
    .plan = plan_layout,
    .make = make_layout,
};

const Check collective_sub_group_enqueued_count = {
    .name = "collective.sub_group_enqueued_count",
    .description = "get_enqueued_num_sub_groups gives the number of sub-groups in a full work-group.",
    .source = "collective/sub_group_layout.cl",
    .needs = FEATURE_SUB_GROUPS,
    .newest_language = true,
    .calibrates = true,
    .plan = plan_enqueued,
    .make = make_enqueued,
};

const Check collective_sub_group_required_size = {
    .name = "collective.sub_group_required_size",
    .description = "A kernel that asks for sub-groups of 16 items gets them, with a smaller last one where "
                   "they do not fill the group.",
    .source = "collective/sub_group_layout.cl",
    .needs = FEATURE_SUB_GROUPS | FEATURE_REQUIRED_SUB_GROUP_SIZE,
    .newest_language = true,
    .build_may_fail = true,
    .plan = plan_required,
    .make = make_required,
};
