/* One run that a device is to make, and why. */
#pragma once

#include "common/util/clock.h"
#include "daemon/incidents/rerun.h"
#include "runner/qualify/qualification.h"

typedef enum {
    TASK_NONE,
    TASK_SCHEDULED,
    TASK_DRIVER_CHANGE, /* a scheduled quick run, on the seed of the last */
    TASK_PROOF,         /* a whole run that a sign has asked for */
    TASK_SLICE,         /* some checks of quick, beside another process */
    TASK_RESUME,        /* the rest of quick, after holds have cut its runs short */
    TASK_QUALIFY,
    TASK_TRIGGER,
    TASK_REPLAY,       /* a stored result, which a user wants run again */
    TASK_INCIDENT,     /* a rerun that an incident asks for, which may be another device's */
    TASK_FINDING,      /* a generated kernel that an earlier driver got wrong */
    TASK_MACHINE_DOWN, /* no worker: it keeps the device from other tasks while that run is stored */
} TaskKind;

/* How long a soak lasts when it is run again for one check. */
#define TASK_RERUN_NS (10 * NS_PER_SECOND)

#define TASK_FOLLOW_UP_HUNT_NS (60 * NS_PER_SECOND)

/* It owns its lists. */
typedef struct {
    TaskKind kind;
    Profile profile;
    uint64_t seed;
    int64_t duration_ns;
    union {
        struct {
            TextList globs; /* empty for the configured checks */
            bool force;     /* it runs even beside another process */
        } trigger;
        struct {
            RerunTarget target;
            int64_t result;
            bool unoptimised;
            TextList built_with; /* the checks of the result's run; empty for the configured ones */
        } replay;
        Rerun incident;
        RerunTarget finding;
        QualifyRun qualify;
    };
} Task;

/* NULL unless the task runs one check again. */
const RerunTarget *task_target(const Task *task);
RerunKind task_rerun_kind(const Task *task);
/* Says in a finished run's details why it was made. */
void task_label_run(const Task *task, RunDetails *details);
/* Only for a trigger or a replay. */
json_t *task_to_json(const Task *task);
Task task_from_json(const json_t *json);
Task task_copy(const Task *task);
void task_clear(Task *task);
