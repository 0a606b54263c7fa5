/* A run of the profile `fuzz`. The worker loads no driver itself: it watches the card, speaks to the runner,
 * and groups what its lanes find. */
#pragma once

#include "kernels/harness/run_plan.h"

/* `settings` is the request's member "fuzz". The caller must have only one thread. */
void campaign_run(const WorkerRequest *request, const Device *surveyed);
