/* The atomics that are not on integers. */
#include "kernels/harness/check.h"

static void plan_floats(Plan *plan) {
    variant_define(plan_variant(plan, "%s", ""), "FLAGS 0");
}

static void plan_flags(Plan *plan) {
    variant_define(plan_variant(plan, "%s", ""), "FLAGS 1");
}

/* Each group has this many counts for each address space, and all must end as 1. */
static void expect_ones(Case *test, const CaseContext *context, const char *kernel, uint64_t local,
                        uint64_t counts) {
    static const char *const fields[] = {"the count for global memory", "the count for local memory"};
    uint64_t groups = context_group_count(context);
    Buffer *out = case_filled(test, "counts", TYPE_UINT, COUNT_OF(fields) * groups * counts, 0);
    Buffer *cells = case_filled(test, "cells", TYPE_UINT, groups, 1);
    case_launch(test, kernel, range_1d(groups * local, local), ARG_BUFFER(out), ARG_BUFFER(cells));
    expect_fields(case_expect_data(test, out, (Data){.kind = DATA_FILL, .value = 1}), fields,
                  COUNT_OF(fields));
}

static void make_floats(Case *test, CaseContext *context) {
    uint64_t local = context_group_size(context, 96);
    expect_ones(test, context, "exchange_floats", local, local + 1);
}

static void make_flags(Case *test, CaseContext *context) {
    expect_ones(test, context, "race_for_flags", context_group_size(context, 96), 1);
}

const Check collective_atomic_float = {
    .name = "collective.atomic_float",
    .description =
        "When a group's items contend in atomic_xchg on a float, each value that goes in comes out once.",
    .source = "collective/other_atomics.cl",
    .plan = plan_floats,
    .make = make_floats,
};

const Check collective_atomic_flag = {
    .name = "collective.atomic_flag",
    .description = "When a group's items race to set an atomic_flag, just one finds it clear.",
    .source = "collective/other_atomics.cl",
    .newest_language = true,
    .unsupported = unless_c_2,
    .plan = plan_flags,
    .make = make_flags,
};
