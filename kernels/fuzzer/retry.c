#include "kernels/fuzzer/retry.h"

#include <stdlib.h>
#include <sys/param.h>

#include "common/model/protocol.h"
#include "kernels/fuzzer/language/program_case.h"

static bool is_in_build(const Result *result) {
    return text_equal(result->phase, PHASE_BUILD);
}

static bool is_past_opening(const Result *result) {
    return outcome_is_fault(result->outcome) && !text_equal(result->phase, PHASE_OPEN);
}

bool fault_is_on_gpu(const Triage *triage, const Result *result) {
    return triage->job->options->device->type != DEVICE_CPU && is_past_opening(result) &&
           !is_in_build(result);
}

/* When one kernel hangs the GPU, the other jobs notice only once their own limits run out. */
static bool was_near_a_hang(const Triage *triage) {
    int64_t hung_ns = triage->job->shared->hung_ns;
    return hung_ns && hung_ns + 2 * GPU_LAUNCH_LIMIT_NS > triage->began_ns;
}

/* A single timeout may come from another job or a busy host, so it does not make the fault a hang. */
static bool is_stray_timeout(const Triage *triage, const Result *result) {
    if (triage->fault.outcome == OUTCOME_TIMEOUT)
        return false;
    if (triage->repeats)
        return true;
    bool may_be_anothers = was_near_a_hang(triage) || triage->job->shared->turns_wanted > triage->has_turn;
    return !triage->stray_timeouts && (may_be_anothers || !fault_is_on_gpu(triage, result));
}

/* Whether the last try ended in a fault that the program itself caused. */
static bool counts_against_program(const Triage *triage, const Result *result, const Program *program) {
    if (!is_past_opening(result) || (result->outcome == OUTCOME_TIMEOUT && is_stray_timeout(triage, result)))
        return false;
    /* A build runs on the host, so its failure says nothing about a fault in a launch. */
    if (is_in_build(result))
        return is_in_build(&triage->fault) && !program->poison.items;
    return !triage->job->driver.was_killed || triage->was_killed;
}

const char *retry_find_other_cause(const Triage *triage) {
    const Result *fault = &triage->fault;
    if (is_in_build(fault))
        return "a build takes place on the host";
    if (triage->was_killed)
        return "the host may have run out of memory";
    if (fault->outcome == OUTCOME_TIMEOUT && !fault_is_on_gpu(triage, fault))
        return "the host may have been busy";
    if (fault_is_on_gpu(triage, fault))
        shared_state_await_turns(triage->job->shared);
    if (was_near_a_hang(triage))
        return "another kernel has hung the GPU";
    if (triage->device_was_lost || (triage->tries && !triage->was_cut_short))
        return NULL;
    return triage->obstacle.outcome == OUTCOME_BUSY ? "another job has the device"
                                                    : "its tries were cut short";
}

enum { ROUNDS = 4, MAX_MISSES_IN_A_SETUP = 2, MAX_MISSED_OPENINGS = 3 };

void retry_note_hang(Triage *triage, const Result *result, bool is_known) {
    SharedState *shared = triage->job->shared;
    if (result->outcome != OUTCOME_TIMEOUT || !fault_is_on_gpu(triage, result))
        return;
    if (is_known)
        shared->hung_ns = clock_monotonic_ns();
    if (job_spares_gpu(triage->job))
        shared->is_over = triage->ends_run = true;
}

static Case *make_case(const Triage *triage, const Program *program, RetrySetup setup) {
    return setup == SETUP_SERIES  ? NULL
           : setup == SETUP_BATCH ? program_batch_case_up_to(triage->origin.batch, triage->origin.which)
                                  : program_case_alone(program);
}

static Result run_series(const Triage *triage) {
    FuzzJob *job = triage->job;
    for (size_t which = 0;; which++) {
        Result result = program_batch_run(triage->origin.batch, which, &job->driver, job->options->limit_ns);
        if (which == triage->origin.which || (result.outcome != OUTCOME_FAIL && result.phase))
            return result;
        result_clear(&result);
    }
}

bool retry_may_launch(const FuzzJob *job) {
    return !job->shared->hung_ns || !job_spares_gpu(job);
}

/* Records a try that neither passed nor showed the fault. Takes ownership of the result. */
static void retry_note_miss(Triage *triage, Result obstacle) {
    const DriverProcess *driver = &triage->job->driver;
    bool is_in_opening = text_equal(obstacle.phase, PHASE_OPEN);
    triage->missed_tries++;
    triage->missed_openings += is_in_opening || obstacle.outcome == OUTCOME_BUSY;
    triage->stray_timeouts +=
        obstacle.outcome == OUTCOME_TIMEOUT && !is_in_opening && !text_equal(obstacle.phase, PHASE_BUILD);
    triage->device_was_lost |=
        driver->is_stuck || (is_in_opening && outcome_is_fault(obstacle.outcome) && !driver->was_killed);
    result_clear(&triage->obstacle);
    triage->obstacle = obstacle;
}

/* Whether the poisoning kernels fail by themselves. They compute no answer, so this is not asked for a wrong
 * one, nor for a hang, which would be too costly to repeat. */
static bool is_of_poison(Triage *triage, const Result *fault, const Program *program) {
    FuzzJob *job = triage->job;
    if (!program->poison.items || fault->outcome == OUTCOME_FAIL || fault->outcome == OUTCOME_TIMEOUT)
        return false;
    if (!retry_may_launch(job))
        return true;
    Text source = {0};
    poison_state_render(&source, program->poison, "");
    Case *test = program_empty_case(program, source.bytes);
    poison_state_add_launch(test, program->poison, "");
    Result result = driver_process_run(&job->driver, test, job->options->limit_ns);
    retry_note_hang(triage, &result, true);
    bool runs = result.outcome == OUTCOME_PASS;
    result_clear(&result);
    case_free(test);
    free(source.bytes);
    return !runs;
}

