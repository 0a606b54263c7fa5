#include "common/util/clock.h"
#include "kernels/memory/sweep.h"
#include "kernels/throughput/fma_load.h"

/* A round is one or two seconds: long enough to make the pause between rounds small. */
enum { FMA_LAUNCHES = 128, FMA_WARM_UP = 8, MAX_PASSES = 2000 };
#define MEMORY_TIME_NS (300 * NS_PER_MS)

static void plan(Plan *plan) {
    fma_load_define(plan_variant(plan, "%s", ""), plan->device, TYPE_FLOAT);
}

static void add_passes(Case *test, Maker *maker, int64_t passes) {
    Sweep sweep = sweep_open(test, maker, sweep_size(maker->device, PROFILE_SOAK));
    sweep_write(&sweep, (Pattern){.kind = PATTERN_RANDOM, .seed = maker_random(maker)});
    for (int64_t pass = 0; pass < passes; pass++)
        sweep_verify(&sweep, pass % 2, true);
    sweep_close(&sweep);
}

static void make(Case *test, Maker *maker) {
    enum { PILOT_PASSES = 4 };
    Case *pilot = maker_pilot(test);
    add_passes(pilot, maker, PILOT_PASSES);
    pilot->seeded = true;
    int64_t pilot_ns;
    if (maker->probe(maker, pilot, &pilot_ns) &&
        fma_load_add(test, maker, FMA_LAUNCHES, FMA_WARM_UP, "flop_rate"))
        add_passes(test, maker, MIN(MAX_PASSES, 1 + PILOT_PASSES * MEMORY_TIME_NS / (pilot_ns + 1)));
}

const Check throughput_soak = {
    .name = "throughput.soak",
    .description =
        "Holds the device at full load for the run's duration, with multiply-adds and passes over memory "
        "by turns, and verifies every launch. This finds faults that come with heat and power.",
    .source = "throughput/soak.cl",
    .probes = true,
    .timed = true,
    .from = PROFILE_SOAK,
    .plan = plan,
    .make = make,
};
