/* Logs the few values that a case takes from the device, such as a group limit or a calibration time. The
 * worker sends them to the runner at once, so that a fault's case can be rebuilt from the seed without a
 * driver, even if this worker dies. */
#pragma once

#include "kernels/harness/run_plan.h"

/* Call it before a variant's case is made. */
void input_log_begin(const PlannedVariant *planned);
/* Serves as CaseContext.record_input, and also logs the time of each calibration case that passed. */
void input_log_add(CaseContext *context, void *bytes, size_t size);

/* Rebuilds `planned->made` from a log. If the fault was in a calibration case, returns that case for the
 * caller to free; otherwise NULL. */
Case *input_log_replay(const RunPlan *run_plan, PlannedVariant *planned, const json_t *log);
