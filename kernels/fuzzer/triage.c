#include "kernels/fuzzer/triage.h"

#include <stdlib.h>
#include <sys/param.h>

#include "common/model/fuzz_result.h"
#include "common/model/protocol.h"
#include "kernels/fuzzer/language/program_case.h"
#include "kernels/fuzzer/retry.h"

#define REDUCTION_LIMIT_NS (5 * 60 * NS_PER_SECOND)
/* While a hang is reduced each step waits this long, if the limit is not shorter. */
#define HANG_LIMIT_NS (1500 * NS_PER_MS)
enum { SHORT_ENOUGH_LINES = 12 };

typedef struct {
    Triage *triage;
    int64_t end_ns, limit_ns; /* of the whole; for one build or launch */
    Program **steps;          /* each smaller than the one before */
    size_t step_count;
    bool needs_new_process; /* a step counts only if it fails in a new process too */
} Shrinking;

/* Takes ownership of the result. */
static bool has_the_fault(Triage *triage, Result result) {
    triage->job->shared->reducing++;
    /* A candidate may hang where the kernel itself only went wrong. */
    retry_note_hang(triage, &result, true);
    bool is_same = result.outcome == triage->fault.outcome &&
                   (result.outcome == OUTCOME_FAIL || text_equal(result.signature, triage->fault.signature));
    result_clear(&result);
    return is_same;
}

static bool has_time(const Shrinking *shrinking) {
    return job_has_time(shrinking->triage->job) && clock_monotonic_ns() < shrinking->end_ns;
}

static bool fails_in_new_process(const Shrinking *shrinking, const Program *program) {
    DriverProcess *driver = &shrinking->triage->job->driver;
    if (!has_time(shrinking))
        return false;
    Case *test = program_case_alone(program);
    driver_process_close(driver);
    driver->abandon_ns = shrinking->triage->job->end_ns;
    bool has_it = has_the_fault(shrinking->triage, driver_process_run(driver, test, shrinking->limit_ns));
    case_free(test);
    return has_it;
}

static int find_faulty(Program *const *candidates, size_t count, void *context) {
    Shrinking *shrinking = context;
    FuzzJob *job = shrinking->triage->job;
    ProgramBatch batch = {0};
    int found = TRIAL_NONE_FAILS;
    /* After a build of several has failed, they are built one by one. */
    for (size_t i = 0, first = 0, at_once = count; i < count && found == TRIAL_NONE_FAILS;) {
        if (!job_has_time(job) || clock_monotonic_ns() > shrinking->end_ns) {
            found = TRIAL_OUT_OF_TIME;
            break;
        }
        if (i >= first + batch.count) {
            program_batch_clear(&batch);
            batch = program_batch_new(candidates + i, MIN(at_once, count - i));
            first = i;
        }
        job->driver.abandon_ns = job->end_ns;
        Result result = program_batch_run(&batch, i - first, &job->driver, shrinking->limit_ns);
        if (batch.count > 1 && text_equal(result.phase, PHASE_BUILD)) {
            result_clear(&result);
            program_batch_clear(&batch);
            at_once = 1;
        } else if (has_the_fault(shrinking->triage, result) &&
                   (!shrinking->needs_new_process || fails_in_new_process(shrinking, candidates[i]))) {
            found = (int)i;
            *APPEND(shrinking->steps, shrinking->step_count) = program_copy(candidates[i]);
        } else {
            i++;
        }
    }
    program_batch_clear(&batch);
    return found == TRIAL_NONE_FAILS && !has_time(shrinking) ? TRIAL_OUT_OF_TIME : found;
}

static void keep_steps(Shrinking *shrinking, size_t count) {
    while (shrinking->step_count > count)
        program_free(shrinking->steps[--shrinking->step_count]);
}

/* Goes on from the last step. Returns false if time ran out. */
static bool add_steps(Shrinking *shrinking) {
    const Triage *triage = shrinking->triage;
    size_t taken = shrinking->step_count;
    const json_t *mismatch = json_array_get(json_object_get(triage->fault.evidence, "mismatches"), 0);
    Program *program = program_copy(taken ? shrinking->steps[taken - 1] : triage->program);
    Reduction reduction = {.find_faulty = find_faulty,
                           .context = shrinking,
                           .wrong_output =
                               taken ? 0 : program_find_output(program, json_get_text(mismatch, "buffer")),
                           .keeps_fuel = triage->job->options->device->type != DEVICE_CPU};
    bool is_finished = reduce(&program, &reduction);
    program_free(program);
    return is_finished;
}

