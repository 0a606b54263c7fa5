/* The same run on several devices at once. */
#pragma once

#include "cli/command.h"
#include "cli/untested.h"
#include "runner/run/runner.h"

typedef struct {
    Run **runs; /* those that finished, in the order of the devices */
    size_t run_count;
    UnlistedGpu *unlisted; /* the selected cards that could have no run */
    size_t unlisted_count;
    /* Only for `gpuvet run`: */
    const Options *options;
    const json_t *files; /* the user's own checks */
    json_t *problems;    /* see run_problems.h */
    bool has_broken_driver;
} MultiRun;

/* Carries out `request` on each device, showing progress. If interrupted, kills the workers. */
void multi_run_execute(MultiRun *multi, sd_event *loop, RunRequest request, const Device *devices,
                       size_t device_count);
/* The caller frees the array, which borrows from `multi`. */
Untested *multi_run_list_untested(const MultiRun *multi, size_t *count);
/* Logs an error if there is no fault but some card was not tested. */
ExitStatus multi_run_exit_status(const MultiRun *multi);
void multi_run_clear(MultiRun *multi);
