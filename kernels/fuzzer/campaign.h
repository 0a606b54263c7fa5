/* Runs the profile `fuzz`. This process loads no driver: it forks the jobs, monitors the card, groups the
 * findings and reports to the runner. */
#pragma once

#include "kernels/harness/run_plan.h"

/* It forks, so the caller must have only one thread. */
void campaign_run(const WorkerRequest *request, const Device *surveyed);
