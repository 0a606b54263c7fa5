#include "kernels/checks/memory/sweep.h"

static void make(Case *test, CaseContext *context) {
    bool is_cpu = context->device->type == DEVICE_CPU;
    unsigned warm_up = is_cpu ? 1 : 4, rounds = warm_up + (is_cpu ? 3 : 11);
    /* The same size in every profile, so that the figures compare. */
    MemorySweep sweep = sweep_open(test, context, sweep_size(context->device, PROFILE_QUICK));
    Rate rate = {.name = "write_bandwidth", .unit = "GB/s", .work = (double)sweep.block_size};
    const Rate *write = case_copy(test, &rate, sizeof rate);
    rate.name = "read_bandwidth";
    const Rate *read = case_copy(test, &rate, sizeof rate);
    for (unsigned round = 0; round < rounds; round++) {
        sweep.rate = round < warm_up ? NULL : write;
        sweep_write(&sweep, (Pattern){.kind = PATTERN_RANDOM, .seed = context_random(context)});
        /* The first pass over fresh data also pays for flushing the last stores from the cache. */
        sweep.rate = NULL;
        sweep_verify(&sweep, false, false);
        if (round >= warm_up) {
            sweep.rate = read;
            sweep_verify(&sweep, false, false);
        }
    }
    sweep_close(&sweep);
}

const Check throughput_memory_bandwidth = {
    .name = "throughput.memory_bandwidth",
    .description =
        "The rates at which kernels write a random pattern to memory, and read it back and verify it.",
    .source = SWEEP_SOURCE,
    .timed = true,
    .make = make,
};
