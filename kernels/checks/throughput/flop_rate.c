#include "kernels/checks/throughput/fma_load.h"

enum { LAUNCHES = 9, WARM_UP = 4 };

static void plan_fp32(Plan *plan) {
    fma_load_define(plan_variant(plan, "%s", ""), plan->device, TYPE_FLOAT);
}

static void plan_fp64(Plan *plan) {
    fma_load_define(plan_variant(plan, "%s", ""), plan->device, TYPE_DOUBLE);
}

static void make(Case *test, CaseContext *context) {
    fma_load_add(test, context, LAUNCHES, WARM_UP, "flop_rate");
}

const Check throughput_fp32 = {
    .name = "throughput.fp32",
    .description =
        "The rate of single-precision fused multiply-adds at full load, with every result verified.",
    .source = FMA_SOURCE,
    .calibrates = true,
    .timed = true,
    .plan = plan_fp32,
    .make = make,
};

const Check throughput_fp64 = {
    .name = "throughput.fp64",
    .description =
        "The rate of double-precision fused multiply-adds at full load, with every result verified.",
    .source = FMA_SOURCE,
    .calibrates = true,
    .timed = true,
    .plan = plan_fp64,
    .make = make,
};
