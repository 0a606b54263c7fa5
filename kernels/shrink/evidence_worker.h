/* The worker's mode after a run: it rebuilds and shrinks the cases of the run's faults, and changes no
 * verdict. */
#pragma once

#include "kernels/harness/run_plan.h"

/* `request->evidence` is {"input_logs": [...], "shrink_ns"}. With no time to shrink, it loads no driver. It
 * stops early if the context is lost, and the runner then starts another worker. */
void evidence_worker_run(const WorkerRequest *request, const Device *surveyed);