bool retry_in_new_process(Triage *triage, Program *program, RetrySetup setup) {
    FuzzJob *job = triage->job;
    program->styles = (program->styles & ~(unsigned)STYLE_TWIN) | (setup == SETUP_TWIN ? STYLE_TWIN : 0);
    program->poison = setup == SETUP_POISONED ? poison_state_for(job->options->device) : (StatePoison){0};
    Case *test = make_case(triage, program, setup);
    driver_process_close(&job->driver);
    job->driver.abandon_ns = INT64_MAX;
    Result result =
        test ? driver_process_run(&job->driver, test, job->options->limit_ns) : run_series(triage);
    bool was_killed = job->driver.was_killed;
    bool fails = counts_against_program(triage, &result, program) && !is_of_poison(triage, &result, program);
    retry_note_hang(triage, &result, fails || triage->repeats);
    triage->tries += fails || result.outcome == OUTCOME_PASS;
    Case *spare = fails ? triage->test : test;
    if (spare)
        case_free(spare);
    if (fails) {
        triage->failures++;
        result_clear(&triage->fault);
        triage->fault = result;
        triage->test = test;
        triage->was_killed = was_killed;
    } else if (result.outcome == OUTCOME_PASS) {
        result_clear(&result);
    } else {
        retry_note_miss(triage, result);
    }
    return fails;
}

static bool may_matter(const Triage *triage, RetrySetup setup) {
    return setup == SETUP_POISONED ? !text_equal(triage->fault.phase, PHASE_BUILD)
           : setup == SETUP_BATCH  ? triage->origin.batch->count > 1
           : setup == SETUP_SERIES ? triage->origin.which > 0
                                   : true;
}

static bool may_go_on(const Triage *triage) {
    /* Wait while another job finds out whether its kernel hung the GPU. */
    if (triage->stray_timeouts && !triage->has_turn)
        shared_state_await_turns(triage->job->shared);
    return retry_may_launch(triage->job) && triage->missed_openings < MAX_MISSED_OPENINGS;
}

RetrySetup retry_find_setup(Triage *triage) {
    unsigned failures[SETUP_COUNT] = {0}, misses[SETUP_COUNT] = {0};
    for (unsigned round = 0; round < ROUNDS; round++)
        for (RetrySetup setup = 0; setup < SETUP_COUNT; setup++) {
            unsigned missed_before = triage->missed_tries;
            while (may_matter(triage, setup) && misses[setup] < MAX_MISSES_IN_A_SETUP && may_go_on(triage) &&
                   retry_in_new_process(triage, triage->program, setup))
                /* A hang takes too long to wait for twice more. */
                if (++failures[setup] == REPEATS_NEEDED || triage->fault.outcome == OUTCOME_TIMEOUT)
                    return setup;
            misses[setup] += triage->missed_tries - missed_before;
            /* Some drivers cannot run the poisoning kernels at all, so those misses do not count. */
            triage->was_cut_short |= triage->missed_openings >= MAX_MISSED_OPENINGS ||
                                     (misses[setup] >= MAX_MISSES_IN_A_SETUP && setup != SETUP_POISONED);
        }
    return SETUP_COUNT;
}

enum { MIN_TRIES = 4, MAX_TRIES = 64, RIGHT_FOR_A_TRY = 8 };

/* A miscompiled kernel that reads an unset register fails only now and then, and needs many tries. But with
 * many tries a flaky card would look reproducible too. So the budget grows with the programs that passed
 * since the last unrepeated fault, which are few on such a card. */
static unsigned retry_budget(uint64_t right) {
    return (unsigned)MIN(MAX(right / RIGHT_FOR_A_TRY, MIN_TRIES), MAX_TRIES);
}

static unsigned count_tries(const FuzzJob *job) {
    uint64_t right_at_unrepeated = job->shared->right_at_unrepeated;
    uint64_t right = job->shared->right - right_at_unrepeated;
    /* During a process's first program, a try in place shows no more than a try in a new process. */
    return right / RIGHT_FOR_A_TRY < REPEATS_NEEDED && job->driver.builds < 2 ? 0 : retry_budget(right);
}

bool retry_is_within_budget(const Triage *triage, uint64_t right) {
    return triage->tries_in_place <= retry_budget(right);
}

bool retry_in_place(Triage *triage) {
    FuzzJob *job = triage->job;
    unsigned tries = count_tries(job);
    if (triage->fault.outcome != OUTCOME_FAIL || !tries)
        return false;
    job->driver.abandon_ns = INT64_MAX;
    /* A bit may have flipped in the program's code on the card. */
    driver_process_forget_program(&job->driver);
    while (triage->tries_in_place < tries && triage->failures_in_place < REPEATS_NEEDED &&
           retry_may_launch(job)) {
        Result result = driver_process_run(&job->driver, triage_case(triage), job->options->limit_ns);
        bool fails = counts_against_program(triage, &result, triage->program);
        if (!fails && result.outcome != OUTCOME_PASS) {
            retry_note_hang(triage, &result, false);
            retry_note_miss(triage, result);
            triage->was_cut_short = true;
            return false;
        }
        triage->tries_in_place++;
        triage->failures_in_place += fails;
        /* A crash, hang or error ends the process, so no more tries can follow. On the first try it counts as
         * a repeat. */
        if (fails && result.outcome != OUTCOME_FAIL) {
            result_clear(&triage->fault);
            triage->fault = result;
            return triage->failures_in_place == MIN(triage->tries_in_place, REPEATS_NEEDED);
        }
        result_clear(&result);
    }
    return triage->failures_in_place == REPEATS_NEEDED;
}
