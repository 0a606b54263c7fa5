/* Reads what the runner asks of this worker. */
#pragma once

#include "kernels/harness/run_plan.h"

/* `request` starts zeroed and points into `json`. The caller clears it, even after a failure. */
bool request_read(const json_t *json, WorkerRequest *request, Device *device, Problem *problem);
void request_clear(WorkerRequest *request);
