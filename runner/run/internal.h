/* The state of a run in progress, private to runner.c, worker_events.c and attribution.c. */
#pragma once

#include "runner/process/worker.h"
#include "runner/run/evidence.h"
#include "runner/run/variant_results.h"

enum { MAX_VARIANTS = 4096 };

/* What the current worker has reported so far. */
typedef struct {
    bool opened, exiting;
    int64_t shared_work, since_ns;
    const char *phase;
    char variant[128];
    size_t first_check, first_variant;
    bool isolated;
} WorkerState;

typedef struct Runner {
    sd_event *loop;
    Run *run;
    TextList checks; /* those that get a result */
    int64_t timeout_ns, started_ns;
    json_t *request_json; /* the part of the request that is the same for every worker */
    unsigned timeouts, max_timeouts;
    char *interruption; /* the reason given to runner_interrupt */
    const KnownDefects *defects;
    void (*callback)(Run *run, pid_t stuck_worker, void *context);
    void *context;

    VariantResults *variants;      /* one for each of `checks` */
    size_t current, variants_done; /* the running check's index, and its finished variants */
    Worker *worker;
    WorkerState state;
    unsigned open_failures; /* in a row */
    json_t *input_log;      /* what the current variant has read from the device; or NULL */
    VariantResults pending; /* faults of generated kernels that are still being reduced */
    EvidenceCollector *collector;
    bool thorough, tries_all_variants;
    json_t *plans; /* for each check, the names of its variants, as the first worker to plan it gave them */
    pid_t stuck_worker;

    /* If a worker dies while building for several checks, any of them may be the cause. The crash is held
     * here while the checks run in isolation, and is recorded only if none of them crashes in the same way.
     */
    VariantResults unattributed;
    size_t unattributed_check;
    unsigned unattributed_count;
} Runner;

/* attribution.c */
const char *attribution_current_check(const Runner *runner);
void attribution_next_check(Runner *runner);
void attribution_attach_input_log(Runner *runner, Result *variant);
void attribution_move_past_fault(Runner *runner);
/* These two take ownership of the result. */
void attribution_record(Runner *runner, size_t check, Result variant);
void attribution_record_open_failure(Runner *runner, Result failure);
void attribution_skip_remaining(Runner *runner, Outcome outcome, const char *reason);
void attribution_interrupt(Runner *runner, const char *reason);
void attribution_record_crash(Runner *runner, const WorkerEnd *end);
bool attribution_is_isolating(const Runner *runner);
/* At the end of the run. */
void attribution_record_unattributed(Runner *runner);
void attribution_record_pending(Runner *runner);

/* worker_events.c: a WorkerHandlers.event whose context is the runner. */
bool worker_events_take(const char *name, const json_t *event, void *context);
