/* All that the daemon knows of the machine, in memory. Nothing here waits, logs or reads a clock. */
#pragma once

#include "daemon/schedule.h"
#include "daemon/verdict.h"
#include "runner/runner.h"
#include "runner/survey.h"

typedef struct {
    DeviceHistory history;
    Presence presence;
    bool selected;
    bool awaited; /* its driver has yet to answer the survey in flight */
    Place place;  /* set while it is testable */
    Turn turn;
    bool running;   /* from the start of a run until its write has ended */
    Runner *runner; /* NULL during that write */
    pid_t stuck_worker;
} RigDevice;

typedef struct {
    const char *selector;
    Schedule schedule;
    RigDevice *devices; /* every one ever seen; a survey may move the array */
    size_t device_count;
    json_t *drivers;
    TextList driver_problems;
    char *no_device; /* why the last complete survey found nothing to test, or NULL */
    bool surveyed;   /* a survey has been completed */
    Problem storage; /* why writes fail; empty while they succeed */
    size_t lost_runs;
} Rig;

/* Takes each history's last run. `selector` must outlive the rig. */
Rig rig_new(const char *selector, Schedule schedule, const DeviceHistory *histories, size_t count);
/* The runners must be closed. */
void rig_clear(Rig *rig);
RigDevice *rig_find(const Rig *rig, const char *id);
/* Selected and found. */
bool rig_is_testable(const RigDevice *device);

/* Times are in seconds since 1970. */
void rig_apply_survey(Rig *rig, const Inventory *inventory, int64_t now);
/* Takes the run. */
void rig_apply_run(Rig *rig, Run *run);
Verdict rig_device_verdict(const Rig *rig, const RigDevice *device, int64_t now);
/* The worst selected device's state, or untested with none. */
Verdict rig_verdict(const Rig *rig, int64_t now);
