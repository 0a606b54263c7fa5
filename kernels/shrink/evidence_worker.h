/* A worker that tests nothing, but gathers evidence on the faults of a run whose verdicts are all in. */
#pragma once

#include "kernels/harness/run_plan.h"

/* `request->inquest` is {"trails": [...], "shrink_ns"}. Without time to shrink, it loads no driver. It stops
 * early once the context is spoiled, and the runner then starts another worker. */
void evidence_worker_run(const WorkerRequest *request, const Device *surveyed);
