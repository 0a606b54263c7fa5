#include "runner/runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "common/clock.h"
#include "common/protocol.h"
#include "runner/card_details.h"
#include "runner/findings.h"
#include "runner/inquest.h"
#include "runner/orders.h"
#include "runner/worker.h"

/* For a worker that has finished to go away. */
#define EXIT_LIMIT_NS (10 * NS_PER_SECOND)
enum { MAX_OPEN_FAILURES = 2, MAX_VARIANTS = 4096, MAX_SUSPICIONS = 2, MAX_NOTES = 256 };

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
    Inquest *inquest;
    bool thorough;
    pid_t stuck_worker;

    /* A worker that dies while it builds for several checks has no clear culprit. Its fault waits here while
     * the checks run in isolation, and is recorded only if none of them dies in the same way. */
    Findings suspicion;
    size_t suspect;
    unsigned suspicions;
};

static const char *current_check(const Runner *runner) {
    return runner->checks.items[runner->current];
}

/* Ends a variant's trail. A fault keeps it, with all else that it takes to make its case again. */
static void hand_over_trail(Runner *runner, Result *variant) {
    const DeviceLimits *limits = &runner->run->device.limits;
    json_t *trail = runner->trail;
    runner->trail = NULL;
    if (outcome_is_fault(variant->outcome)) {
        json_t *whole = json_pack(
            "{sI sI sI sb sI sI sI sO*}",                                                             //
            "check_number", (json_int_t)runner->current,                                              //
            "first_check", (json_int_t)runner->state.first_check,                                     //
            "first_variant", (json_int_t)runner->state.first_variant,                                 //
            "isolate", runner->state.isolated,                                                        //
            "free_memory", (json_int_t)limits->free_memory,                                           //
            "features", (json_int_t)limits->features,                                                 //
            "kernel_ns", (json_int_t)(runner->run->profile == PROFILE_SOAK ? 0 : variant->kernel_ns), //
            "inputs",
            runner->run->profile == PROFILE_SOAK ? NULL : json_object_get(variant->evidence, "inputs"));
        json_object_update(whole, trail);
        json_object_set_new(variant->evidence, INQUEST_TRAIL, whole);
    }
    json_decref(trail);
}

static void record(Runner *runner, size_t check, Result variant) {
    known_defects_mark(runner->defects, &runner->run->device, &variant);
    runner->timeouts += variant.outcome == OUTCOME_TIMEOUT && !variant.known_id;
    findings_add(&runner->findings[check], variant);
}

static void next_check(Runner *runner) {
    runner->current++;
    runner->variants_done = 0;
    runner->state.since_ns = clock_monotonic_ns();
    *runner->state.variant = '\0';
}

/* Gives each remaining check the same outcome, which is no fault. */
static void give_up(Runner *runner, Outcome outcome, const char *reason) {
    for (; runner->current < runner->checks.count; runner->current++) {
        Result result = result_new(current_check(runner), NULL);
        result_set(&result, outcome, NULL, NULL, "not run: %s", reason);
        record(runner, runner->current, result);
    }
}

static void give_way(Runner *runner, const char *reason) {
    if (!json_object_get(runner->run->details, "interrupted"))
        json_object_set_new(runner->run->details, "interrupted", json_text(reason));
    /* The search for its culprit is cut short, and it would be pinned on a bystander. */
    if (runner->current < runner->checks.count)
        findings_clear(&runner->suspicion);
    give_up(runner, OUTCOME_BUSY, reason);
}

static void record_open_failure(Runner *runner, Result failure) {
    if (failure.outcome == OUTCOME_BUSY) {
        give_way(runner, failure.message ? failure.message : "the device is busy");
        result_clear(&failure);
        return;
    }
    record(runner, runner->current, failure);
    next_check(runner);
    if (++runner->open_failures == MAX_OPEN_FAILURES)
        give_up(runner, OUTCOME_SKIP, "the device could not be opened");
}

static bool names_current_check(const Runner *runner, const json_t *event) {
    return text_equal(json_get_text(event, "check"), current_check(runner));
}

static bool read_result(const Runner *runner, const json_t *event, Result *result) {
    if (!names_current_check(runner, event) || !result_from_json(event, result))
        return false;
    /* Only the runner says what is stored or known. */
    if (!result->id && !result->known_id)
        return true;
    result_clear(result);
    return false;
}

static bool take_opened(Runner *runner, const json_t *event) {
    Device *device = &runner->run->device, opened;
    if (!device_from_json(event, &opened))
        return false;
    /* The driver may have been upgraded since the survey. */
    memcpy(device->driver_version, opened.driver_version, sizeof device->driver_version);
    device->limits = opened.limits;
    runner->state.opened = true;
    runner->state.phase = PHASE_PREPARE;
    runner->state.since_ns = clock_monotonic_ns();
    runner->open_failures = 0;
    worker_allow(runner->worker, runner->timeout_ns);
    return true;
}

