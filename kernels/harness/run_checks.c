#include "kernels/harness/run_checks.h"

#include <stdlib.h>
#include <string.h>

#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "kernels/harness/cl_devices.h"
#include "kernels/harness/crash_marker_file.h"
#include "kernels/harness/events.h"
#include "kernels/harness/execute.h"
#include "kernels/harness/fingerprint.h"
#include "kernels/harness/input_log.h"
#include "kernels/harness/pipeline.h"
#include "kernels/harness/rounds.h"
#include "kernels/harness/usage_monitor.h"

/* Enough for the driver in a run that has only the memory checks. */
#define LEAST_DRIVER_ROOM (UINT64_C(1) << 30)

typedef struct {
    const Session *session;
    const RunPlan *run_plan;
    PlannedVariant *planned;
    Result result;
    bool calibration_failed;
    int64_t run_start_ns;
} VariantRun;

static bool run_calibration(CaseContext *context, Case *calibration, int64_t *steps_ns) {
    VariantRun *run = context->harness;
    *steps_ns = execute_case(run->session, run->planned->unit, calibration, &run->result);
    case_free(calibration);
    run->calibration_failed = run->result.outcome != OUTCOME_PASS;
    if (!run->calibration_failed)
        input_log_add(context, steps_ns, sizeof *steps_ns);
    return !run->calibration_failed;
}

/* Returns the first error in a build log, for the end of a message. */
static char *first_error(const char *log) {
    const char *start = log ? strcasestr(log, "error") : NULL;
    if (!start)
        return xstrdup("");
    return xasprintf(": %.*s", (int)MIN(strcspn(start, "\n"), 200), start);
}

static void report_failed_build(const PlannedVariant *planned, Result *result) {
    char *error = first_error(planned->unit->log);
    if (planned->variant->expects == EXPECT_REFUSAL &&
        text_equal(planned->unit->cl_error.call, "clBuildProgram")) {
        result_set(result, OUTCOME_PASS, NULL, NULL, "it does not build, as expected%s", error);
    } else if (planned->check->build_may_fail || planned->variant->build_may_fail) {
        result_set(result, OUTCOME_SKIP, NULL, NULL, "the driver does not build it, and never promised to%s",
                   error);
    } else {
        cl_error_to_result(&planned->unit->cl_error, PHASE_BUILD, result);
        result_set(result, result->outcome, result->phase, result->signature, "%s%s", result->message, error);
        json_object_set_new(result->evidence, "options", json_text(planned->unit->options));
        json_object_set_new(result->evidence, "build_log", json_text(planned->unit->log));
    }
    free(error);
}

static void report_build(const PlannedVariant *planned, Result *result) {
    if (planned->variant->expects == EXPECT_BUILD)
        result_set(result, OUTCOME_PASS, NULL, NULL, "it builds, and has no test to run");
    else
        result_set(result, OUTCOME_FAIL, PHASE_BUILD, "unexpected_build",
                   "it builds, but has expect_build_fail");
}

static void invert_comparison(Result *result) {
    if (result->outcome == OUTCOME_PASS) {
        result_set(result, OUTCOME_FAIL, PHASE_COMPARE, "unexpected_match",
                   "every value matches, but the test has expect_test_fail");
    } else if (result->outcome == OUTCOME_FAIL) {
        result_set(result, OUTCOME_PASS, NULL, NULL, "as expected, %s", result->message);
        json_object_clear(result->evidence);
    }
}

static void run_round(VariantRun *run, Pipeline *pipeline) {
    PlannedVariant *planned = run->planned;
    CaseContext hooks = {.calibrate = run_calibration, .record_input = input_log_add, .harness = run};
    input_log_begin(planned);
    events_phase(&run->result, PHASE_PREPARE);
    if (planned->round)
        run_plan_make(run->run_plan, planned, &hooks);
    else
        pipeline_await_case(pipeline, planned, &hooks);
    if (!run->calibration_failed) {
        execute_case(run->session, planned->unit, planned->made, &run->result);
        fingerprint_fault(run->session, planned, &run->result);
    }
    case_free(planned->made);
    planned->made = NULL;
}

static void build_and_run(VariantRun *run, Pipeline *pipeline) {
    PlannedVariant *planned = run->planned;
    Result *result = &run->result;
    if (planned->skip_reason) {
        result_set(result, OUTCOME_SKIP, NULL, NULL, "%s", planned->skip_reason);
        return;
    }
    events_phase(result, PHASE_BUILD);
    pipeline_await_build(pipeline, planned);
    /* A unit's time is counted once, by the first variant that uses it. */
    result->build_ns = planned->unit->build_ns;
    planned->unit->build_ns = 0;
    if (planned->unit->cl_error.call) {
        report_failed_build(planned, result);
        return;
    }
    if (planned->variant->expects >= EXPECT_BUILD) {
        report_build(planned, result);
        return;
    }
    Rounds rounds = rounds_open(run->run_plan, planned, run->session->monitor, run->run_start_ns);
    run_round(run, pipeline);
    if (planned->variant->expects == EXPECT_MISMATCH)
        invert_comparison(result);
    uint64_t first_digest = planned->digest;
    while (result->outcome == OUTCOME_PASS && rounds_continue(&rounds)) {
        planned->round++;
        if (run->run_plan->request->has_duration)
            events_send("round", json_object());
        run_round(run, pipeline);
    }
    /* A fault's case is made again, and must then have the digest of the round that failed. */
    json_object_set_new(result->evidence, "inputs",
                        json_hex(outcome_is_fault(result->outcome) ? planned->digest : first_digest));
    rounds_close(&rounds, result);
}