/* Bisects back to the last step that still fails in a new process. */
static void step_back(Shrinking *shrinking) {
    size_t failing = 0;
    for (size_t passing = shrinking->step_count; failing + 1 < passing;) {
        size_t middle = (failing + passing) / 2;
        if (fails_in_new_process(shrinking, shrinking->steps[middle - 1]))
            failing = middle;
        else
            passing = middle;
    }
    keep_steps(shrinking, failing);
}

/* Repeats an inconclusive try once, so that a stray timeout does not rule out this setup. */
static bool fails_in(Triage *triage, Program *program, RetrySetup setup) {
    unsigned missed_tries = triage->missed_tries;
    if (retry_in_new_process(triage, program, setup))
        return true;
    bool was_stray = triage->missed_tries > missed_tries && !text_equal(triage->obstacle.phase, PHASE_OPEN);
    return was_stray && retry_may_launch(triage->job) && retry_in_new_process(triage, program, setup);
}

static bool adopt_last_step(Shrinking *shrinking) {
    Triage *triage = shrinking->triage;
    Program *last = shrinking->step_count ? shrinking->steps[shrinking->step_count - 1] : NULL;
    bool fails = false;
    RetrySetup most = triage->program->poison.items ? SETUP_POISONED : SETUP_TWIN;
    for (RetrySetup setup = 0; last && !fails && setup <= most && retry_may_launch(triage->job); setup++)
        fails = fails_in(triage, last, setup);
    if (!fails)
        return false;
    program_free(triage->program);
    triage->program = last;
    shrinking->step_count--;
    return true;
}

/* Replaces the triage's program and fault by the smallest that fail in a new process. Returns false if the
 * program stays as it was, or is still long when time runs out. */
static bool shrink_fault(Triage *triage) {
    if (triage->ends_run)
        return false;
    triage_report_pending(triage);
    int64_t longest_ns = triage->fault.outcome == OUTCOME_TIMEOUT ? HANG_LIMIT_NS : 3 * HANG_LIMIT_NS;
    Shrinking shrinking = {.triage = triage,
                           .end_ns = clock_monotonic_ns() + REDUCTION_LIMIT_NS,
                           .limit_ns = MIN(triage->job->options->limit_ns, longest_ns)};
    bool is_finished = add_steps(&shrinking), has_shrunk = adopt_last_step(&shrinking);
    /* The reduced kernel may have failed only because of what earlier candidates left in memory. Then reduce
     * again with a new process for every step, which is too slow to be the default. */
    if (!has_shrunk && shrinking.step_count) {
        step_back(&shrinking);
        shrinking.needs_new_process = true;
        is_finished = add_steps(&shrinking);
        has_shrunk = adopt_last_step(&shrinking);
    }
    keep_steps(&shrinking, 0);
    free(shrinking.steps);
    return has_shrunk && (is_finished || case_source_lines(triage->test) < SHORT_ENOUGH_LINES);
}

void triage_fault(FuzzJob *job, FailingProgram origin, Result fault) {
    Triage triage = {.job = job,
                     .origin = origin,
                     .program = program_copy(origin.program),
                     .fault = fault,
                     .obstacle = result_new(FUZZ_CHECK, NULL),
                     .began_ns = clock_monotonic_ns(),
                     .was_killed = job->driver.was_killed};
    uint64_t right_at_fault = job->shared->right;
    triage_report_pending(&triage);
    bool repeats_in_place = retry_in_place(&triage);
    triage.has_turn = fault_is_on_gpu(&triage, &triage.fault) && triage.fault.outcome != OUTCOME_FAIL;
    retry_note_hang(&triage, &triage.fault, false);
    if (triage.has_turn)
        shared_state_take_turn(job->shared);
    RetrySetup setup = retry_find_setup(&triage);
    triage.repeats = setup != SETUP_COUNT;
    triage.needs_earlier_runs = setup == SETUP_SERIES;
    triage.lines_before = case_source_lines(triage_case(&triage));
    triage.is_reduced = setup < SETUP_BATCH && shrink_fault(&triage);
    driver_process_close(&job->driver);
    if (triage.has_turn)
        shared_state_end_turn(job->shared);

    const char *other_cause = triage.repeats ? NULL : retry_find_other_cause(&triage);
    if (!triage.repeats && !other_cause) {
        /* Another job may have used up the same budget in the meantime. */
        uint64_t right = shared_state_note_unrepeated(job->shared, right_at_fault);
        triage.repeats = triage.needs_earlier_runs =
            repeats_in_place && retry_is_within_budget(&triage, right);
    }
    triage_report(&triage, other_cause);
    result_clear(&triage.fault);
    result_clear(&triage.obstacle);
    if (triage.test)
        case_free(triage.test);
    program_free(triage.program);
}
