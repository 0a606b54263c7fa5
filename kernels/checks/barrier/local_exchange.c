#include "kernels/harness/check.h"

enum { ROUNDS = 8 };

static void make(Case *test, CaseContext *context) {
    uint64_t local = context_group_size(context, 1024), items = context_group_count(context) * local;
    Buffer *in = context_random_input(context, test, "in", TYPE_UINT, items);
    Buffer *out = case_output(test, "out", TYPE_UINT, items);
    case_launch(test, "local_exchange", range_1d(items, local), ARG_BUFFER(out), ARG_BUFFER(in),
                ARG_LOCAL(local * sizeof(uint32_t)), ARG_UINT(ROUNDS));

    uint32_t *values = case_copy(test, in->initial.bytes, items * sizeof *values);
    uint32_t *slots = case_alloc(test, local, sizeof *slots);
    for (uint32_t *group = values; group < values + items; group += local)
        for (uint64_t turn = 0; turn < ROUNDS; turn++) {
            for (uint64_t me = 0; me < local; me++)
                slots[me] = group[me];
            for (uint64_t me = 0; me < local; me++)
                group[me] = 3 * group[me] + slots[(local - 1 - me + turn) % local];
        }
    case_expect_data(test, out, (Data){.kind = DATA_BYTES, .bytes = values});
}

static void plan_renamed(Plan *plan) {
    variant_define(plan_variant(plan, "%s", ""), "WAIT work_group_barrier");
}

const Check barrier_local_exchange = {
    .name = "barrier.local_exchange",
    .description =
        "Items swap values through local memory, round after round, with only barriers between the "
        "stores and the loads.",
    .source = "barrier/local_exchange.cl",
    .make = make,
};

const Check barrier_work_group_barrier = {
    .name = "barrier.work_group_barrier",
    .description = "Items swap values through local memory with work_group_barrier, OpenCL C 2.0's "
                   "name for a barrier.",
    .source = "barrier/local_exchange.cl",
    .newest_language = true,
    .unsupported = unless_c_2,
    .plan = plan_renamed,
    .make = make,
};
