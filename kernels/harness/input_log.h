/* The little that a case takes from the device. A worker tells the runner as it goes, so that a fault's case
 * can be made again from the seed without a driver, even after that worker has died. */
#pragma once

#include "kernels/harness/run_plan.h"

/* Before a job's case is made. */
void input_log_begin(const PlannedVariant *planned);
/* A Maker.remember, also for the time of each pilot that passed. */
void input_log_add(CaseContext *context, void *bytes, size_t size);

/* Makes `job->made` again from what the runner collected. If the trail ends in a pilot, that was the case at
 * fault, and is returned for the caller to free; else NULL. */
Case *input_log_replay(const RunPlan *run_plan, PlannedVariant *planned, const json_t *log);
