/* The reports that `gpuvet report` will write. All are fetched first, so that a refusal leaves no
 * half-written folder. Failures are logged. */
#pragma once

#include "cli/daemon_api.h"

typedef struct {
    char *folder;
    json_t *result;    /* the subject of a bug report, or NULL */
    char *card_report; /* if there is no result */
} PlannedReport;

/* A zeroed one is empty. */
typedef struct {
    PlannedReport *reports;
    size_t count;
} ReportPlan;

ExitStatus report_plan_add_result(ReportPlan *plan, const DaemonApi *api, int64_t id, const char *folder);
/* For a driver's bug, the bug report of each symptom. For any other, those and the card's report. */
ExitStatus report_plan_add_incident(ReportPlan *plan, const DaemonApi *api, int64_t id, const char *folder);
/* Each card's report, and the bug reports of its open incidents. */
ExitStatus report_plan_add_devices(ReportPlan *plan, const DaemonApi *api, const char *selector,
                                   const char *folder);
void report_plan_clear(ReportPlan *plan);
