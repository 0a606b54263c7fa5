#include "common/util/clock.h"
#include "kernels/checks/memory/sweep.h"
#include "kernels/checks/throughput/fma_load.h"

/* A round is one or two seconds: long enough to make the pause between rounds small. */
enum { FMA_LAUNCHES = 128, FMA_WARM_UP = 8, MAX_PASSES = 2000 };
#define MEMORY_TIME_NS (300 * NS_PER_MS)

static void plan(Plan *plan) {
    fma_load_define(plan_variant(plan, "%s", ""), plan->device, TYPE_FLOAT);
}

static void add_passes(Case *test, CaseContext *context, int64_t passes) {
    MemorySweep sweep = sweep_open(test, context, sweep_size(context->device, PROFILE_SOAK));
    sweep_write(&sweep, (Pattern){.kind = PATTERN_RANDOM, .seed = context_random(context)});
    for (int64_t pass = 0; pass < passes; pass++)
        sweep_verify(&sweep, pass % 2, true);
    sweep_close(&sweep);
}

static void make(Case *test, CaseContext *context) {
    enum { CALIBRATION_PASSES = 4 };
    Case *calibration = calibration_new(test);
    add_passes(calibration, context, CALIBRATION_PASSES);
    calibration->seeded = true;
    int64_t calibration_ns;
    if (context->calibrate(context, calibration, &calibration_ns) &&
        fma_load_add(test, context, FMA_LAUNCHES, FMA_WARM_UP, "flop_rate"))
        add_passes(test, context,
                   MIN(MAX_PASSES, 1 + CALIBRATION_PASSES * MEMORY_TIME_NS / (calibration_ns + 1)));
}

const Check throughput_soak = {
    .name = "throughput.soak",
    .description =
        "Holds the device at full load for the run's duration, with multiply-adds and passes over memory "
        "by turns, and verifies every launch. This finds faults that come with heat and power.",
    .source = "throughput/soak.cl",
    .calibrates = true,
    .timed = true,
    .from = PROFILE_SOAK,
    .plan = plan,
    .make = make,
};
