/* Carries out one step of a case, and waits for it unless it is `unawaited`. */
#pragma once

#include "kernels/harness/buffers.h"
#include "kernels/harness/build.h"

typedef struct {
    int64_t host_ns;
    int64_t device_ns; /* or UNMEASURED */
} StepTime;

/* `allocation` is indexed by buffer number. */
bool step_run(const Step *step, const Session *session, const SourceUnit *unit, const Allocation *allocation,
              StepTime *time, ClError *cl_error);
