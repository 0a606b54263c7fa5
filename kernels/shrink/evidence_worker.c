#include "kernels/shrink/evidence_worker.h"

#include "common/model/protocol.h"
#include "kernels/harness/crash_marker_file.h"
#include "kernels/harness/events.h"
#include "kernels/shrink/reductions.h"
#include "kernels/shrink/shrink.h"

/* Rebuilds the request of the worker that met the fault. Unless shared programs matter, it names only the
 * fault's check, which is faster to plan. */
static WorkerRequest original_request(const WorkerRequest *request, const json_t *log, bool needs_sharing) {
    WorkerRequest original = *request;
    size_t first = (size_t)json_get_integer(log, needs_sharing ? "first_check" : "check_number", 0);
    original.first_variant = needs_sharing ? (size_t)json_get_integer(log, "first_variant", 0) : 0;
    original.isolate = json_is_true(json_object_get(log, "isolate"));
    if (!request->only_check && first < request->check_count) {
        original.checks += first;
        original.check_count = needs_sharing ? request->check_count - first : 1;
    }
    return original;
}

/* Free memory and features can change between workers, so they come from the log. */
static Device original_device(const Device *surveyed, const json_t *log) {
    Device device = *surveyed;
    device.limits.free_memory = (uint64_t)json_get_integer(log, "free_memory", 0);
    device.limits.features = (uint32_t)json_get_integer(log, "features", device.limits.features);
    return device;
}

/* A known defect comes in every run, so its case must be small. */
static void send_untried(const FailingCase *failing) {
    Case *test = cut_copy(failing->whole);
    if (failing->fault.outcome != OUTCOME_FAIL)
        failing_case_cut_values(test);
    if (failing->fault.known_id)
        failing_case_cut_blindly(test, failing->wrong_at);
    failing_case_send(failing, test, failing->fault.known_id ? &(SharedSources){0} : &failing->sharing,
                      (ShrinkRecord){SHRINK_UNTRIED, 0, 0});
    case_free(test);
}

/* With a NULL `session` the case is only rebuilt, and not run. Returns false if the context is lost. */
static bool gather_evidence(const WorkerRequest *request, const Device *surveyed, const json_t *log,
                            const Session *session, int64_t deadline_ns) {
    WorkerRequest original =
        original_request(request, log, session || !json_is_object(json_object_get(log, "known")));
    Device device = original_device(surveyed, log);
    RunPlan run_plan;
    run_plan_open(&run_plan, &original, &device);
    FailingCase failing;
    Trials trials = {.session = session, .fault = &failing.fault, .deadline_ns = deadline_ns};
    if (failing_case_open(&failing, &run_plan, log)) {
        trials.last_ns = json_get_integer(log, "kernel_ns", 0);
        if (session)
            shrink_case(&failing, &trials);
        else
            send_untried(&failing);
    }
    trials_clear(&trials);
    failing_case_close(&failing);
    run_plan_close(&run_plan);
    return !trials.context_lost;
}

static void shrink_all(const WorkerRequest *request, const Device *surveyed, const json_t *logs,
                       int64_t deadline_ns) {
    CrashMarkerFile marker = marker_open(request->marker);
    marker_set(&marker, PHASE_OPEN);
    /* The run has only just ended, so its load would be mistaken for another job's. */
    UsageMonitor *monitor = usage_monitor_open(surveyed, true, SHARE_NEVER);
    Session session;
    Result failure = result_new("", NULL);
    bool usable = session_open(&session, device_strongest_key(surveyed), &failure);
    session.monitor = monitor;
    for (size_t i = 0; usable && i < json_array_size(logs) && clock_monotonic_ns() < deadline_ns; i++) {
        const json_t *log = json_array_get(logs, i);
        events_send("next_fault", json_object());
        marker_set(&marker, json_get_text_or_empty(log, "check"));
        usable = gather_evidence(request, surveyed, log, &session, deadline_ns);
    }
    session_close(&session);
    result_clear(&failure);
    usage_monitor_close(monitor);
    marker_close(&marker);
}

void evidence_worker_run(const WorkerRequest *request, const Device *surveyed) {
    const json_t *logs = json_object_get(request->evidence, "input_logs");
    int64_t shrink_ns = json_get_integer(request->evidence, "shrink_ns", 0);
    if (shrink_ns > 0) {
        shrink_all(request, surveyed, logs, clock_monotonic_ns() + shrink_ns);
        return;
    }
    for (size_t i = 0; i < json_array_size(logs); i++) {
        events_send("next_fault", json_object());
        gather_evidence(request, surveyed, json_array_get(logs, i), NULL, 0);
    }
}
