/* The child's side comes first in this file, and then the parent's. */
#include "kernels/fuzzer/driver_process.h"

#include <errno.h>
#include <fcntl.h>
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
#include "common/util/log.h"
#include "common/util/random.h"
#include "kernels/fuzzer/temp_cache.h"
#include "kernels/harness/events.h"
#include "kernels/harness/execute.h"
#include "kernels/harness/printf_capture.h"

static SourceUnit *build(const Session *session, const json_t *command, Result *result) {
    SourceUnit *unit = unit_new(xstrdup(json_get_text_or_empty(command, "source")),
                                json_get_text_or_empty(command, "options"));
    /* A generated program needs no prelude. */
    free(unit->standalone);
    unit->standalone = xstrdup(unit->text);
    build_units(session, &unit, 1);
    result->outcome = OUTCOME_PASS;
    if (unit->cl_error.call) {
        cl_error_to_result(&unit->cl_error, PHASE_BUILD, result);
        json_object_set_new(result->evidence, "build_log", json_text(unit->log));
    }
    return unit;
}

/* The group was chosen before the kernel was built, and a large kernel may allow only a smaller one. */
static bool allows_groups(const Session *session, const SourceUnit *unit, const Case *test) {
    for (size_t i = 0; i < test->step_count; i++) {
        const Step *step = test->steps[i];
        cl_kernel kernel = step->kind == STEP_LAUNCH ? unit_kernel(unit, step->kernel, &(ClError){0}) : NULL;
        size_t limit = SIZE_MAX;
        if (kernel)
            clGetKernelWorkGroupInfo(kernel, session->handle, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
                                     NULL);
        uint64_t items = 1;
        for (unsigned dimension = 0; dimension < step->range.dimensions; dimension++)
            items *= step->range.local[dimension];
        if (items > limit)
            return false;
    }
    return true;
}

static void run(const Session *session, const SourceUnit *unit, const json_t *command, Result *result) {
    Problem problem = {"nothing is built"};
    Case *test = unit ? case_from_json(json_object_get(command, "case"), &problem) : NULL;
    if (!test) {
        result_set(result, OUTCOME_SKIP, NULL, NULL, "%s", problem.text);
        return;
    }
    if (allows_groups(session, unit, test)) {
        execute_case(session, unit, test, result);
        /* A reduced kernel that crashes or hangs often has no output to compare. */
        if (result->outcome == OUTCOME_SKIP && !test->comparison_count)
            result_set(result, OUTCOME_PASS, NULL, NULL, "the kernel ran to its end");
    } else {
        result_set(result, OUTCOME_SKIP, NULL, NULL, "the kernel does not allow so large a group");
    }
    case_free(test);
}

static void answer(Result *result) {
    events_send("result", result_to_json(result));
    result_clear(result);
    *result = result_new(FUZZ_CHECK, NULL);
}

static _Noreturn void driver_process_serve(Channel *channel, const Device *device, const char *cache_root) {
    /* The harness's events now go to the parent. A copy of the runner's pipe stays open, because the runner
     * waits for it to close to know that no process is left on the device. */
    fcntl(PROTOCOL_FD, F_DUPFD_CLOEXEC, PROTOCOL_FD + 1);
    if (dup3(channel->socket, PROTOCOL_FD, O_CLOEXEC) < 0 || !printf_capture_open())
        _exit(EXIT_FAILURE);
    Session session;
    Result result = result_new(FUZZ_CHECK, NULL);
    bool is_open = session_open(&session, device_strongest_key(device), &result);
    if (is_open)
        events_send("opened", device_to_json(&session.device));
    /* PoCL leaves a file in the working folder whenever its compiler fails. Change folder only now, since the
     * driver may have been found by a relative path. */
    if (chdir(cache_root) < 0)
        log_error("cannot enter %s: %s", cache_root, strerror(errno));
    answer(&result);
    SourceUnit *unit = NULL;
    for (json_t *command; is_open && (command = channel_receive(channel, -1)); json_decref(command)) {
        if (text_equal(json_get_text(command, "event"), "run")) {
            run(&session, unit, command, &result);
        } else {
            if (unit)
                unit_free(unit);
            unit = build(&session, command, &result);
        }
        answer(&result);
    }
    _exit(EXIT_SUCCESS);
}

#define DYING_LIMIT_NS (10 * NS_PER_SECOND)
enum { POLL_MS = 250, STARVATION_FACTOR = 10, ERRORS_KEPT = 2000 };
/* Drivers leak with every build. */
enum { BUILDS_FOR_A_PROCESS = 150 };

/* Returns how it ended. */
static int end_process(DriverProcess *driver) {
    int status = 0;
    kill(driver->pid, SIGKILL);
    int64_t deadline = clock_monotonic_ns() + DYING_LIMIT_NS;
    while (!driver->is_stuck && waitpid(driver->pid, &status, WNOHANG) == 0) {
        nanosleep(&(struct timespec){.tv_nsec = 2 * NS_PER_MS}, NULL);
        driver->is_stuck = clock_monotonic_ns() > deadline;
    }
    channel_close(&driver->channel);
    close(driver->errors);
    temp_cache_remove(driver->cache);
    driver->pid = 0;
    driver->built = 0;
    driver->builds = 0;
    return status;
}

void driver_process_close(DriverProcess *driver) {
    if (driver->pid)
        end_process(driver);
}

void driver_process_forget_program(DriverProcess *driver) {
    driver->built = 0;
    driver->builds = MIN(driver->builds, BUILDS_FOR_A_PROCESS - 1);
}

