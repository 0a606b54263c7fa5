/* One of the parallel processes of a fuzz run. It generates programs, runs them in its driver process, and
 * triages the faults. It sends the campaign `opened` or `not_opened`, then `pending` when it starts to reduce
 * a fault, and `fault` when that fault's triage ends. */
#pragma once

#include "kernels/fuzzer/job_state.h"

/* Waits for the campaign's `go`, and works until the time in it is up. */
void job_work(const FuzzOptions *options, SharedState *shared, Channel *campaign, const char *cache);
