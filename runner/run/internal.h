/* A run in progress, as the parts of the runner share it. */
#pragma once

#include "runner/process/worker.h"
#include "runner/run/evidence.h"
#include "runner/run/runner.h"
#include "runner/run/variant_results.h"

enum { MAX_VARIANTS = 4096 };

/* What the present worker has said so far. */
typedef struct {
    bool opened, leaving;
    int64_t shared_work, since_ns;
    const char *phase;
    char variant[128];
    size_t first_check, first_variant;
    bool isolated;
} WorkerState;

struct Runner {
    sd_event *loop;
    Run *run;
    TextList checks; /* those that get a result */
    int64_t timeout_ns, started_ns;
    json_t *orders; /* the part of the request that is the same for every worker */
    unsigned timeouts, max_timeouts;
    char *interruption; /* the reason given to runner_interrupt */
    const KnownDefects *defects;
    RunCallback *callback;
    void *context;

    Findings *findings;            /* beside `checks` */
    size_t current, variants_done; /* the check, and how far it has come */
    Worker *worker;
    WorkerState state;
    unsigned open_failures; /* in a row */
    json_t *trail;          /* what the present variant has taken from the device; or NULL */
    Findings pending;       /* faults of generated kernels that are still being reduced */
    Inquest *inquest;
    bool thorough;
    pid_t stuck_worker;

    /* A worker that dies while it builds for several checks has no clear culprit. Its fault waits here while
     * the checks run in isolation, and is recorded only if none of them dies in the same way. */
    Findings suspicion;
    size_t suspect;
    unsigned suspicions;
};

const char *runner_current_check(const Runner *runner);
void runner_next_check(Runner *runner);
void runner_hand_over_trail(Runner *runner, Result *variant);
void runner_move_past_fault(Runner *runner);
/* A WorkerHandlers.event, whose context is the runner. */
bool runner_take_event(const char *name, const json_t *event, void *context);

/* These two take the result. */
void blame_record(Runner *runner, size_t check, Result variant);
void blame_open_failure(Runner *runner, Result failure);
void blame_give_up(Runner *runner, Outcome outcome, const char *reason);
void blame_give_way(Runner *runner, const char *reason);
void blame_death(Runner *runner, const WorkerEnd *end);
bool blame_is_isolating(const Runner *runner);
/* At the end of the run. */
void blame_settle_suspicion(Runner *runner);
void blame_settle_pending(Runner *runner);
