/* The options and state of one fuzz job, shared by its search and its triage. */
#pragma once

#include "kernels/fuzzer/program_batch.h"
#include "kernels/fuzzer/shared_state.h"

typedef struct {
    const Device *device;
    uint64_t seed;
    uint64_t program_limit; /* or 0 */
    int64_t limit_ns;       /* for one build or launch */
    const json_t *retried;  /* if set, the evidence of the one fault to try again */
    const char *retried_variant;
    bool reduces_hangs; /* also on a GPU */
    bool unoptimised;   /* for that try */
} FuzzOptions;

typedef struct {
    const FuzzOptions *options;
    SharedState *shared;
    Channel *campaign;
    DriverProcess driver;
    int64_t end_ns;
    uint64_t right; /* programs */
    bool has_display;
} FuzzJob;

bool job_has_time(const FuzzJob *job);
/* Whether hangs must be avoided: a GPU that hangs may freeze a desktop, or need a reset. */
bool job_spares_gpu(const FuzzJob *job);
/* Takes ownership of the result. */
void job_report(FuzzJob *job, Result fault, uint64_t constructs);
