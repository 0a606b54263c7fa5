/* Decides which check a result, or a worker's crash or timeout, belongs to. */
#include <stdio.h>
#include <stdlib.h>

#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "runner/run/fuzz_results.h"
#include "runner/run/internal.h"

enum { MAX_OPEN_FAILURES = 2, MAX_UNATTRIBUTED = 2 };

const char *attribution_current_check(const Runner *runner) {
    return runner->checks.items[runner->current];
}

/* Consumes the variant's input log. A fault keeps it, with all else that is needed to remake its case. */
void attribution_attach_input_log(Runner *runner, Result *variant) {
    const DeviceLimits *limits = &runner->run->device.limits;
    json_t *input_log = runner->input_log;
    runner->input_log = NULL;
    if (runner->run->profile != PROFILE_FUZZ && outcome_is_fault(variant->outcome)) {
        json_t *whole = json_pack(
            "{sI sI sI sb sI sI sI sO*}",                                                                   //
            "check_number", (json_int_t)runner->current,                                                    //
            "first_check", (json_int_t)runner->state.first_check,                                           //
            "first_variant", (json_int_t)runner->state.first_variant,                                       //
            "isolate", runner->state.isolated,                                                              //
            "free_memory", (json_int_t)limits->free_memory,                                                 //
            "features", (json_int_t)limits->features,                                                       //
            "kernel_ns", (json_int_t)(profile_has_duration(runner->run->profile) ? 0 : variant->kernel_ns), //
            "inputs", json_object_get(variant->evidence, "inputs"));
        json_object_update(whole, input_log);
        json_object_set_new(variant->evidence, EVIDENCE_INPUT_LOG, whole);
    }
    json_decref(input_log);
}

void attribution_record(Runner *runner, size_t check, Result variant) {
    known_defects_mark(runner->defects, &runner->run->device, &variant);
    runner->timeouts += variant.outcome == OUTCOME_TIMEOUT && !variant.known_id;
    (runner->run->profile == PROFILE_FUZZ ? fuzz_results_record
                                          : variant_results_add)(&runner->variants[check], variant);
}

void attribution_next_check(Runner *runner) {
    runner->current++;
    runner->variants_done = 0;
    runner->state.since_ns = clock_monotonic_ns();
    *runner->state.variant = '\0';
}

/* Gives each remaining check the same outcome, `skip` or `busy`. */
void attribution_skip_remaining(Runner *runner, Outcome outcome, const char *reason) {
    for (; runner->current < runner->checks.count; runner->current++) {
        Result result = result_new(attribution_current_check(runner), NULL);
        result_set(&result, outcome, NULL, NULL, "not run: %s", reason);
        attribution_record(runner, runner->current, result);
    }
}

void attribution_interrupt(Runner *runner, const char *reason) {
    RunDetails *details = &runner->run->details;
    if (!*details->interrupted)
        text_copy_line(details->interrupted, sizeof details->interrupted, reason);
    /* The isolated runs did not finish, so an unattributed crash could be recorded on the wrong check. */
    if (runner->current < runner->checks.count)
        variant_results_clear(&runner->unattributed);
    attribution_skip_remaining(runner, OUTCOME_BUSY, reason);
}

void attribution_record_open_failure(Runner *runner, Result failure) {
    if (failure.outcome == OUTCOME_BUSY) {
        attribution_interrupt(runner, failure.message ? failure.message : "the device is busy");
        result_clear(&failure);
        return;
    }
    attribution_record(runner, runner->current, failure);
    attribution_next_check(runner);
    if (++runner->open_failures == MAX_OPEN_FAILURES)
        attribution_skip_remaining(runner, OUTCOME_SKIP, "the device could not be opened");
}

/* After a fault that ended a worker, goes to the next check. After a known defect it goes to the next
 * variant, so that the defect hides no other fault. */
void attribution_move_past_fault(Runner *runner) {
    const VariantResults *variants = &runner->variants[runner->current];
    const Result *fault = &variants->items[variants->count - 1];
    if ((!fault->known_id && !runner->tries_all_variants) || !fault->variant ||
        variants->count >= MAX_VARIANTS)
        attribution_next_check(runner);
}

static Result describe_crash(const Runner *runner, const WorkerEnd *end) {
    const WorkerState *state = &runner->state;
    Result crash = result_new(attribution_current_check(runner), *state->variant ? state->variant : NULL);
    Outcome outcome = end->exit == WORKER_TIMED_OUT ? OUTCOME_TIMEOUT : OUTCOME_CRASH;
    char signature[32], *stderr_tail = worker_stderr_tail(end);
    snprintf(signature, sizeof signature, "%s:%s", outcome_name(outcome), state->phase);
    result_set(&crash, outcome, state->phase, signature, "the worker %s in the %s phase of %s%s", end->how,
               state->phase, crash.check, outcome == OUTCOME_CRASH ? stderr_tail : "");
    if (end->stuck)
        result_set(&crash, outcome, state->phase, signature, "%s, and process %d outlived SIGKILL",
                   crash.message, (int)end->stuck);
    crash.wall_ns = clock_monotonic_ns() - state->since_ns;
    if (*end->errors)
        json_object_set_new(crash.evidence, "stderr", json_text(end->errors));
    free(stderr_tail);
    return crash;
}

bool attribution_is_isolating(const Runner *runner) {
    return runner->unattributed.count || runner->unattributed_count >= MAX_UNATTRIBUTED;
}

/* A known defect explains the earlier crash only if it could have caused it. Otherwise it would hide a new
 * fault. */
static bool explains(const Result *crash, const Result *unattributed) {
    return crash->outcome == unattributed->outcome &&
           (!crash->known_id || text_equal(crash->phase, PHASE_BUILD) ||
            (text_equal(crash->check, unattributed->check) && text_equal(crash->phase, unattributed->phase)));
}

void attribution_record_crash(Runner *runner, const WorkerEnd *end) {
    Result crash = describe_crash(runner, end);
    attribution_attach_input_log(runner, &crash);
    if (!runner->state.opened) {
        attribution_record_open_failure(runner, crash);
    } else if (runner->state.shared_work && !attribution_is_isolating(runner) && !end->stuck) {
        variant_results_add(&runner->unattributed, crash);
        runner->unattributed_check = runner->current;
        runner->unattributed_count++;
    } else {
        known_defects_mark(runner->defects, &runner->run->device, &crash);
        if (runner->unattributed.count && explains(&crash, runner->unattributed.items))
            variant_results_clear(&runner->unattributed);
        attribution_record(runner, runner->current, crash);
        runner->variants_done++;
        attribution_move_past_fault(runner);
    }
}

void attribution_record_unattributed(Runner *runner) {
    const Result *crash = runner->unattributed.items;
    /* The timeout is meant for one check, so a slow build for many checks is not a fault. */
    if (!crash || text_equal(crash->signature, "timeout:" PHASE_BUILD))
        return;
    Result result = result_copy(crash);
    result_set(&result, crash->outcome, crash->phase, crash->signature,
               "%s; it was also building for other checks, and none did this again alone", crash->message);
    attribution_record(runner, runner->unattributed_check, result);
}

/* Only a `fuzz` run has pending faults, and it has one check. */
void attribution_record_pending(Runner *runner) {
    for (size_t i = 0; i < runner->pending.count; i++)
        attribution_record(runner, 0, result_copy(&runner->pending.items[i]));
}
