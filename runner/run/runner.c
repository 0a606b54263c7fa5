#include "runner/run/runner.h"
#include "runner/run/check_files.h"

#include <stdlib.h>
#include <sys/utsname.h>

#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "runner/run/environment.h"
#include "runner/run/internal.h"

static json_t *list_known_crashes(const RunRequest *request) {
    json_t *crashes = json_array();
    for (size_t i = 0; request->profile == PROFILE_QUICK && i < request->checks->count; i++) {
        const char *check = request->checks->items[i];
        if (request->share || !(request->named && text_list_has(request->named, check)))
            known_defects_list_crashes(request->defects, request->device, check, crashes);
    }
    return crashes;
}

/* A path need not be UTF-8, as JSON must. */
static json_t *path_to_json(const char *path) {
    json_t *bytes = json_array();
    for (; path && *path; path++)
        json_array_append_new(bytes, json_integer((unsigned char)*path));
    return bytes;
}

static json_t *fuzz_to_json(const RunRequest *request) {
    const FuzzRequest *fuzz = &request->fuzz;
    json_int_t jobs = fuzz->jobs ? fuzz->jobs : fuzz_default_jobs(1);
    json_int_t timeout_ns =
        request->timeout_ns ? request->timeout_ns : profile_default_timeout_ns(PROFILE_FUZZ);
    return json_pack("{sb sI sI sI so so}", "reduces_hangs", fuzz->reduces_hangs, "jobs", jobs, "programs",
                     (json_int_t)fuzz->programs, "timeout_ns", timeout_ns, "case_folder",
                     path_to_json(fuzz->case_files), "case_hash", json_hex(fuzz->case_hash));
}

static void add_user_choices(json_t *json, const RunRequest *request) {
    json_t *files = json_object();
    for (size_t i = 0; i <= request->checks->count; i++) {
        const char *check = i < request->checks->count ? request->checks->items[i] : request->only_check;
        if (check && json_object_get(request->files, check))
            json_object_set(files, check, json_object_get(request->files, check));
    }
    json_object_update_new(
        json, json_pack("{so so* so* so sb sb}",                                                  //
                        "files", files,                                                           //
                        "selected", request->selected ? json_text_list(request->selected) : NULL, //
                        "excluded", request->excluded ? json_text_list(request->excluded) : NULL, //
                        "build_options", json_text(request->build_options),                       //
                        "lists_left_out", request->lists_left_out && !request->only_check,        //
                        "only_lists", request->only_lists));
}

/* The request without the place at which a worker starts. It has "checks" only if every worker gets the same.
 */
static json_t *request_to_json(const RunRequest *request) {
    json_t *json = json_pack("{so ss so sI sb sb so so}",                     //
                             "device", device_to_json(request->device),       //
                             "profile", profile_name(request->profile),       //
                             "seed", json_hex(request->seed),                 //
                             "duration_ns", (json_int_t)request->duration_ns, //
                             "unoptimised", request->unoptimised,             //
                             "ignore_use", request->ignore_use,               //
                             "known_crashes", list_known_crashes(request),    //
                             "avoid", request->avoid ? json_deep_copy(request->avoid) : json_array());
    json_object_set_new(json, "marker", path_to_json(request->marker));
    json_object_set_new(json, "share", json_string(share_mode_names[request->share]));
    json_object_set_new(json, "units", unit_set_to_json(&request->units));
    json_object_set_new(json, "repeats", json_boolean(request->repeats));
    json_object_set_new(json, "takes_all_memory", json_boolean(request->takes_all_memory));
    add_user_choices(json, request);
    if (request->profile == PROFILE_FUZZ)
        json_object_set_new(json, "fuzz", fuzz_to_json(request));
    if (request->only_check) {
        json_t *checks = json_text_list(request->checks);
        if (!text_list_has(request->checks, request->only_check))
            json_array_append_new(checks, json_text(request->only_check));
        json_object_set_new(json, "checks", checks);
        json_object_set_new(json, "only_check", json_text(request->only_check));
        json_object_set_new(json, "only_variant", json_text(request->only_variant));
    }
    return json;
}

static void deliver(pid_t stuck_worker, void *context) {
    Runner *runner = context;
    Run *run = runner->run;
    evidence_close(runner->collector);
    runner->collector = NULL;
    runner->run = NULL;
    runner->callback(run, runner->stuck_worker ? runner->stuck_worker : stuck_worker, runner->context);
}

