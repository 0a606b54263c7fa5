#include "kernels/checks/support/launch_length.h"

enum { GROWTH = 16, TRIES = 3 };

int64_t launch_length_limit_ns(const Device *device) {
    if (short_launch_ns(device))
        return short_launch_ns(device);
    /* A device that shares the host's memory is as a rule a laptop's, whose display gpuvet may not see. */
    return device->limits.features & FEATURE_SHARED_MEMORY ? FRAME_NS : 100 * NS_PER_MS;
}

/* Returns false if a calibration case failed. A launch that seems too slow for its successor may have waited
 * for the compiler or for another process, and so is tried again. */
static bool time_steps(const Case *test, const CaseContext *context, LaunchMaker *make, uint32_t steps,
                       int64_t limit_ns, int64_t *best_ns) {
    *best_ns = INT64_MAX;
    for (int try = 0; try<TRIES && * best_ns> limit_ns / GROWTH; try++) {
        CaseContext copy = *context;
        Case *calibration = calibration_new(test);
        calibration->only_timed = calibration->seeded = true;
        make(calibration, &copy, steps);
        int64_t ns;
        if (!copy.calibrate(&copy, calibration, &ns))
            return false;
        *best_ns = MIN(*best_ns, ns);
    }
    return true;
}

uint32_t launch_length_fit(const Case *test, const CaseContext *context, LaunchMaker *make, uint32_t wanted,
                           int64_t limit_ns) {
    uint32_t divisor = 1;
    while (wanted / divisor / GROWTH >= 4)
        divisor *= GROWTH;
    for (; divisor > 1; divisor /= GROWTH) {
        uint32_t steps = wanted / divisor;
        int64_t ns;
        if (!time_steps(test, context, make, steps, limit_ns, &ns))
            return 0;
        if (ns > limit_ns / GROWTH)
            return (uint32_t)MAX(1, steps * limit_ns / ns);
    }
    return wanted;
}

Buffer *launch_length_counter(Case *test, uint64_t groups, uint32_t steps) {
    Buffer *counter = case_filled(test, "steps made by all groups", TYPE_UINT, 1, 0);
    expect_value(case_expect(test, counter), 0, (uint32_t)(groups * steps));
    return counter;
}
