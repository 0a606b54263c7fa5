/* All that the daemon knows of the machine, in memory. Nothing here waits, logs or reads a clock. */
#pragma once

#include "daemon/holds.h"
#include "daemon/outbox.h"
#include "daemon/passes.h"
#include "daemon/schedule.h"
#include "daemon/task.h"
#include "daemon/verdict.h"
#include "db/database.h"
#include "runner/discovery/unlisted.h"
#include "runner/run/runner.h"
#include "settings/config.h"

typedef struct {
    int64_t monotonic_ns;
    int64_t wall; /* seconds since 1970 */
} Moment;

typedef struct {
    KnownDevice sighting;
    Run *last_run; /* without its results, or NULL; never a rerun */
    Dossier dossier;
    Presence presence;
    bool selected;
    bool with_guest; /* absent, since a virtual machine has its card; it is not selected meanwhile */
    bool awaited;    /* its driver has yet to answer the survey in flight */
    Place place;     /* set while it is testable */
    Turn turn;
    int64_t turns_to_sit_out; /* after runs that hung */
    Task *triggers;           /* waiting, oldest first */
    size_t trigger_count;
    Task task;           /* from the start of a run until its write has ended; else of the kind none */
    bool last_was_quick; /* by the schedule */
    Runner *runner;      /* NULL during that write */
    char *marker;        /* the path of that runner's */
    bool pausing;        /* a hold has interrupted that runner */
} RigDevice;

typedef struct {
    const Config *config;
    char kernel[72];
    Schedule schedule;
    RigDevice *devices; /* every one seen and not forgotten; a survey may move the array */
    size_t device_count;
    UnlistedGpu *unlisted;
    size_t unlisted_count;
    Holds holds;
    bool holds_unsaved;
    Outbox outbox;
    Passes passes;
    Journal journal;
    json_t *drivers;
    TextList driver_problems;
    char *no_device; /* why the last complete survey found nothing to test, or NULL */
    bool surveyed;   /* a survey has been completed */
    Problem storage; /* why writes fail; empty while they succeed */
    size_t lost_runs;
    char *set_aside;   /* where a corrupt database was moved at start, or NULL */
    Problem reloading; /* why the last reload failed, or empty */
    uint64_t revision; /* grows with every change */
} Rig;

Moment moment_now(void);

/* Takes all in `stored`. `config` must outlive the rig. */
Rig rig_new(const Config *config, Stored *stored, uint64_t seed, Moment now);
/* The runners must be closed. */
void rig_clear(Rig *rig);
/* After the configuration has changed. */
void rig_reconfigure(Rig *rig, Moment now);

RigDevice *rig_find(const Rig *rig, const char *id);
/* The open incident, and the device that has it. */
Incident *rig_find_incident(const Rig *rig, int64_t id, RigDevice **owner);
/* Selected and found. */
bool rig_is_testable(const RigDevice *device);

/* Times are in seconds since 1970. */
void rig_apply_survey(Rig *rig, const Inventory *inventory, int64_t now);
/* For a device that is absent. */
void rig_note_guest(const Rig *rig, RigDevice *device, bool with_guest);
/* Takes the array. */
void rig_apply_bus(Rig *rig, UnlistedGpu *cards, size_t count);
/* Ends the device's task. Takes the run. */
void rig_apply_run(Rig *rig, Run *run, Moment now);
/* After its last incident was cleared: it is tested at once, and its past faults count no more. */
void rig_give_fresh_start(RigDevice *device, Moment now);
/* Closes its incidents. It must have no task. */
void rig_forget(Rig *rig, RigDevice *device, int64_t now);
void rig_close_known(Rig *rig, const KnownDefects *defects, int64_t now);
