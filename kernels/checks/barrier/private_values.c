#include "kernels/harness/check.h"

/* One more than 1,024 items hold, so that one item is partly in bounds and many are wholly out. */
enum { PER_ITEM = 16, ELEMENTS = 1024 * PER_ITEM + 1 };

static void plan(Plan *plan) {
    for (int unrolled = 0; unrolled <= 1; unrolled++) {
        Variant *variant = plan_variant(plan, "%s", unrolled ? "unrolled" : "loop");
        variant_define(variant, "UNROLLED %d", unrolled);
        variant_define(variant, "ELEMENTS %d", ELEMENTS);
    }
}

static void make(Case *test, CaseContext *context) {
    uint64_t local = context_group_size(context, UINT64_MAX);
    Buffer *in = context_random_input(context, test, "in", TYPE_LONG, ELEMENTS);
    Buffer *out = case_output(test, "out", TYPE_LONG, ELEMENTS);
    case_launch(test, "keep_across_barrier", range_1d(round_up(howmany(ELEMENTS, PER_ITEM), local), local),
                ARG_BUFFER(out), ARG_BUFFER(in));
    case_expect_data(test, out, in->initial);
}

const Check barrier_private_values = {
    .name = "barrier.private_values",
    .description =
        "Each item loads 16 longs under bounds guards (16,385 elements in all), keeps them across a "
        "barrier and stores them under the same guards, in the largest group allowed.",
    .source = "barrier/private_values.cl",
    .plan = plan,
    .make = make,
};
