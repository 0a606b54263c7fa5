#include "runner/run/runner.h"

#include <stdlib.h>
#include <sys/utsname.h>

#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "runner/run/internal.h"
#include "runner/run/request_json.h"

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
           !*runner->run->details.interrupted &&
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
    /* Generated kernels come reduced, with their cases. */
    if (runner->run->profile != PROFILE_FUZZ)
        runner->inquest = inquest_open(runner->loop, &request, deliver, runner);
    json_decref(orders);
    if (!runner->inquest)
        deliver(0, runner);
}

static void finish(Runner *runner, pid_t stuck_worker) {
    blame_settle_suspicion(runner);
    blame_settle_pending(runner);
    Run *run = runner->run;
    for (size_t i = 0; i < runner->checks.count; i++) {
        if (run->profile == PROFILE_FUZZ) {
            fuzzing_add_results(&runner->findings[i], run);
            continue;
        }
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
        blame_give_up(runner, OUTCOME_SKIP, reason);
        free(reason);
    } else if (!runner->state.leaving && end->fate != WORKER_STOPPED) {
        blame_death(runner, end);
    }
    if (runner->interruption && runner->current < runner->checks.count)
        blame_give_way(runner, runner->interruption);
    if (end->stuck)
        blame_give_up(runner, OUTCOME_SKIP, "an earlier worker is stuck in the driver");
    if (runner->max_timeouts && runner->timeouts >= runner->max_timeouts) {
        char *reason = xasprintf("the device has had %u timeout%s in this run", runner->timeouts,
                                 runner->timeouts == 1 ? "" : "s");
        blame_give_up(runner, OUTCOME_SKIP, reason);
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
    static const WorkerHandlers handlers = {runner_take_event, on_end};
    const Run *run = runner->run;
    TextList remaining = {runner->checks.items + runner->current, runner->checks.count - runner->current};
    json_t *request =
        json_pack("{sb so sI}", "isolate", blame_is_isolating(runner), "checks", json_text_list(&remaining),
                  "first_variant", (json_int_t)runner->variants_done);
    json_object_update(request, runner->orders);
    char *argument = json_to_line(request);
    runner->state = (WorkerState){.phase = PHASE_OPEN,
                                  .since_ns = clock_monotonic_ns(),
                                  .leaving = !remaining.count,
                                  .first_check = runner->current,
                                  .first_variant = runner->variants_done,
                                  .isolated = blame_is_isolating(runner)};
    runner->worker = worker_open(runner->loop, run->device.library, "run", argument, &handlers, runner);
    worker_set_deadline(runner->worker, runner->timeout_ns + PROTOCOL_LOOK_SECONDS * NS_PER_SECOND);
    free(argument);
    json_decref(request);
}

static int64_t worker_timeout_ns(const RunRequest *request) {
    /* That worker keeps the deadlines of its children, and has only to stay alive. */
    if (request->profile == PROFILE_FUZZ)
        return profile_default_timeout_ns(PROFILE_QUICK);
    return request->timeout_ns ? request->timeout_ns : profile_default_timeout_ns(request->profile);
}

Runner *runner_open(sd_event *loop, const RunRequest *request, RunCallback *callback, void *context) {
    Runner *runner = xmalloc(sizeof *runner);
    *runner = (Runner){
        .loop = loop,
        .run = run_new(),
        .timeout_ns = worker_timeout_ns(request),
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
        text_copy_line(runner->run->details.kernel, KERNEL_RELEASE_SIZE, system.release);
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
    findings_clear(&runner->pending);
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
                         .check = running ? runner_current_check(runner) : "",
                         .phase = running           ? runner->state.phase
                                  : runner->inquest ? "evidence"
                                                    : ""};
}
