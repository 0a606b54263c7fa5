#include "kernels/harness/work.h"

#include <stdlib.h>
#include <string.h>

#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "kernels/evidence/inquest.h"
#include "kernels/evidence/trail.h"
#include "kernels/harness/events.h"
#include "kernels/harness/execute.h"
#include "kernels/harness/fingerprint.h"
#include "kernels/harness/lookout.h"
#include "kernels/harness/marker.h"
#include "kernels/harness/pipeline.h"

typedef struct {
    const Session *session;
    const Agenda *agenda;
    Job *job;
    Result result;
    bool pilot_failed;
} Attempt;

static bool run_pilot(Maker *maker, Case *pilot, int64_t *steps_ns) {
    Attempt *attempt = maker->harness;
    *steps_ns = execute_case(attempt->session, attempt->job->unit, pilot, &attempt->result);
    case_free(pilot);
    attempt->pilot_failed = attempt->result.outcome != OUTCOME_PASS;
    if (!attempt->pilot_failed)
        trail_note(maker, steps_ns, sizeof *steps_ns);
    return !attempt->pilot_failed;
}

/* The line of a build log that says most. */
static char *first_error(const char *log) {
    const char *start = log ? strcasestr(log, "error") : NULL;
    if (!start)
        return xstrdup("");
    return xasprintf(": %.*s", (int)MIN(strcspn(start, "\n"), 200), start);
}

static void judge_build(const Job *job, Result *result) {
    char *error = first_error(job->unit->log);
    if (job->check->build_may_fail) {
        result_set(result, OUTCOME_SKIP, NULL, NULL, "the driver does not build it, and never promised to%s",
                   error);
    } else {
        refusal_judge(&job->unit->refusal, PHASE_BUILD, result);
        result_set(result, result->outcome, result->phase, result->signature, "%s%s", result->message, error);
        json_object_set_new(result->evidence, "options", json_text(job->unit->options));
        json_object_set_new(result->evidence, "build_log", json_text(job->unit->log));
    }
    free(error);
}

static void run_round(Attempt *attempt, Pipeline *pipeline) {
    Job *job = attempt->job;
    Maker probing = {.probe = run_pilot, .remember = trail_note, .harness = attempt};
    trail_begin(job);
    events_phase(&attempt->result, PHASE_PREPARE);
    if (job->round)
        agenda_make(attempt->agenda, job, &probing);
    else
        pipeline_await_case(pipeline, job, &probing);
    if (!attempt->pilot_failed) {
        execute_case(attempt->session, job->unit, job->made, &attempt->result);
        fingerprint_fault(attempt->session, job, &attempt->result);
    }
    case_free(job->made);
    job->made = NULL;
}

static void attempt_job(Attempt *attempt, Pipeline *pipeline) {
    Job *job = attempt->job;
    Result *result = &attempt->result;
    if (job->skip_reason) {
        result_set(result, OUTCOME_SKIP, NULL, NULL, "%s", job->skip_reason);
        return;
    }
    events_phase(result, PHASE_BUILD);
    pipeline_await_build(pipeline, job);
    /* A unit's time is counted once, by the first variant that uses it. */
    result->build_ns = job->unit->build_ns;
    job->unit->build_ns = 0;
    if (job->unit->refusal.call) {
        judge_build(job, result);
        return;
    }
    int64_t end_ns = clock_monotonic_ns() + attempt->agenda->request->duration_ns;
    run_round(attempt, pipeline);
    json_object_set_new(result->evidence, "inputs", json_hex(job->digest));
    while (job->check->from == PROFILE_SOAK && result->outcome == OUTCOME_PASS &&
           clock_monotonic_ns() < end_ns) {
        job->round++;
        events_send("round", json_object());
        run_round(attempt, pipeline);
    }
}

/* False if the context can no longer be trusted. */
static bool run_job(const Session *session, const Agenda *agenda, Pipeline *pipeline, Job *job) {
    int64_t start = clock_monotonic_ns();
    Attempt attempt = {.session = session, .agenda = agenda, .job = job};
    attempt.result = result_new(job->check->name, *job->variant->name ? job->variant->name : NULL);
    attempt_job(&attempt, pipeline);
    attempt.result.wall_ns = clock_monotonic_ns() - start;
    bool usable = attempt.result.outcome != OUTCOME_ERROR || text_equal(attempt.result.phase, PHASE_BUILD);
    lookout_excuse(session->lookout, &attempt.result);
    events_send("variant", result_to_json(&attempt.result));
    result_clear(&attempt.result);
    return usable;
}

static void send_check_done(const Check *check) {
    events_send("check_done", json_pack("{ss}", "check", check->name));
}

static const Check *first_check(const Request *request) {
    return request->only_check ? request->only_check : request->checks[0];
}

static void run_agenda(const Session *session, Agenda *agenda, Marker *marker) {
    /* An earlier worker may have ended in the last variant of the first check. */
    const Check *first = first_check(agenda->request);
    if (!agenda->job_count || agenda->jobs[0].check != first)
        send_check_done(first);
    Pipeline *pipeline = pipeline_open(agenda, session);
    for (size_t i = 0; i < agenda->job_count; i++) {
        Job *job = &agenda->jobs[i];
        if (!job->skip_reason)
            marker_set(marker, job->check->name);
        if (!run_job(session, agenda, pipeline, job)) {
            events_send("context_lost", json_object());
            break;
        }
        if (i + 1 == agenda->job_count || job[1].check != job->check)
            send_check_done(job->check);
    }
    lookout_finish(session->lookout);
    pipeline_close(pipeline);
}

void work_run(const Request *request, const Device *surveyed) {
    if (request->inquest) {
        inquest_run(request, surveyed);
        return;
    }
    Marker marker = marker_open(request->marker);
    marker_set(&marker, PHASE_OPEN);
    Lookout *lookout = lookout_open(surveyed, request->ignore_use);
    Session session;
    Result failure = result_new(first_check(request)->name, NULL);
    if (session_open(&session, device_strongest_key(surveyed), &failure)) {
        session.lookout = lookout;
        lookout_add_limits(lookout, request->profile, &session.device.limits);
        events_send("opened", device_to_json(&session.device));
        lookout_start(lookout);
        Agenda agenda;
        agenda_open(&agenda, request, &session.device);
        run_agenda(&session, &agenda, &marker);
        agenda_close(&agenda);
        session_close(&session);
    } else {
        lookout_excuse(lookout, &failure);
        events_send("not_opened", result_to_json(&failure));
    }
    result_clear(&failure);
    lookout_close(lookout);
    marker_close(&marker);
}
