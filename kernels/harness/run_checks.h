/* Runs a request's checks on one device, and reports each variant as it ends. */
#pragma once

#include "kernels/harness/run_plan.h"

/* `surveyed` is the device as it was listed. It stops early once the driver has refused a transfer or a
 * launch: the context may then be lost, so the remaining checks need a new worker. */
void run_checks(const WorkerRequest *request, const Device *surveyed);
