/* The rig's open incidents. Observations open and end symptoms; incident_list_judge then groups the symptoms
 * by cause, and so opens, merges and closes the incidents. Pure functions. */
#pragma once

#include "common/util/log_lines.h"
#include "daemon/incidents/incident.h"

typedef struct IncidentList IncidentList;

/* How often passes have ended a device's symptoms lately. A zeroed one says never. */
typedef struct {
    int64_t closed_at, closed_before_at; /* the last time, and the time before */
    int64_t closed_run;                  /* the run that had opened the last ones */
} ClosedByPasses;

/* `stored` is an array from incident_to_stored. `log` must outlive the list. */
IncidentList *incident_list_open(const json_t *stored, int64_t last_id, LogLines *log);
void incident_list_close(IncidentList *list);

/* The incidents of a device, or with NULL of any, oldest first. NULL past the last. */
const Incident *incident_list_at(const IncidentList *list, const char *device, size_t index);
size_t incident_list_count(const IncidentList *list, const char *device);
const Incident *incident_list_find(const IncidentList *list, int64_t id);
/* The device's most urgent one, or NULL. */
const Incident *incident_list_worst(const IncidentList *list, const char *device);
/* Whether the device has an open crash, timeout or error. */
bool incident_list_has_crash(const IncidentList *list, const char *device);
/* Whether it has a symptom that a reset or a reboot would mend. */
bool incident_list_awaits_reset(const IncidentList *list, const char *device);
/* Adds the checks and the compute units of the device's open symptoms. */
void incident_list_add_failures(const IncidentList *list, const char *device, TextList *checks,
                                UnitSet *units);
/* What the last judgement asked for, most urgent first. */
const Rerun *incident_list_reruns(const IncidentList *list, size_t *count);
int64_t incident_list_last_id(const IncidentList *list);

/* Each of these changes only symptoms, so call incident_list_judge afterwards. */

/* Takes what was seen on one device. Call incident_list_expect_retries first if that was a whole run. */
void incident_list_take(IncidentList *list, const Observations *seen, PassHistory *passes,
                        ClosedByPasses *history);
void incident_list_expect_retries(IncidentList *list, const char *device);
void incident_list_begin_rerun(IncidentList *list, const Rerun *rerun);
/* After the run's observations. Its symptom may have ended meanwhile. */
void incident_list_take_rerun(IncidentList *list, const Rerun *rerun, const Run *run);
/* Ends a device's symptoms in that incident, or with 0 in all. `how` is a word for programs. */
void incident_list_end(IncidentList *list, int64_t id, const char *device, const char *how, const char *note,
                       int64_t now);
/* Ends the device's symptom of that sign, as cleared. */
void incident_list_end_report(IncidentList *list, const char *device, const Sign *sign, const char *note,
                              int64_t now);
/* After the device has passed a qualification: ends the symptoms whose every variant is among its `passes`,
 * and with `ends_reports` what the card has reported. */
void incident_list_end_qualified(IncidentList *list, const Device *device, const PassHistory *passes,
                                 bool ends_reports, const char *note, int64_t now);
/* Ends the device's symptoms whose every fault is now a known defect. */
void incident_list_end_known(IncidentList *list, const KnownDefects *defects, const Device *device,
                             int64_t now);

/* `devices` are all of the rig's. `driver_severity` is what a driver's bug gets. */
void incident_list_judge(IncidentList *list, const DeviceView *devices, size_t device_count,
                         Severity driver_severity, int64_t now);

/* An array of the incidents that have changed since the last call, closed ones too. */
json_t *incident_list_take_unsaved(IncidentList *list);
/* After that array could not be stored. */
void incident_list_restore_unsaved(IncidentList *list, const json_t *incidents);
/* An array of all open ones, as they are stored. */
json_t *incident_list_to_stored(const IncidentList *list);