/* Shrinking uses the device, so it is skipped if the device has hung or another job wants it. */
static bool may_shrink(const Runner *runner) {
    return !runner->stuck_worker && !runner->interruption && !runner->timeouts &&
           !*runner->run->details.interrupted && !runner->run->details.slice &&
           (runner->thorough || !json_object_get(runner->request_json, "only_check"));
}

static void collect_evidence(Runner *runner) {
    json_t *request_json = json_pack("{so}", "checks", json_text_list(&runner->checks));
    json_object_update(request_json, runner->request_json);
    CollectorRequest request = {
        .run = runner->run,
        .request_json = request_json,
        .shrink_ns = may_shrink(runner) ? evidence_shrink_ns(runner->run->profile, runner->thorough) : 0,
        .shrinks_known = runner->thorough};
    /* The fuzzer's faults already have reduced cases. */
    if (runner->run->profile != PROFILE_FUZZ)
        runner->collector = evidence_open(runner->loop, &request, deliver, runner);
    json_decref(request_json);
    if (!runner->collector)
        deliver(0, runner);
}

static void finish(Runner *runner, pid_t stuck_worker) {
    attribution_record_unattributed(runner);
    attribution_record_pending(runner);
    Run *run = runner->run;
    bool is_complete = true;
    for (size_t i = 0; i < runner->checks.count; i++) {
        if (run->profile == PROFILE_FUZZ) {
            fuzz_results_add_to_run(&runner->variants[i], run);
            continue;
        }
        Result merged = variant_results_merge(&runner->variants[i], runner->checks.items[i]);
        variant_results_note_left_out(&runner->variants[i], json_object_get(runner->plans, merged.check),
                                      &merged);
        check_files_note_hash(json_object_get(runner->request_json, "files"), &merged);
        /* A pass with the optimiser off does not show that a defect is fixed. */
        if (!json_is_true(json_object_get(runner->request_json, "unoptimised")))
            variant_results_note_fixed(&runner->variants[i], runner->defects, &run->device, &merged);
        is_complete &= merged.outcome != OUTCOME_BUSY;
        if (run->details.slice && run->result_count && merged.outcome == OUTCOME_BUSY)
            result_clear(&merged);
        else
            *APPEND(run->results, run->result_count) = merged;
    }
    /* A slice has no timings that a job after its last check could have spoilt. */
    if (run->details.slice && is_complete)
        *run->details.interrupted = '\0';
    run->finished = clock_wall_seconds();
    run->wall_ns = clock_monotonic_ns() - runner->started_ns;
    run_summarise(run);
    runner->stuck_worker = stuck_worker;
    collect_evidence(runner);
}

static void start_worker(Runner *runner);