static void expect_exit(Runner *runner) {
    runner->state.leaving = true;
    worker_allow(runner->worker, EXIT_LIMIT_NS);
}

static bool take_looked(Runner *runner, const json_t *event) {
    (void)event;
    worker_allow(runner->worker, runner->timeout_ns);
    return true;
}

static bool take_card(Runner *runner, const json_t *event) {
    card_details_take(runner->run->details, event);
    return true;
}

static bool take_busy(Runner *runner, const json_t *event) {
    const char *reason = json_get_text(event, "reason");
    if (!reason)
        return false;
    give_way(runner, reason);
    if (!runner->state.leaving)
        expect_exit(runner);
    return true;
}

static bool take_not_opened(Runner *runner, const json_t *event) {
    Result failure;
    if (!read_result(runner, event, &failure))
        return false;
    record_open_failure(runner, failure);
    expect_exit(runner);
    return true;
}

static bool take_phase(Runner *runner, const json_t *event) {
    static const char *const phases[] = {PHASE_BUILD, PHASE_PREPARE, PHASE_LAUNCH, PHASE_READ};
    const char *variant = json_get_text(event, "variant");
    for (size_t i = 0; i < COUNT_OF(phases); i++)
        if (text_equal(json_get_text(event, "phase"), phases[i]) && names_current_check(runner, event)) {
            runner->state.phase = phases[i];
            text_copy_line(runner->state.variant, sizeof runner->state.variant, variant ? variant : "");
            return true;
        }
    return false;
}

static bool take_shared_work(Runner *runner, const json_t *event) {
    runner->state.shared_work += json_get_integer(event, "change", 0) > 0 ? 1 : -1;
    return runner->state.shared_work >= 0;
}

static bool take_trail(Runner *runner, const json_t *event) {
    json_decref(runner->trail);
    runner->trail = json_deep_copy(event);
    return json_object_set_new(runner->trail, "notes", json_array()) == 0;
}

static bool take_note(Runner *runner, const json_t *event) {
    json_t *notes = json_object_get(runner->trail, "notes");
    return json_array_size(notes) < MAX_NOTES &&
           json_array_append(notes, json_object_get(event, "bytes")) == 0;
}

static bool take_variant(Runner *runner, const json_t *event) {
    Result variant;
    if (runner->findings[runner->current].count >= MAX_VARIANTS || !read_result(runner, event, &variant))
        return false;
    hand_over_trail(runner, &variant);
    record(runner, runner->current, variant);
    runner->variants_done++;
    runner->state.since_ns = clock_monotonic_ns();
    return true;
}

/* After a fault that ended a worker: a known defect must not hide the variants after it. */
static void move_past_fault(Runner *runner) {
    const Findings *findings = &runner->findings[runner->current];
    const Result *fault = &findings->variants[findings->count - 1];
    if (!fault->known_id || !fault->variant || findings->count >= MAX_VARIANTS)
        next_check(runner);
}

static bool take_retire(Runner *runner, const json_t *event) {
    (void)event;
    if (!runner->variants_done)
        return false;
    move_past_fault(runner);
    expect_exit(runner);
    return true;
}

static bool take_round(Runner *runner, const json_t *event) {
    (void)event;
    worker_allow(runner->worker, runner->timeout_ns);
    return runner->run->profile == PROFILE_SOAK;
}

static bool take_check_done(Runner *runner, const json_t *event) {
    if (!names_current_check(runner, event) || !runner->findings[runner->current].count)
        return false;
    next_check(runner);
    if (runner->current == runner->checks.count)
        expect_exit(runner);
    else
        worker_allow(runner->worker, runner->timeout_ns);
    return true;
}

static bool on_event(const char *name, const json_t *event, void *context) {
    static const struct {
        const char *name;
        bool after_opening;
        bool (*take)(Runner *runner, const json_t *event);
    } events[] = {
        {"opened", false, take_opened},  {"not_opened", false, take_not_opened},
        {"phase", true, take_phase},     {"shared_work", true, take_shared_work},
        {"variant", true, take_variant}, {"check_done", true, take_check_done},
        {"round", true, take_round},     {"retire", true, take_retire},
        {"looked", false, take_looked},  {"trail", true, take_trail},
        {"note", true, take_note},
    };
    Runner *runner = context;
    /* These two may come at any time, even after the last check. */
    if (text_equal(name, "card"))
        return take_card(runner, event);
    if (text_equal(name, "busy"))
        return take_busy(runner, event);
    if (runner->state.leaving)
        return true;
    for (size_t i = 0; i < COUNT_OF(events); i++)
        if (text_equal(name, events[i].name))
            return events[i].after_opening == runner->state.opened && events[i].take(runner, event);
    return false;
}

