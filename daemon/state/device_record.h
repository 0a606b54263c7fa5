/* All that the daemon remembers of a device beside its runs, and how a run changes it. Pure functions. */
#pragma once

#include "daemon/incidents/fuzz_findings.h"
#include "daemon/incidents/incident_list.h"
#include "daemon/state/driver_change.h"
#include "daemon/state/latest_results.h"
#include "daemon/state/recent_speeds.h"
#include "daemon/state/sign_history.h"
#include "daemon/state/slices.h"
#include "runner/signs/counters.h"

/* In place of a check: the machine went down while the device was being opened. */
#define QUARANTINE_OPEN "open"
enum { FIRST_DEATH_SECONDS = 30 * 24 * 3600 };

/* A check that was running when the machine went down. */
typedef struct {
    char check[96], driver[sizeof(DriverName)];
    int64_t since;
} Quarantine;

/* A zeroed one knows nothing. Times are seconds since 1970. */
typedef struct {
    int64_t applied_run; /* the newest stored run that it has taken in */

    /* Of the last whole run. */
    int64_t tested_at, tested_wall_ns; /* of the last one that tested anything */
    char summary[256];
    bool tested_nothing, had_fault;
    char fixed[256];        /* the known defects that it no longer found */
    char unit_gaps[256];    /* a compute unit that it did not reach, or found slow */
    char unadvertised[256]; /* the checks that went wrong in functions that the driver does not claim */

    char busy[256];        /* why the last run was put off, unless by a hold */
    int64_t excused;       /* seconds spent busy or paused since `tested_at` */
    int64_t excused_since; /* when it last became busy or paused; 0 while it is neither */
    int64_t deep_at;       /* the last deep run, or the first run of any kind */
    int64_t fuzzed_at;     /* the last fuzz run that nothing cut short */
    int64_t hunted_at;     /* the last hunt, likewise */
    char deep_risk[128];   /* why a deep run could disturb other users, or empty */
    int64_t hung_runs;     /* runs in a row that gave up for their timeouts */
    int64_t stuck_worker;
    double verified_operations;         /* in all its runs */
    bool wants_proof, wants_deep_proof; /* a sign has asked for a test, and for one of all its memory */

    Quarantine *quarantines;
    size_t quarantine_count;
    Quarantine *first_deaths; /* checks in which the machine has gone down once, as it may in a power cut */
    size_t first_death_count;
    RunSnapshot snapshot;
    Baselines baselines;
    RecentSpeeds speeds;
    LatestResults latest;
    Slices slices;
    Counters counters;
    SignHistory signs;
    ClosedByPasses closed_by_passes;
    FuzzFindings findings;
    bool unsaved;
    bool has_new_baseline; /* which the recovery copy lacks; other changes do not renew that large file */
} DeviceRecord;

/* Adds the run's observations to `seen`. After a driver change it also adds to the array `comparisons`. True
 * if every check has now run: in this run, or in the slices that it ends. */
bool device_record_take_run(DeviceRecord *record, const Run *run, Observations *seen, json_t *comparisons,
                            LogLines *log);
/* 0 for none. */
void device_record_set_stuck_worker(DeviceRecord *record, int64_t pid);
/* After its incidents were cleared. */
void device_record_forget_faults(DeviceRecord *record);
/* After its incidents have become known defects, with which its last run would have passed. */
void device_record_excuse_faults(DeviceRecord *record);
/* After a known defect was withdrawn, which may have excused a fault of its last run. */
void device_record_doubt_last_run(DeviceRecord *record);
/* Makes its present speed the usual one. */
void device_record_accept_speed(DeviceRecord *record);
/* False if no speed or link was accepted. */
bool device_record_undo_accept_speed(DeviceRecord *record);

/* Time spent busy or paused does not make a device stale. Call it whenever that may have changed. */
void device_record_pause_stale_clock(DeviceRecord *record, bool busy_or_paused, int64_t now);
int64_t device_record_excused_seconds(const DeviceRecord *record, int64_t now);

const Quarantine *device_record_find_quarantine(const DeviceRecord *record, const char *check);
/* Notes that the machine went down in that check. True if it had done so before, and not long ago. */
bool device_record_note_death(DeviceRecord *record, const char *check, const Device *device, int64_t at);
void device_record_quarantine(DeviceRecord *record, const char *check, const Device *device, int64_t now);
/* Lifts the quarantines made under another driver, and those of the checks in `asked`, which may be NULL. */
void device_record_lift_quarantines(DeviceRecord *record, const Device *device, const TextList *asked,
                                    LogLines *log);

void device_record_clear(DeviceRecord *record);
json_t *device_record_to_json(const DeviceRecord *record);
DeviceRecord device_record_from_json(const json_t *json);
json_t *device_record_quarantines_to_json(const DeviceRecord *record);
