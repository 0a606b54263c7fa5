/* The same run on several devices at once. */
#pragma once

#include "cli/command.h"
#include "runner/run/runner.h"

typedef struct {
    Run **runs; /* those that finished, in the order of the devices */
    size_t run_count;
} Batch;

/* Carries out `request` on each device, showing progress. If interrupted, kills the workers. */
void batch_run(Batch *batch, sd_event *loop, RunRequest request, const Device *devices, size_t device_count);
/* Complains if nothing was tested. */
ExitStatus batch_judge(const Batch *batch);
void batch_clear(Batch *batch);