static void on_end(const WorkerEnd *end, void *context) {
    Runner *runner = context;
    if (end->exit == WORKER_NOT_STARTED) {
        /* A worker that cannot start is not the device's fault. */
        char *reason = xasprintf("the worker %s", end->how);
        attribution_skip_remaining(runner, OUTCOME_SKIP, reason);
        free(reason);
    } else if (!runner->state.exiting && end->exit != WORKER_STOPPED) {
        attribution_record_crash(runner, end);
    }
    if (runner->interruption && runner->current < runner->checks.count)
        attribution_interrupt(runner, runner->interruption);
    if (end->stuck)
        attribution_skip_remaining(runner, OUTCOME_SKIP, "an earlier worker is stuck in the driver");
    if (runner->max_timeouts && runner->timeouts >= runner->max_timeouts) {
        char *reason = xasprintf("the device has had %u timeout%s in this run", runner->timeouts,
                                 runner->timeouts == 1 ? "" : "s");
        attribution_skip_remaining(runner, OUTCOME_SKIP, reason);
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
    static const WorkerHandlers handlers = {worker_events_take, on_end};
    const Run *run = runner->run;
    TextList remaining = {runner->checks.items + runner->current, runner->checks.count - runner->current};
    json_t *request =
        json_pack("{sb so sI}", "isolate", attribution_is_isolating(runner), "checks",
                  json_text_list(&remaining), "first_variant", (json_int_t)runner->variants_done);
    json_object_update(request, runner->request_json);
    /* All the workers of a hunt share its duration. */
    if (run->profile == PROFILE_HUNT)
        json_object_set_new(request, "duration_ns",
                            json_integer(json_get_integer(request, "duration_ns", 0) -
                                         (clock_monotonic_ns() - runner->started_ns)));
    char *line = json_to_line(request);
    runner->state = (WorkerState){.phase = PHASE_OPEN,
                                  .since_ns = clock_monotonic_ns(),
                                  .exiting = !remaining.count,
                                  .first_check = runner->current,
                                  .first_variant = runner->variants_done,
                                  .isolated = attribution_is_isolating(runner)};
    runner->worker = worker_open(runner->loop, run->device.library, "run", line, &handlers, runner);
    worker_set_deadline(runner->worker, runner->timeout_ns + PROTOCOL_LOOK_SECONDS * NS_PER_SECOND);
    free(line);
    json_decref(request);
}

static int64_t worker_timeout_ns(const RunRequest *request) {
    /* The fuzzer enforces its children's deadlines itself, so this only checks that it is alive. */
    if (request->profile == PROFILE_FUZZ)
        return profile_default_timeout_ns(PROFILE_QUICK);
    return request->timeout_ns ? request->timeout_ns : profile_default_timeout_ns(request->profile);
}

static void describe_setting(RunDetails *details, const RunRequest *request) {
    struct utsname system;
    if (uname(&system) == 0)
        text_copy_line(details->kernel, sizeof details->kernel, system.release);
    text_copy_line(details->label, sizeof details->label, request->label ? request->label : "");
    text_copy_line(details->build_options, sizeof details->build_options,
                   request->build_options ? request->build_options : "");
    json_t *variables = environment_of_drivers();
    run_details_set_environment(details, variables);
    json_decref(variables);
}

Runner *runner_open(sd_event *loop, const RunRequest *request, RunCallback *callback, void *context) {
    Runner *runner = xmalloc(sizeof *runner);
    *runner = (Runner){
        .loop = loop,
        .run = run_new(),
        .timeout_ns = worker_timeout_ns(request),
        .started_ns = clock_monotonic_ns(),
        .request_json = request_to_json(request),
        .max_timeouts = request->max_timeouts,
        .thorough = request->thorough,
        .tries_all_variants = request->tries_all_variants,
        .plans = json_object(),
        .defects = request->defects,
        .callback = callback,
        .context = context,
    };
    if (request->only_check)
        text_list_add(&runner->checks, request->only_check);
    for (size_t i = 0; !request->only_check && i < request->checks->count; i++)
        text_list_add(&runner->checks, request->checks->items[i]);
    runner->variants = xcalloc(runner->checks.count, sizeof(VariantResults));
    describe_setting(&runner->run->details, request);
    runner->run->device = *request->device;
    runner->run->profile = request->profile;
    runner->run->seed = request->seed;
    runner->run->details.slice = request->share != SHARE_NEVER;
    runner->run->started = clock_wall_seconds();
    start_worker(runner);
    return runner;
}

void runner_close(Runner *runner) {
    if (!runner)
        return;
    worker_close(runner->worker);
    evidence_close(runner->collector);
    json_decref(runner->input_log);
    json_decref(runner->plans);
    for (size_t i = 0; i < runner->checks.count; i++)
        variant_results_clear(&runner->variants[i]);
    variant_results_clear(&runner->unattributed);
    variant_results_clear(&runner->pending);
    free(runner->variants);
    json_decref(runner->request_json);
    free(runner->interruption);
    text_list_clear(&runner->checks);
    run_free(runner->run);
    free(runner);
}

void runner_interrupt(Runner *runner, const char *reason) {
    if (runner->collector)
        evidence_stop_shrinking(runner->collector);
    if (!runner->worker || runner->interruption)
        return;
    runner->interruption = xstrdup(reason);
    worker_stop(runner->worker);
}

RunProgress runner_progress(const Runner *runner) {
    bool running = runner->current < runner->checks.count;
    return (RunProgress){.done = runner->current,
                         .total = runner->checks.count,
                         .check = running ? attribution_current_check(runner) : "",
                         .phase = running             ? runner->state.phase
                                  : runner->collector ? "evidence"
                                                      : ""};
}
