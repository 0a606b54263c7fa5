/* The rig's open incidents: the one place where they are opened and closed. Pure functions. */
#pragma once

#include "common/util/log_lines.h"
#include "daemon/incidents/incident.h"

typedef struct IncidentList IncidentList;

/* How often passes have closed a device's incidents lately. A zeroed one says never. */
typedef struct {
    int64_t closed_at, closed_before_at; /* the last time, and the time before */
    int64_t closed_run;                  /* the run that had opened the last ones */
} ClosedByPasses;

/* `open` is an array of stored incidents, and `passes` the stored pass history. `log` must outlive it. */
IncidentList *incident_list_open(const json_t *open, const json_t *passes, int64_t last_id, LogLines *log);
void incident_list_close(IncidentList *list);

/* A device's incidents, oldest first. NULL past the last. */
const Incident *incident_list_at(const IncidentList *list, const char *device, size_t index);
size_t incident_list_count(const IncidentList *list, const char *device);
const Incident *incident_list_find(const IncidentList *list, int64_t id);
/* Wrong answers come first. NULL with none. */
const Incident *incident_list_worst(const IncidentList *list, const char *device);

/* Takes what was seen on one device. Call incident_list_expect_retries first if that was a whole run. */
void incident_list_take(IncidentList *list, const Observations *seen, ClosedByPasses *history);
void incident_list_expect_retries(IncidentList *list, const char *device);
void incident_list_begin_rerun(IncidentList *list, const Rerun *rerun);
/* `run` is NULL if the rerun cannot be made. The incident may have been closed meanwhile. */
void incident_list_take_rerun(IncidentList *list, const Rerun *rerun, const Run *run, bool sibling_is_alike);

/* `how` is one word for programs, and `note` is for people. */
void incident_list_end(IncidentList *list, int64_t id, const char *how, const char *note, int64_t now);
/* Closes the device's incidents whose every fault is now a known defect. */
void incident_list_end_known(IncidentList *list, const KnownDefects *defects, const Device *device,
                             int64_t now);

/* An array of the incidents that have changed since the last call, closed ones too. */
json_t *incident_list_take_unsaved(IncidentList *list);
/* After that array could not be stored. */
void incident_list_restore_unsaved(IncidentList *list, const json_t *incidents);
PassHistory *incident_list_passes(IncidentList *list);
