/* One of a campaign's processes. It makes programs, has its tester run them, and looks into the faults. It
 * tells the campaign `opened` or `not_opened`, and then each `fault`; one that it
 * sets out to reduce is `pending` first. */
#pragma once

#include "kernels/fuzzer/job_state.h"

/* Waits for the campaign's `go`, and works until the time in it is up. */
void job_work(const FuzzOptions *options, SharedState *shared, Channel *campaign, const char *cache);
