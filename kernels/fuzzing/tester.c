#include "kernels/fuzzing/tester.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "common/case/case_json.h"
#include "common/model/fuzz_result.h"
#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "common/util/duration.h"
#include "common/util/random.h"
#include "kernels/fuzzing/scratch.h"

#define DYING_LIMIT_NS (10 * NS_PER_SECOND)
enum { LOOK_MS = 250, STARVATION_FACTOR = 10, ERRORS_KEPT = 2000 };
/* Drivers leak with every build. */
enum { BUILDS_FOR_A_PROCESS = 150 };

/* Gives how it ended. */
static int end_process(Tester *tester) {
    int status = 0;
    kill(tester->pid, SIGKILL);
    int64_t deadline = clock_monotonic_ns() + DYING_LIMIT_NS;
    while (!tester->is_stuck && waitpid(tester->pid, &status, WNOHANG) == 0) {
        nanosleep(&(struct timespec){.tv_nsec = 2 * NS_PER_MS}, NULL);
        tester->is_stuck = clock_monotonic_ns() > deadline;
    }
    channel_close(&tester->channel);
    close(tester->errors);
    scratch_remove(tester->cache);
    tester->pid = 0;
    tester->built = 0;
    tester->builds = 0;
    return status;
}

void tester_close(Tester *tester) {
    if (tester->pid)
        end_process(tester);
}

void tester_forget_program(Tester *tester) {
    tester->built = 0;
    tester->builds = MIN(tester->builds, BUILDS_FOR_A_PROCESS - 1);
}

static char *last_errors(const Tester *tester) {
    char bytes[ERRORS_KEPT];
    off_t size = lseek(tester->errors, 0, SEEK_END);
    ssize_t count = pread(tester->errors, bytes, sizeof bytes, MAX(size - (off_t)sizeof bytes, 0));
    return text_clean(bytes, count > 0 ? (size_t)count : 0);
}

static Result record_death(Tester *tester, const char *phase, int64_t missed_limit_ns) {
    Result result = result_new(FUZZ_CHECK, NULL);
    char *errors = last_errors(tester), signature[32];
    int status = end_process(tester);
    tester->was_killed = !missed_limit_ns && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    Outcome outcome = missed_limit_ns ? OUTCOME_TIMEOUT : OUTCOME_CRASH;
    const char *signal_name = WIFSIGNALED(status) ? sigabbrev_np(WTERMSIG(status)) : NULL;
    char *how = missed_limit_ns ? xasprintf("ran past its limit of %s", duration_format(missed_limit_ns).text)
                : signal_name   ? xasprintf("was killed by SIG%s", signal_name)
                                : xasprintf("exited with status %d", WEXITSTATUS(status));
    snprintf(signature, sizeof signature, "%s:%s", outcome_name(outcome), phase);
    result_set(&result, outcome, phase, signature, "the process %s in the %s phase%s", how, phase,
               tester->is_stuck ? ", and outlived SIGKILL" : "");
    if (*text_trim(errors))
        json_object_set_new(result.evidence, "stderr", json_text(text_trim(errors)));
    free(how);
    free(errors);
    return result;
}

static int64_t processor_time_ns(pid_t pid) {
    clockid_t clock;
    struct timespec used = {0};
    if (clock_getcpuclockid(pid, &clock) == 0)
        clock_gettime(clock, &used);
    return used.tv_sec * NS_PER_SECOND + used.tv_nsec;
}

/* A process that other work keeps from the processor is slow, and has not hung. So the limit is for the time
 * that it has run, or has not even tried to. */
