#include "kernels/harness/check.h"

static void plan(Plan *plan) {
    static const unsigned group_sizes[] = {37, 256};
    for (size_t i = 0; i < COUNT_OF(group_sizes); i++)
        plan_variant(plan, "%u", group_sizes[i])->number = group_sizes[i];
}

static void make_sums(Case *test, CaseContext *context, bool is_scan) {
    uint64_t local = context_group_size(context, context->variant->number),
             items = context_group_count(context) * local;
    Buffer *in = context_random_input(context, test, "in", TYPE_UINT, items);
    Buffer *out = case_output(test, "sum", TYPE_UINT, items);
    case_launch(test, is_scan ? "local_scan" : "local_reduce", range_1d(items, local), ARG_BUFFER(out),
                ARG_BUFFER(in), ARG_LOCAL(local * sizeof(uint32_t)));

    Comparison *expected = case_expect(test, out);
    expected->block = local;
    for (uint64_t start = 0; start < items; start += local) {
        uint64_t sum = 0;
        for (uint64_t item = start; item < start + local; item++)
            expect_value(expected, item, sum += buffer_get(in, item));
        for (uint64_t item = start; !is_scan && item < start + local; item++)
            expect_value(expected, item, sum);
    }
}

static void make_reduce(Case *test, CaseContext *context) {
    make_sums(test, context, false);
}

static void make_scan(Case *test, CaseContext *context) {
    make_sums(test, context, true);
}

const Check collective_local_reduce = {
    .name = "collective.local_reduce",
    .description = "A tree reduction through local memory gives every item its group's sum.",
    .source = "collective/local_sums.cl",
    .plan = plan,
    .make = make_reduce,
};

const Check collective_local_scan = {
    .name = "collective.local_scan",
    .description = "A scan through local memory gives every item the sum of its group up to itself.",
    .source = "collective/local_sums.cl",
    .plan = plan,
    .make = make_scan,
};