static Result describe_death(const Runner *runner, const WorkerEnd *end) {
    const WorkerState *state = &runner->state;
    Result death = result_new(current_check(runner), *state->variant ? state->variant : NULL);
    Outcome outcome = end->fate == WORKER_TIMED_OUT ? OUTCOME_TIMEOUT : OUTCOME_CRASH;
    char signature[32], *words = worker_last_words(end);
    snprintf(signature, sizeof signature, "%s:%s", outcome_name(outcome), state->phase);
    result_set(&death, outcome, state->phase, signature, "the worker %s in the %s phase of %s%s", end->how,
               state->phase, death.check, outcome == OUTCOME_CRASH ? words : "");
    if (end->stuck)
        result_set(&death, outcome, state->phase, signature, "%s, and process %d outlived SIGKILL",
                   death.message, (int)end->stuck);
    death.wall_ns = clock_monotonic_ns() - state->since_ns;
    if (*end->errors)
        json_object_set_new(death.evidence, "stderr", json_text(end->errors));
    free(words);
    return death;
}

static bool is_isolating(const Runner *runner) {
    return runner->suspicion.count || runner->suspicions >= MAX_SUSPICIONS;
}

/* A known defect accounts for an earlier death only if it could have caused it, or it would hide a new fault.
 */
static bool accounts_for(const Result *death, const Result *suspicion) {
    return death->outcome == suspicion->outcome &&
           (!death->known_id || text_equal(death->phase, PHASE_BUILD) ||
            (text_equal(death->check, suspicion->check) && text_equal(death->phase, suspicion->phase)));
}

static void record_death(Runner *runner, const WorkerEnd *end) {
    Result death = describe_death(runner, end);
    hand_over_trail(runner, &death);
    if (!runner->state.opened) {
        record_open_failure(runner, death);
    } else if (runner->state.shared_work && !is_isolating(runner) && !end->stuck) {
        findings_add(&runner->suspicion, death);
        runner->suspect = runner->current;
        runner->suspicions++;
    } else {
        known_defects_mark(runner->defects, &runner->run->device, &death);
        if (runner->suspicion.count && accounts_for(&death, runner->suspicion.variants))
            findings_clear(&runner->suspicion);
        record(runner, runner->current, death);
        runner->variants_done++;
        move_past_fault(runner);
    }
}

static void settle_suspicion(Runner *runner) {
    const Result *death = runner->suspicion.variants;
    /* The limit is for one check, so a build for many that outlasts it has done nothing wrong. */
    if (!death || text_equal(death->signature, "timeout:" PHASE_BUILD))
        return;
    Result result = result_copy(death);
    result_set(&result, death->outcome, death->phase, death->signature,
               "%s; it was also building for other checks, and none did this again alone", death->message);
    record(runner, runner->suspect, result);
}

static void deliver(pid_t stuck_worker, void *context) {
    Runner *runner = context;
    Run *run = runner->run;
    inquest_close(runner->inquest);
    runner->inquest = NULL;
    runner->run = NULL;
    runner->callback(run, runner->stuck_worker ? runner->stuck_worker : stuck_worker, runner->context);
}

/* A device that hangs, or that someone else wants, is left alone. */
static bool may_shrink(const Runner *runner) {
    return !runner->stuck_worker && !runner->interruption && !runner->timeouts &&
           !json_object_get(runner->run->details, "interrupted") &&
           (runner->thorough || !json_object_get(runner->orders, "only_check"));
}

static void hold_inquest(Runner *runner) {
    json_t *orders = json_pack("{so}", "checks", json_text_list(&runner->checks));
    json_object_update(orders, runner->orders);
    InquestRequest request = {
        .run = runner->run,
        .orders = orders,
        .shrink_ns = may_shrink(runner) ? inquest_shrink_ns(runner->run->profile, runner->thorough) : 0,
        .shrinks_known = runner->thorough};
    runner->inquest = inquest_open(runner->loop, &request, deliver, runner);
    json_decref(orders);
    if (!runner->inquest)
        deliver(0, runner);
}

static void finish(Runner *runner, pid_t stuck_worker) {
    settle_suspicion(runner);
    Run *run = runner->run;
    for (size_t i = 0; i < runner->checks.count; i++) {
        Result merged = findings_merge(&runner->findings[i], runner->checks.items[i]);
        /* A defect of the optimiser is not fixed by turning that off. */
        if (!json_is_true(json_object_get(runner->orders, "unoptimised")))
            findings_note_fixed(&runner->findings[i], runner->defects, &run->device, &merged);
        *APPEND(run->results, run->result_count) = merged;
    }
    run->finished = clock_wall_seconds();
    run->wall_ns = clock_monotonic_ns() - runner->started_ns;
    run_summarise(run);
    runner->stuck_worker = stuck_worker;
    hold_inquest(runner);
}

