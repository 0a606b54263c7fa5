/* gpuvet run --report: a folder for each fault that the runs found. */
#pragma once

#include "cli/multi_run.h"

typedef struct {
    const char *folder;
    bool anonymous;
    const json_t *catalogue;
    sd_event *loop;
    RunRequest request; /* of those runs; a crash or an error is run again to see how often it repeats */
} FaultReportOptions;

/* Says where the files are, on the standard error. False, after logging an error, if any could not be
 * written. */
bool fault_reports_write(const FaultReportOptions *options, const MultiRun *multi);
