#include "kernels/checks/collective/atomic_forms.h"

/* A CPU runs few items at once, and wakes its threads slowly: it needs many rounds and several launches. */
enum { CPU_ROUNDS = 400, CPU_LAUNCHES = 4, GPU_ROUNDS = 2, GROUP_SIZE = 8, LEAST_GROUPS = 16 };

/* The cells of atomic_contention.cl. */
static const char *const fields[] = {"add",     "sub", "inc", "dec",        "xchg",
                                     "cmpxchg", "max", "xor", "or with and"};

static void add_variant(Plan *plan, Type type, unsigned form) {
    variant_define(atomic_forms_plan(plan, type, form), "CELL_COUNT %zu", COUNT_OF(fields));
}

static void plan(Plan *plan) {
    add_variant(plan, TYPE_UINT, 0);
    add_variant(plan, TYPE_ULONG, 0);
}

static void plan_c11(Plan *plan) {
    add_variant(plan, TYPE_UINT, AS_C11);
    if (plan->profile != PROFILE_QUICK)
        add_variant(plan, TYPE_ULONG, AS_C11);
}

static void make(Case *test, CaseContext *context) {
    Type type = context->variant->type;
    bool has_threads = context->device->type == DEVICE_CPU && context->device->limits.compute_units > 1;
    uint64_t local = context_group_size(context, GROUP_SIZE),
             groups = MAX(context_group_count(context), LEAST_GROUPS);
    uint64_t rounds = has_threads ? howmany(CPU_ROUNDS * LEAST_GROUPS, groups) : GPU_ROUNDS;
    Buffer *balances = case_filled(test, "the ledgers less the cell", type, COUNT_OF(fields), 0);
    Buffer *cells = case_filled(test, "cells", type, COUNT_OF(fields), 0);
    uint64_t launches = has_threads ? CPU_LAUNCHES : 1;
    for (uint64_t launch = 0; launch < launches; launch++)
        case_launch(test, "hammer", range_1d(groups * local, local), ARG_BUFFER(balances), ARG_BUFFER(cells),
                    ARG_UINT(rounds));
    case_launch(test, "settle", range_1d(COUNT_OF(fields), 1), ARG_BUFFER(balances), ARG_BUFFER(cells));

    expect_fields(case_expect(test, balances), fields, COUNT_OF(fields));
    Comparison *totals = case_expect(test, cells);
    expect_fields(totals, fields, COUNT_OF(fields));
    uint64_t items = groups * local, turns = launches * rounds, sum = turns * (items * (items + 1) / 2);
    const uint64_t known[] = {sum, 0 - sum, turns * items, 0 - turns * items};
    for (size_t cell = 0; cell < COUNT_OF(fields); cell++)
        if (cell < COUNT_OF(known))
            expect_value(totals, cell, known[cell]);
        else
            expect_anything(test, totals, cell);
}

const Check collective_atomic_contention = {
    .name = "collective.atomic_contention",
    .description = "No update is lost when all groups change the same few cells over and over.",
    .source = "collective/atomic_contention.cl",
    .plan = plan,
    .make = make,
};

const Check collective_atomic_c11_contention = {
    .name = "collective.atomic_c11_contention",
    .description =
        "No update is lost when all groups change the same few cells with the atomics of OpenCL C 2.0.",
    .source = "collective/atomic_contention.cl",
    .needs = FEATURE_DEVICE_SCOPE_ATOMICS,
    .newest_language = true,
    .unsupported = unless_c_2,
    .plan = plan_c11,
    .make = make,
};
