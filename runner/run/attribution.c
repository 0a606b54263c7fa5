/* Which check a result, or a worker's death, is put down to. */
#include <stdio.h>
#include <stdlib.h>

#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "runner/run/internal.h"

enum { MAX_OPEN_FAILURES = 2, MAX_SUSPICIONS = 2 };

const char *runner_current_check(const Runner *runner) {
    return runner->checks.items[runner->current];
}

/* Ends a variant's trail. A fault keeps it, with all else that it takes to make its case again. */
void runner_hand_over_trail(Runner *runner, Result *variant) {
    const DeviceLimits *limits = &runner->run->device.limits;
    json_t *trail = runner->trail;
    runner->trail = NULL;
    if (runner->run->profile != PROFILE_FUZZ && outcome_is_fault(variant->outcome)) {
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

void blame_record(Runner *runner, size_t check, Result variant) {
    known_defects_mark(runner->defects, &runner->run->device, &variant);
    runner->timeouts += variant.outcome == OUTCOME_TIMEOUT && !variant.known_id;
    (runner->run->profile == PROFILE_FUZZ ? fuzzing_record : findings_add)(&runner->findings[check], variant);
}

void runner_next_check(Runner *runner) {
    runner->current++;
    runner->variants_done = 0;
    runner->state.since_ns = clock_monotonic_ns();
    *runner->state.variant = '\0';
}

/* Gives each remaining check the same outcome, which is no fault. */
void blame_give_up(Runner *runner, Outcome outcome, const char *reason) {
    for (; runner->current < runner->checks.count; runner->current++) {
        Result result = result_new(runner_current_check(runner), NULL);
        result_set(&result, outcome, NULL, NULL, "not run: %s", reason);
        blame_record(runner, runner->current, result);
    }
}

void blame_give_way(Runner *runner, const char *reason) {
    RunDetails *details = &runner->run->details;
    if (!*details->interrupted)
        text_copy_line(details->interrupted, sizeof details->interrupted, reason);
    /* The search for its culprit is cut short, and it would be pinned on a bystander. */
    if (runner->current < runner->checks.count)
        findings_clear(&runner->suspicion);
    blame_give_up(runner, OUTCOME_BUSY, reason);
}

void blame_open_failure(Runner *runner, Result failure) {
    if (failure.outcome == OUTCOME_BUSY) {
        blame_give_way(runner, failure.message ? failure.message : "the device is busy");
        result_clear(&failure);
        return;
    }
    blame_record(runner, runner->current, failure);
    runner_next_check(runner);
    if (++runner->open_failures == MAX_OPEN_FAILURES)
        blame_give_up(runner, OUTCOME_SKIP, "the device could not be opened");
}

/* After a fault that ended a worker: a known defect must not hide the variants after it. */
void runner_move_past_fault(Runner *runner) {
    const Findings *findings = &runner->findings[runner->current];
    const Result *fault = &findings->variants[findings->count - 1];
    if (!fault->known_id || !fault->variant || findings->count >= MAX_VARIANTS)
        runner_next_check(runner);
}

static Result describe_death(const Runner *runner, const WorkerEnd *end) {
    const WorkerState *state = &runner->state;
    Result death = result_new(runner_current_check(runner), *state->variant ? state->variant : NULL);
    Outcome outcome = end->fate == WORKER_TIMED_OUT ? OUTCOME_TIMEOUT : OUTCOME_CRASH;
    char signature[32], *words = worker_stderr_tail(end);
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

bool blame_is_isolating(const Runner *runner) {
    return runner->suspicion.count || runner->suspicions >= MAX_SUSPICIONS;
}

/* A known defect accounts for an earlier death only if it could have caused it, or it would hide a new fault.
 */
static bool accounts_for(const Result *death, const Result *suspicion) {
    return death->outcome == suspicion->outcome &&
           (!death->known_id || text_equal(death->phase, PHASE_BUILD) ||
            (text_equal(death->check, suspicion->check) && text_equal(death->phase, suspicion->phase)));
}

void blame_death(Runner *runner, const WorkerEnd *end) {
    Result death = describe_death(runner, end);
    runner_hand_over_trail(runner, &death);
    if (!runner->state.opened) {
        blame_open_failure(runner, death);
    } else if (runner->state.shared_work && !blame_is_isolating(runner) && !end->stuck) {
        findings_add(&runner->suspicion, death);
        runner->suspect = runner->current;
        runner->suspicions++;
    } else {
        known_defects_mark(runner->defects, &runner->run->device, &death);
        if (runner->suspicion.count && accounts_for(&death, runner->suspicion.variants))
            findings_clear(&runner->suspicion);
        blame_record(runner, runner->current, death);
        runner->variants_done++;
        runner_move_past_fault(runner);
    }
}

void blame_settle_suspicion(Runner *runner) {
    const Result *death = runner->suspicion.variants;
    /* The limit is for one check, so a build for many that outlasts it has done nothing wrong. */
    if (!death || text_equal(death->signature, "timeout:" PHASE_BUILD))
        return;
    Result result = result_copy(death);
    result_set(&result, death->outcome, death->phase, death->signature,
               "%s; it was also building for other checks, and none did this again alone", death->message);
    blame_record(runner, runner->suspect, result);
}

/* Only a run of `fuzz` has any, and it has one check. */
void blame_settle_pending(Runner *runner) {
    for (size_t i = 0; i < runner->pending.count; i++)
        blame_record(runner, 0, result_copy(&runner->pending.variants[i]));
}
