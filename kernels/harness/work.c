#include "kernels/harness/work.h"

#include <stdlib.h>
#include <string.h>

#include "common/clock.h"
#include "common/protocol.h"
#include "kernels/harness/events.h"
#include "kernels/harness/execute.h"
#include "kernels/harness/pipeline.h"

typedef struct {
    const Session *session;
    Job *job;
    Result result;
    bool pilot_failed;
} Attempt;

static bool run_pilot(Maker *maker, Case *pilot, int64_t *kernel_ns) {
    Attempt *attempt = maker->harness;
    int64_t before = attempt->result.kernel_ns, start = clock_monotonic_ns();
    pilot->seeded = true; /* its size depends on timing, so its output has no stable hash */
    attempt->result.kernel_ns = UNMEASURED;
    execute_case(attempt->session, attempt->job->unit, pilot, &attempt->result);
    case_free(pilot);
    *kernel_ns = attempt->result.kernel_ns > 0 ? attempt->result.kernel_ns : clock_monotonic_ns() - start;
    result_add_time(&attempt->result.kernel_ns, before);
    attempt->pilot_failed = attempt->result.outcome != OUTCOME_PASS;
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
    events_phase(result, PHASE_PREPARE);
    pipeline_await_case(pipeline, job, &(Maker){.probe = run_pilot, .harness = attempt});
    if (!attempt->pilot_failed)
        execute_case(attempt->session, job->unit, job->made, result);
    json_object_set_new(result->evidence, "inputs", json_hex(job->digest));
    case_free(job->made);
    job->made = NULL;
}

/* False if the context can no longer be trusted. */
static bool run_job(const Session *session, Pipeline *pipeline, Job *job) {
    int64_t start = clock_monotonic_ns();
    Attempt attempt = {.session = session, .job = job};
    attempt.result = result_new(job->check->name, *job->variant->name ? job->variant->name : NULL);
    attempt_job(&attempt, pipeline);
    attempt.result.wall_ns = clock_monotonic_ns() - start;
    events_send("variant", result_to_json(&attempt.result));
    bool usable = attempt.result.outcome != OUTCOME_ERROR || text_equal(attempt.result.phase, PHASE_BUILD);
    result_clear(&attempt.result);
    return usable;
}

static void run_agenda(const Session *session, Agenda *agenda) {
    Pipeline *pipeline = pipeline_open(agenda, session);
    for (size_t i = 0; i < agenda->job_count; i++) {
        Job *job = &agenda->jobs[i];
        bool usable = run_job(session, pipeline, job);
        if (!usable || i + 1 == agenda->job_count || job[1].check != job->check)
            events_send("check_done", json_pack("{ss sb}", "check", job->check->name, "retire", !usable));
        if (!usable)
            break;
    }
    pipeline_close(pipeline);
}

void work_run(const Request *request, const char *key) {
    Session session;
    Result failure = result_new(request->checks[0]->name, NULL);
    if (session_open(&session, key, &failure)) {
        events_send("opened", device_to_json(&session.device));
        Agenda agenda;
        agenda_open(&agenda, request, &session.device);
        run_agenda(&session, &agenda);
        agenda_close(&agenda);
        session_close(&session);
    } else {
        events_send("not_opened", result_to_json(&failure));
    }
    result_clear(&failure);
}
