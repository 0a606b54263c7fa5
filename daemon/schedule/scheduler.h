/* What each device is running, and what waits for it. Nothing here waits, writes or reads a clock. */
#pragma once

#include "daemon/schedule/rounds.h"
#include "daemon/schedule/task.h"
#include "daemon/state/rig.h"
#include "runner/run/runner.h"
#include "runner/signs/reader.h"

typedef struct {
    Turn turn;
    int64_t backoff_rounds; /* turns that it skips, after runs that hung */
    bool last_was_quick;    /* its last task was a scheduled quick run */
    Task *queued;           /* triggers and replays, oldest first */
    size_t queued_count;
    int64_t proof_at;              /* the monotonic time from which a sign may get a run */
    CardUse use;                   /* at the last reading */
    bool may_slice;                /* the last two readings allow it, and none has begun since */
    PassHistory qualifying_passes; /* of the qualification under way */

    Task task;          /* from the start of a run until that is stored; else of the kind none */
    Runner *runner;     /* NULL while the run is being stored */
    char *marker;       /* the path of that runner's crash marker */
    bool findings_fail; /* that setting, as the runner began */
    bool pausing;       /* a hold has interrupted the runner */
} DeviceSchedule;

/* The rig's devices come and go only through these functions, so that the two arrays stay in step. */
typedef struct {
    Rig *rig;
    Rounds rounds;
    DeviceSchedule *devices;      /* one for each of the rig's */
    Qualification *qualification; /* the one under way, or NULL: see qualifying.h */
    bool unsaved;                 /* a queue has changed */
} Scheduler;

/* `queued` is from scheduler_queues_to_json, or NULL. */
Scheduler scheduler_new(Rig *rig, const json_t *queued, uint64_t seed, Moment now);
/* The runners must be closed. */
void scheduler_clear(Scheduler *scheduler);
DeviceSchedule *scheduler_of(const Scheduler *scheduler, const RigDevice *device);

/* After the configuration has changed. */
void scheduler_reconfigure(Scheduler *scheduler, Moment now);
void scheduler_take_inventory(Scheduler *scheduler, const Inventory *inventory, int64_t now);
/* The device must have no task. */
void scheduler_forget(Scheduler *scheduler, RigDevice *device, int64_t now);

/* Gives its turn in this round to each device whose driver has answered. */
void scheduler_offer_turns(Scheduler *scheduler, int64_t now_ns);
/* When a testable device's next quick run is expected, in monotonic time. */
int64_t scheduler_next_quick(const Scheduler *scheduler, const RigDevice *device, int64_t now_ns);
/* Copies the task. */
void scheduler_enqueue(Scheduler *scheduler, const RigDevice *device, const Task *task);
/* As the daemon stops: a trigger or replay that it has cut short waits for the next start. */
void scheduler_requeue_task(Scheduler *scheduler, const RigDevice *device);
json_t *scheduler_queues_to_json(const Scheduler *scheduler);
/* After a known defect was withdrawn: it runs at once, and is untested until then if its last run had a
 * fault. */
void scheduler_retest_known_defects(Scheduler *scheduler, RigDevice *device, Moment now);
/* After its last incident was cleared: it is tested at once, and its past faults count no more. */
void scheduler_start_afresh(Scheduler *scheduler, RigDevice *device, Moment now);
/* Takes a reading between runs. Its device may have been forgotten. */
void scheduler_take_reading(Scheduler *scheduler, const Reading *reading, Moment now);
/* After a line of the kernel's log: the process that it names needs a moment to leave the card. */
void scheduler_delay_proof(Scheduler *scheduler, const RigDevice *device, Moment now);
/* Ends the device's task, and gives its run to the rig. */
void scheduler_take_run(Scheduler *scheduler, const Run *run, Moment now);
