/* The same run on several devices at once. */
#pragma once

#include "cli/command.h"
#include "runner/run/runner.h"

typedef struct {
    Run **runs; /* those that finished, in the order of the devices */
    size_t run_count;
} MultiRun;

/* Carries out `request` on each device, showing progress. If interrupted, kills the workers. */
void multi_run_execute(MultiRun *multi, sd_event *loop, RunRequest request, const Device *devices,
                       size_t device_count);
/* Logs an error if nothing was tested. */
ExitStatus multi_run_exit_status(const MultiRun *multi);
void multi_run_clear(MultiRun *multi);