static char *last_errors(const DriverProcess *driver) {
    char bytes[ERRORS_KEPT];
    off_t size = lseek(driver->errors, 0, SEEK_END);
    ssize_t count = pread(driver->errors, bytes, sizeof bytes, MAX(size - (off_t)sizeof bytes, 0));
    return text_clean(bytes, count > 0 ? (size_t)count : 0);
}

static Result record_death(DriverProcess *driver, const char *phase, int64_t missed_limit_ns) {
    Result result = result_new(FUZZ_CHECK, NULL);
    char *errors = last_errors(driver), signature[32];
    int status = end_process(driver);
    driver->was_killed = !missed_limit_ns && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    Outcome outcome = missed_limit_ns ? OUTCOME_TIMEOUT : OUTCOME_CRASH;
    const char *signal_name = WIFSIGNALED(status) ? sigabbrev_np(WTERMSIG(status)) : NULL;
    char *how = missed_limit_ns ? xasprintf("ran past its limit of %s", duration_format(missed_limit_ns).text)
                : signal_name   ? xasprintf("was killed by SIG%s", signal_name)
                                : xasprintf("exited with status %d", WEXITSTATUS(status));
    snprintf(signature, sizeof signature, "%s:%s", outcome_name(outcome), phase);
    result_set(&result, outcome, phase, signature, "the process %s in the %s phase%s", how, phase,
               driver->is_stuck ? ", and outlived SIGKILL" : "");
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

/* A process that is starved of CPU time has not hung. So the limit applies to the time that it spent running
 * or sleeping, and not waiting for a core. */
static Result await_answer(DriverProcess *driver, const char *first_phase, int64_t limit_ns) {
    char phase[16];
    text_copy_line(phase, sizeof phase, first_phase);
    int64_t began = clock_monotonic_ns(), used_before = processor_time_ns(driver->pid), used = used_before;
    for (int64_t idle_ns = 0;;) {
        json_t *message = channel_receive(&driver->channel, POLL_MS);
        const char *event = json_get_text(message, "event");
        Result result;
        bool answered = text_equal(event, "result") && result_from_json(message, &result);
        if (text_equal(event, "phase"))
            text_copy_line(phase, sizeof phase, json_get_text_or_empty(message, "phase"));
        else if (text_equal(event, "opened"))
            device_from_json(message, &driver->opened);
        json_decref(message);
        if (answered)
            return result;
        if (!event && driver->channel.has_ended)
            return record_death(driver, phase, 0);
        if (clock_monotonic_ns() > driver->abandon_ns) {
            end_process(driver);
            result = result_new(FUZZ_CHECK, NULL);
            result_set(&result, OUTCOME_SKIP, NULL, NULL, "the time was up");
            return result;
        }
        int64_t used_now = processor_time_ns(driver->pid), elapsed = clock_monotonic_ns() - began;
        idle_ns += !event && used_now - used < NS_PER_MS ? POLL_MS * NS_PER_MS : 0;
        used = used_now;
        if (elapsed > limit_ns &&
            (used - used_before + idle_ns > limit_ns || elapsed > STARVATION_FACTOR * limit_ns))
            return record_death(driver, phase, limit_ns);
    }
}

static Result start_process(DriverProcess *driver) {
    Result failure = result_new(FUZZ_CHECK, NULL);
    driver->errors = driver->is_stuck ? -1 : memfd_create("errors", MFD_CLOEXEC);
    pid_t pid = driver->errors < 0 ? -1 : channel_fork(&driver->channel);
    if (pid < 0) {
        result_set(&failure, OUTCOME_SKIP, PHASE_OPEN, NULL, "no process can be started: %s",
                   driver->is_stuck ? "an earlier one is stuck in the driver" : strerror(errno));
        close(driver->errors);
        return failure;
    }
    result_clear(&failure);
    if (pid == 0) {
        dup2(driver->errors, STDERR_FILENO);
        temp_cache_use(driver->cache);
        driver_process_serve(&driver->channel, driver->device, driver->cache);
    }
    driver->pid = pid;
    return await_answer(driver, PHASE_OPEN, driver->open_limit_ns);
}

Result driver_process_open(DriverProcess *driver) {
    Result result = driver->pid ? result_new(FUZZ_CHECK, NULL) : start_process(driver);
    if (driver->pid && !result.phase)
        result.outcome = OUTCOME_PASS;
    else
        driver_process_close(driver);
    return result;
}

Result driver_process_run(DriverProcess *driver, const Case *test, int64_t limit_ns) {
    uint64_t program = hash_text(hash_text(0, test->options), test->source) | 1;
    driver->was_killed = false;
    if (driver->built != program && driver->builds >= BUILDS_FOR_A_PROCESS)
        driver_process_close(driver);
    Result result = driver_process_open(driver);
    if (result.outcome == OUTCOME_PASS && driver->built != program) {
        result_clear(&result);
        driver->builds++;
        channel_send(&driver->channel, "build",
                     json_pack("{ss ss}", "source", test->source, "options", test->options));
        result = await_answer(driver, PHASE_BUILD, limit_ns);
        driver->built = result.outcome == OUTCOME_PASS ? program : 0;
    }
    if (result.outcome != OUTCOME_PASS)
        return result;
    result_clear(&result);
    Case without_source = *test;
    without_source.source = "";
    channel_send(&driver->channel, "run", json_pack("{so}", "case", case_to_json(&without_source)));
    /* A CPU's driver may compile each kernel at its launch. */
    result = await_answer(driver, PHASE_PREPARE,
                          driver->device->type == DEVICE_CPU ? limit_ns * (int64_t)test->step_count
                                                             : MIN(limit_ns, GPU_LAUNCH_LIMIT_NS));
    /* The context may be lost. */
    if (result.outcome == OUTCOME_ERROR)
        driver_process_close(driver);
    return result;
}
