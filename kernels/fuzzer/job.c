#include "kernels/fuzzer/job.h"

#include <stdlib.h>
#include <string.h>

#include "common/case/case_json.h"
#include "common/model/fuzz_result.h"
#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "common/util/random.h"
#include "kernels/fuzzer/language/constructs.h"
#include "kernels/fuzzer/language/generate_program.h"
#include "kernels/fuzzer/triage.h"

#define OPEN_LIMIT_NS (60 * NS_PER_SECOND)
enum { OPTION_SETS = OPTION_STYLES + 1, RETRIES = 3 };

/* Programs wait until there are enough with the same options. */
typedef struct {
    Program *programs[MAX_CANDIDATES];
    uint64_t seeds[MAX_CANDIDATES];
    size_t count;
} PendingBatch;

/* Tests up to `count` pending programs as one batch. Returns how many it is done with. */
static size_t test_some(FuzzJob *job, const PendingBatch *pending, size_t first, size_t count) {
    ProgramBatch batch = program_batch_new(pending->programs + first, count);
    size_t done = 0;
    for (bool goes_on = true; goes_on && done < batch.count && job_has_time(job); done++) {
        job->driver.abandon_ns = job->end_ns;
        Result result = program_batch_run(&batch, done, &job->driver, job->options->limit_ns);
        bool is_fault = outcome_is_fault(result.outcome);
        job->shared->right += result.outcome == OUTCOME_PASS;
        job->shared->values += result.outcome == OUTCOME_PASS ? (uint64_t)result.values_checked : 0;
        goes_on = !is_fault;
        if (text_equal(result.phase, PHASE_OPEN) || result.outcome == OUTCOME_BUSY) {
            job->end_ns = 0;
            channel_send(job->campaign, "not_opened", result_to_json(&result));
            result_clear(&result);
        } else if (is_fault && batch.count > 1 && text_equal(result.phase, PHASE_BUILD)) {
            uint64_t right = job->right;
            for (size_t i = 0; i < batch.count; i++)
                test_some(job, pending, first + i, 1);
            /* Each program builds alone, so the fault needs the batch. A timeout does not count: its limit is
             * meant for one kernel. */
            if (job->right - right == batch.count && result.outcome != OUTCOME_TIMEOUT)
                triage_fault(job,
                             (FailingProgram){&batch, 0, pending->programs[first], pending->seeds[first]},
                             result);
            else
                result_clear(&result);
            done = batch.count - 1;
        } else if (is_fault) {
            triage_fault(
                job,
                (FailingProgram){&batch, done, pending->programs[first + done], pending->seeds[first + done]},
                result);
        } else {
            job->right += result.outcome == OUTCOME_PASS;
            result_clear(&result);
        }
    }
    program_batch_clear(&batch);
    return done ? done : 1;
}

static void flush_batch(FuzzJob *job, PendingBatch *pending) {
    for (size_t done = 0; done < pending->count && job_has_time(job);)
        done += test_some(job, pending, done, pending->count - done);
    while (pending->count)
        program_free(pending->programs[--pending->count]);
}

static void explore(FuzzJob *job) {
    const FuzzOptions *options = job->options;
    PendingBatch batches[OPTION_SETS] = {0};
    while (job_has_time(job)) {
        uint64_t seed = hash_number(options->seed, job->shared->drawn++);
        Program *program = generate_program(seed, &options->device->limits, job_spares_gpu(job));
        bool is_wanted = shared_state_wants(job->shared, constructs_of(program), random_mix(seed + 1));
        if (!is_wanted || (options->program_limit && job->shared->started++ >= options->program_limit)) {
            program_free(program);
            if (is_wanted)
                break;
            continue;
        }
        PendingBatch *pending = &batches[program->styles & OPTION_STYLES];
        pending->seeds[pending->count] = seed;
        pending->programs[pending->count++] = program;
        if (pending->count == MAX_CANDIDATES)
            flush_batch(job, pending);
    }
    for (size_t i = 0; i < OPTION_SETS; i++)
        flush_batch(job, &batches[i]);
}

/* A miscompiled kernel may read garbage that happens to be right, so one pass does not count as a fix. */
static void try_again(FuzzJob *job) {
    const FuzzOptions *options = job->options;
    bool repeats = json_is_true(json_object_get(options->retried, "repeatable"));
    Problem problem;
    Case *test = case_from_json(json_object_get(options->retried, "case"), &problem);
    if (!test)
        return;
    if (options->unoptimised)
        test->options = case_text(test, "%s -cl-opt-disable", test->options);
    Result result = driver_process_run(&job->driver, test, options->limit_ns);
    for (unsigned tries = 1; repeats && tries < RETRIES && result.outcome == OUTCOME_PASS; tries++) {
        result_clear(&result);
        driver_process_close(&job->driver);
        result = driver_process_run(&job->driver, test, options->limit_ns);
    }
    /* The kernel was made for another driver's version of the language, and for its extensions. */
    if (result.outcome == OUTCOME_ERROR && text_equal(result.phase, PHASE_BUILD) &&
        strncmp(options->retried_variant, FUZZ_BUILD_PREFIX, strlen(FUZZ_BUILD_PREFIX)) != 0)
        result_set(&result, OUTCOME_SKIP, NULL, NULL, "this driver does not build the kernel: %s",
                   result.message);
    if (result.outcome == OUTCOME_PASS &&
        json_is_true(json_object_get(options->retried, "needs_earlier_runs")))
        result_set(&result, OUTCOME_SKIP, NULL, NULL,
                   "it passed, but its fault showed only after other kernels' runs, which are not kept");
    static const char *const history[] = {"program",   "reduced", "lines_before",
                                          "case_hash", "needs",   "needs_earlier_runs"};
    for (size_t i = 0; i < COUNT_OF(history); i++)
        json_object_set(result.evidence, history[i], json_object_get(options->retried, history[i]));
    if (outcome_is_fault(result.outcome))
        json_object_del(result.evidence, "needs_earlier_runs");
    describe_fault(&result, test, repeats && !text_equal(result.phase, PHASE_OPEN));
    result.variant = xstrdup(options->retried_variant);
    job_report(job, result, 0);
    case_free(test);
}

void job_work(const FuzzOptions *options, SharedState *shared, Channel *campaign, const char *cache) {
    json_t *go = channel_receive(campaign, -1);
    FuzzJob job = {.options = options,
                   .shared = shared,
                   .campaign = campaign,
                   .driver = {.device = options->device,
                              .cache = cache,
                              .open_limit_ns = OPEN_LIMIT_NS,
                              .abandon_ns = INT64_MAX},
                   .end_ns = json_get_integer(go, "end_ns", 0),
                   .has_display = json_is_true(json_object_get(go, "display"))};
    json_decref(go);
    if (!job.end_ns)
        return;
    Result opening = driver_process_open(&job.driver);
    bool is_open = opening.outcome == OUTCOME_PASS;
    channel_send(campaign, is_open ? "opened" : "not_opened",
                 is_open ? device_to_json(&job.driver.opened) : result_to_json(&opening));
    result_clear(&opening);
    if (is_open)
        (options->retried ? try_again : explore)(&job);
    driver_process_close(&job.driver);
    if (job.driver.is_stuck)
        shared->is_over = true;
}