static Result await_answer(Tester *tester, const char *first_phase, int64_t limit_ns) {
    char phase[16];
    text_copy_line(phase, sizeof phase, first_phase);
    int64_t began = clock_monotonic_ns(), used_before = processor_time_ns(tester->pid), used = used_before;
    for (int64_t idle_ns = 0;;) {
        json_t *message = channel_receive(&tester->channel, LOOK_MS);
        const char *event = json_get_text(message, "event");
        Result result;
        bool answered = text_equal(event, "result") && result_from_json(message, &result);
        if (text_equal(event, "phase"))
            text_copy_line(phase, sizeof phase, json_get_text_or_empty(message, "phase"));
        else if (text_equal(event, "opened"))
            device_from_json(message, &tester->opened);
        json_decref(message);
        if (answered)
            return result;
        if (!event && tester->channel.has_ended)
            return record_death(tester, phase, 0);
        if (clock_monotonic_ns() > tester->abandon_ns) {
            end_process(tester);
            result = result_new(FUZZ_CHECK, NULL);
            result_set(&result, OUTCOME_SKIP, NULL, NULL, "the time was up");
            return result;
        }
        int64_t used_now = processor_time_ns(tester->pid), elapsed = clock_monotonic_ns() - began;
        idle_ns += !event && used_now - used < NS_PER_MS ? LOOK_MS * NS_PER_MS : 0;
        used = used_now;
        if (elapsed > limit_ns &&
            (used - used_before + idle_ns > limit_ns || elapsed > STARVATION_FACTOR * limit_ns))
            return record_death(tester, phase, limit_ns);
    }
}

static Result start_process(Tester *tester) {
    Result failure = result_new(FUZZ_CHECK, NULL);
    tester->errors = tester->is_stuck ? -1 : memfd_create("errors", MFD_CLOEXEC);
    pid_t pid = tester->errors < 0 ? -1 : channel_fork(&tester->channel);
    if (pid < 0) {
        result_set(&failure, OUTCOME_SKIP, PHASE_OPEN, NULL, "no process can be started: %s",
                   tester->is_stuck ? "an earlier one is stuck in the driver" : strerror(errno));
        close(tester->errors);
        return failure;
    }
    result_clear(&failure);
    if (pid == 0) {
        dup2(tester->errors, STDERR_FILENO);
        scratch_use(tester->cache);
        tester_serve(&tester->channel, tester->device, tester->cache);
    }
    tester->pid = pid;
    return await_answer(tester, PHASE_OPEN, tester->open_limit_ns);
}

Result tester_open(Tester *tester) {
    Result result = tester->pid ? result_new(FUZZ_CHECK, NULL) : start_process(tester);
    if (tester->pid && !result.phase)
        result.outcome = OUTCOME_PASS;
    else
        tester_close(tester);
    return result;
}

Result tester_run(Tester *tester, const Case *test, int64_t limit_ns) {
    uint64_t program = hash_text(hash_text(0, test->options), test->source) | 1;
    tester->was_killed = false;
    if (tester->built != program && tester->builds >= BUILDS_FOR_A_PROCESS)
        tester_close(tester);
    Result result = tester_open(tester);
    if (result.outcome == OUTCOME_PASS && tester->built != program) {
        result_clear(&result);
        tester->builds++;
        channel_send(&tester->channel, "build",
                     json_pack("{ss ss}", "source", test->source, "options", test->options));
        result = await_answer(tester, PHASE_BUILD, limit_ns);
        tester->built = result.outcome == OUTCOME_PASS ? program : 0;
    }
    if (result.outcome != OUTCOME_PASS)
        return result;
    result_clear(&result);
    Case without_source = *test;
    without_source.source = "";
    channel_send(&tester->channel, "run", json_pack("{so}", "case", case_to_json(&without_source)));
    /* A CPU's driver may compile each kernel at its launch. */
    result = await_answer(tester, PHASE_PREPARE,
                          tester->device->type == DEVICE_CPU ? limit_ns * (int64_t)test->step_count
                                                             : MIN(limit_ns, GPU_LAUNCH_LIMIT_NS));
    /* The context may be lost. */
    if (result.outcome == OUTCOME_ERROR)
        tester_close(tester);
    return result;
}
