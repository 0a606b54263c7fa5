#include "kernels/fuzzer/job_state.h"

bool job_spares_gpu(const FuzzJob *job) {
    return job->options->device->type != DEVICE_CPU && (job->has_display || !job->options->reduces_hangs);
}

bool job_has_time(const FuzzJob *job) {
    return !job->shared->is_over && !job->driver.is_stuck && clock_monotonic_ns() < job->end_ns;
}

void job_report(FuzzJob *job, Result fault, uint64_t constructs) {
    channel_send(
        job->campaign, "fault",
        json_pack("{so sI}", "result", result_to_json(&fault), "constructs", (json_int_t)constructs));
    result_clear(&fault);
}
