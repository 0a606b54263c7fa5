/* Carries out the steps of a case. */
#pragma once

#include "kernels/harness/buffers.h"
#include "kernels/harness/build.h"

typedef struct {
    int64_t host_ns;
    int64_t device_ns; /* or UNMEASURED */
} StepTime;

typedef struct Steps Steps;

/* `allocations` is indexed by buffer number. */
Steps *steps_open(const Session *session, const SourceUnit *unit, const Case *test,
                  const Allocation *allocations);
/* Runs the next step. Unless that is `unawaited`, it then waits for all that have been run. */
bool steps_run_next(Steps *steps, StepTime *time, ClError *cl_error);
/* Close it before the allocations. */
void steps_close(Steps *steps);
