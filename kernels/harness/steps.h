/* Carries out one step of a case, and waits for it unless it is `unawaited`. */
#pragma once

#include "kernels/harness/program.h"
#include "kernels/harness/storage.h"

typedef struct {
    int64_t host_ns;
    int64_t device_ns; /* or UNMEASURED */
} StepTime;

/* `storage` is indexed by buffer number. */
bool step_run(const Step *step, const Session *session, const Unit *unit, const Storage *storage,
              StepTime *time, Refusal *refusal);