/* Returns false if the context can no longer be trusted. */
static bool run_variant(const Session *session, const RunPlan *run_plan, Pipeline *pipeline,
                        PlannedVariant *planned, int64_t run_start_ns) {
    int64_t start = clock_monotonic_ns();
    VariantRun run = {
        .session = session, .run_plan = run_plan, .planned = planned, .run_start_ns = run_start_ns};
    run.result = result_new(planned->check->name, *planned->variant->name ? planned->variant->name : NULL);
    build_and_run(&run, pipeline);
    run.result.wall_ns = clock_monotonic_ns() - start;
    bool usable = run.result.outcome != OUTCOME_ERROR || text_equal(run.result.phase, PHASE_BUILD);
    usage_monitor_explain_error(session->monitor, &run.result);
    events_send("variant", result_to_json(&run.result));
    result_clear(&run.result);
    return usable;
}

static void send_check_done(const Check *check) {
    events_send("check_done", json_pack("{ss}", "check", check->name));
}

static const Check *first_check(const WorkerRequest *request) {
    return request->only_check ? request->only_check : request->checks[0];
}

static void run_run_plan(const Session *session, RunPlan *run_plan, CrashMarkerFile *marker) {
    /* An earlier worker may have ended in the last variant of the first check. */
    const Check *first = first_check(run_plan->request);
    if (!run_plan->variant_count || run_plan->variants[0].check != first)
        send_check_done(first);
    Pipeline *pipeline = pipeline_open(run_plan, session);
    int64_t start_ns = clock_monotonic_ns();
    for (size_t i = 0; i < run_plan->variant_count; i++) {
        PlannedVariant *planned = &run_plan->variants[i];
        if (i && planned[-1].check != planned->check)
            usage_monitor_end_slice_if_due(session->monitor);
        if (!planned->skip_reason)
            marker_set(marker, planned->check->name);
        if (!run_variant(session, run_plan, pipeline, planned, start_ns)) {
            events_send("context_lost", json_object());
            break;
        }
        if (i + 1 == run_plan->variant_count || planned[1].check != planned->check)
            send_check_done(planned->check);
    }
    usage_monitor_finish(session->monitor);
    pipeline_close(pipeline);
}

static void open_and_run_plan(const Session *session, WorkerRequest request, CrashMarkerFile *marker) {
    DriverFacts facts = cl_devices_read_facts(session->handle, &session->device);
    request.facts = &facts;
    RunPlan run_plan;
    run_plan_open(&run_plan, &request, &session->device);
    if (json_object_size(run_plan.names))
        events_send("plan", json_pack("{sO}", "checks", run_plan.names));
    run_run_plan(session, &run_plan, marker);
    run_plan_close(&run_plan);
    text_list_clear(&facts.abilities);
}

/* Each variant is a skip, with no reason if it would have run. */
static void list_variants(const WorkerRequest *request, const Device *surveyed) {
    events_send("opened", device_to_json(surveyed));
    RunPlan run_plan;
    run_plan_open(&run_plan, request, surveyed);
    for (size_t i = 0; i < run_plan.variant_count; i++) {
        const PlannedVariant *planned = &run_plan.variants[i];
        Result result =
            result_new(planned->check->name, *planned->variant->name ? planned->variant->name : NULL);
        result.message = xstrdup(planned->skip_reason);
        events_send("variant", result_to_json(&result));
        result_clear(&result);
        if (i + 1 == run_plan.variant_count || planned[1].check != planned->check)
            send_check_done(planned->check);
    }
    run_plan_close(&run_plan);
}

void run_checks(const WorkerRequest *request, const Device *surveyed) {
    if (request->only_lists) {
        list_variants(request, surveyed);
        return;
    }
    CrashMarkerFile marker = marker_open(request->marker);
    marker_set(&marker, PHASE_OPEN);
    UsageMonitor *monitor = usage_monitor_open(surveyed, request->ignore_use, request->share);
    Session session;
    Result failure = result_new(first_check(request)->name, NULL);
    if (session_open(&session, device_strongest_key(surveyed), &failure)) {
        session.monitor = monitor;
        usage_monitor_add_limits(monitor, request->profile, &session.device.limits);
        session.device.limits.driver_room = request->takes_all_memory ? LEAST_DRIVER_ROOM : 0;
        events_send("opened", device_to_json(&session.device));
        usage_monitor_start(monitor);
        open_and_run_plan(&session, *request, &marker);
        session_close(&session);
    } else {
        usage_monitor_explain_error(monitor, &failure);
        events_send("not_opened", result_to_json(&failure));
    }
    result_clear(&failure);
    usage_monitor_close(monitor);
    marker_close(&marker);
}