static void start_worker(Runner *runner);

static void on_end(const WorkerEnd *end, void *context) {
    Runner *runner = context;
    if (end->fate == WORKER_NOT_STARTED) {
        /* That says nothing about the device. */
        char *reason = xasprintf("the worker %s", end->how);
        give_up(runner, OUTCOME_SKIP, reason);
        free(reason);
    } else if (!runner->state.leaving && end->fate != WORKER_STOPPED) {
        record_death(runner, end);
    }
    if (runner->interruption && runner->current < runner->checks.count)
        give_way(runner, runner->interruption);
    if (end->stuck)
        give_up(runner, OUTCOME_SKIP, "an earlier worker is stuck in the driver");
    if (runner->max_timeouts && runner->timeouts >= runner->max_timeouts) {
        char *reason = xasprintf("the device has had %u timeout%s in this run", runner->timeouts,
                                 runner->timeouts == 1 ? "" : "s");
        give_up(runner, OUTCOME_SKIP, reason);
        free(reason);
    }
    worker_close(runner->worker);
    runner->worker = NULL;
    if (runner->current < runner->checks.count)
        start_worker(runner);
    else
        finish(runner, end->stuck);
}

static void start_worker(Runner *runner) {
    static const WorkerHandlers handlers = {on_event, on_end};
    const Run *run = runner->run;
    TextList remaining = {runner->checks.items + runner->current, runner->checks.count - runner->current};
    json_t *request =
        json_pack("{sb so sI}", "isolate", is_isolating(runner), "checks", json_text_list(&remaining),
                  "first_variant", (json_int_t)runner->variants_done);
    json_object_update(request, runner->orders);
    char *argument = json_to_line(request);
    runner->state = (WorkerState){.phase = PHASE_OPEN,
                                  .since_ns = clock_monotonic_ns(),
                                  .leaving = !remaining.count,
                                  .first_check = runner->current,
                                  .first_variant = runner->variants_done,
                                  .isolated = is_isolating(runner)};
    runner->worker = worker_open(runner->loop, run->device.library, "run", argument, &handlers, runner);
    worker_allow(runner->worker, runner->timeout_ns + PROTOCOL_LOOK_SECONDS * NS_PER_SECOND);
    free(argument);
    json_decref(request);
}

Runner *runner_open(sd_event *loop, const RunRequest *request, RunCallback *callback, void *context) {
    Runner *runner = xmalloc(sizeof *runner);
    *runner = (Runner){
        .loop = loop,
        .run = run_new(),
        .timeout_ns =
            request->timeout_ns ? request->timeout_ns : profile_default_timeout_ns(request->profile),
        .started_ns = clock_monotonic_ns(),
        .orders = orders_make(request),
        .max_timeouts = request->max_timeouts,
        .thorough = request->thorough,
        .defects = request->defects,
        .callback = callback,
        .context = context,
    };
    if (request->only_check)
        text_list_add(&runner->checks, request->only_check);
    for (size_t i = 0; !request->only_check && i < request->checks->count; i++)
        text_list_add(&runner->checks, request->checks->items[i]);
    runner->findings = xcalloc(runner->checks.count, sizeof(Findings));
    struct utsname system;
    if (uname(&system) == 0)
        json_object_set_new(runner->run->details, "kernel", json_text(system.release));
    runner->run->device = *request->device;
    runner->run->profile = request->profile;
    runner->run->seed = request->seed;
    runner->run->started = clock_wall_seconds();
    start_worker(runner);
    return runner;
}

void runner_close(Runner *runner) {
    if (!runner)
        return;
    worker_close(runner->worker);
    inquest_close(runner->inquest);
    json_decref(runner->trail);
    for (size_t i = 0; i < runner->checks.count; i++)
        findings_clear(&runner->findings[i]);
    findings_clear(&runner->suspicion);
    free(runner->findings);
    json_decref(runner->orders);
    free(runner->interruption);
    text_list_clear(&runner->checks);
    run_free(runner->run);
    free(runner);
}

void runner_interrupt(Runner *runner, const char *reason) {
    if (runner->inquest)
        inquest_hurry(runner->inquest);
    if (!runner->worker || runner->interruption)
        return;
    runner->interruption = xstrdup(reason);
    worker_stop(runner->worker);
}

RunProgress runner_progress(const Runner *runner) {
    bool running = runner->current < runner->checks.count;
    return (RunProgress){.done = runner->current,
                         .total = runner->checks.count,
                         .check = running ? current_check(runner) : "",
                         .phase = running           ? runner->state.phase
                                  : runner->inquest ? "evidence"
                                                    : ""};
}
