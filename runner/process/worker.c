#include "runner/process/worker.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "common/util/duration.h"
#include "runner/process/spawn.h"
#include "runner/process/unkillable.h"

enum { ERRORS_KEPT = 2048, READ_SIZE = 65536, READS_AT_END = 32 };
/* A process that frees many gigabytes of device memory takes a while to die. */
#define KILL_GRACE_NS (10 * NS_PER_SECOND)

struct Worker {
    sd_event *loop;
    const WorkerHandlers *handlers;
    void *context;
    pid_t pid; /* 0 once it has ended */
    sd_event_source *child, *events, *errors, *deadline;
    Text line, error_tail;
    int64_t allowed_ns;
    WorkerExit exit; /* WORKER_EXITED until it is killed */
    bool events_ended;
    pid_t group;           /* set once it has ended, while a child of its own still holds its pipe */
    bool reads_after_kill; /* events sent before worker_stop are still handled */
    Problem how;
};

static void set_deadline(Worker *worker, int64_t ns) {
    sd_event_source_set_time(worker->deadline, (uint64_t)(clock_monotonic_ns() + ns) / 1000);
    sd_event_source_set_enabled(worker->deadline, SD_EVENT_ONESHOT);
}

void worker_set_deadline(Worker *worker, int64_t ns) {
    if (worker->exit != WORKER_EXITED || worker->group)
        return;
    worker->allowed_ns = ns;
    set_deadline(worker, ns);
}

/* Kills the whole process group, since drivers start compilers and linkers. */
static void kill_group(const Worker *worker) {
    if (worker->pid)
        kill(-worker->pid, SIGKILL);
}

static void kill_worker(Worker *worker, WorkerExit exit) {
    worker->exit = exit;
    kill_group(worker);
    set_deadline(worker, KILL_GRACE_NS);
}

void worker_stop(Worker *worker) {
    if (worker->exit != WORKER_EXITED || worker->group)
        return;
    problem_set(&worker->how, "was stopped");
    worker->reads_after_kill = true;
    kill_worker(worker, WORKER_STOPPED);
}

static void kill_garbled(Worker *worker, const char *line, size_t length) {
    worker->reads_after_kill = false;
    if (worker->exit == WORKER_STOPPED)
        return;
    char *quoted = text_clean(line, length < 60 ? length : 60);
    problem_set(&worker->how, "wrote garbled output ('%s')", quoted);
    free(quoted);
    kill_worker(worker, WORKER_GARBLED);
}

static void take_line(Worker *worker) {
    json_t *event = json_loadb(worker->line.bytes, worker->line.length, 0, NULL);
    const char *name = json_get_text(event, "event");
    if (!name || !worker->handlers->event(name, event, worker->context))
        kill_garbled(worker, worker->line.bytes, worker->line.length);
    json_decref(event);
    worker->line.length = 0;
}

static void take_events(Worker *worker, const char *bytes, size_t length) {
    while (length && (worker->exit == WORKER_EXITED || worker->reads_after_kill)) {
        const char *newline = memchr(bytes, '\n', length);
        size_t part = newline ? (size_t)(newline - bytes) + 1 : length;
        text_append(&worker->line, bytes, part);
        if (worker->line.length > PROTOCOL_MAX_LINE)
            kill_garbled(worker, worker->line.bytes, worker->line.length);
        else if (newline)
            take_line(worker);
        bytes += part;
        length -= part;
    }
}

static void take_errors(Worker *worker, const char *bytes, size_t length) {
    Text *tail = &worker->error_tail;
    text_append(tail, bytes, length);
    if (tail->length > ERRORS_KEPT) {
        memmove(tail->bytes, tail->bytes + tail->length - ERRORS_KEPT, ERRORS_KEPT + 1);
        tail->length = ERRORS_KEPT;
    }
}

/* One read at a time, so that a worker that floods a pipe cannot hold the loop. */
static bool read_once(Worker *worker, sd_event_source *source) {
    char bytes[READ_SIZE];
    ssize_t length = read(sd_event_source_get_io_fd(source), bytes, sizeof bytes);
    if (length > 0)
        (source == worker->events ? take_events : take_errors)(worker, bytes, (size_t)length);
    bool has_ended = length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR);
    if (has_ended)
        sd_event_source_set_enabled(source, SD_EVENT_OFF);
    worker->events_ended |= has_ended && source == worker->events;
    return length > 0;
}

static void report_end(Worker *worker);

static int on_readable(sd_event_source *source, int descriptor, uint32_t ready, void *context) {
    (void)descriptor;
    (void)ready;
    Worker *worker = context;
    read_once(worker, source);
    if (worker->group && worker->events_ended)
        report_end(worker);
    return 0;
}

/* An unkillable process must still be reaped when it dies, so the loop takes over its source. */
static void release_sources(Worker *worker) {
    if (worker->child && worker->pid) {
        sd_event_source_set_userdata(worker->child, NULL);
        sd_event_source_set_floating(worker->child, true);
    }
    worker->child = sd_event_source_unref(worker->child);
    worker->events = sd_event_source_disable_unref(worker->events);
    worker->errors = sd_event_source_disable_unref(worker->errors);
    worker->deadline = sd_event_source_disable_unref(worker->deadline);
    worker->pid = 0;
}

static void report_end(Worker *worker) {
    char *errors = text_clean(worker->error_tail.bytes, worker->error_tail.length);
    Problem how = worker->how;
    WorkerEnd end = {.exit = worker->exit,
                     .how = how.text,
                     .errors = text_trim(errors),
                     .stuck = worker->group && !worker->events_ended ? stuck_find_in_group(worker->group)
                                                                     : worker->pid};
    worker->group = 0;
    release_sources(worker);
    worker->handlers->end(&end, worker->context);
    free(errors);
}

static int on_child(sd_event_source *source, const siginfo_t *info, void *context) {
    Worker *worker = context;
    if (!worker) {
        sd_event_source_set_floating(source, false);
        return 0;
    }
    kill_group(worker);
    worker->pid = 0;
    for (int i = 0; i < READS_AT_END && read_once(worker, worker->events) + read_once(worker, worker->errors);
         i++)
        continue;
    const char *signal_name = sigabbrev_np(info->si_status);
    if (worker->exit == WORKER_EXITED && info->si_code == CLD_EXITED)
        problem_set(&worker->how, "exited with status %d", info->si_status);
    else if (worker->exit == WORKER_EXITED)
        problem_set(&worker->how, "was killed by SIG%s", signal_name ? signal_name : "RT");
    if (worker->events_ended) {
        report_end(worker);
    } else {
        /* The device is not free until its children are gone too. */
        worker->group = info->si_pid;
        set_deadline(worker, KILL_GRACE_NS);
    }
    return 0;
}

static int on_deadline(sd_event_source *source, uint64_t now, void *context) {
    (void)source;
    (void)now;
    Worker *worker = context;
    if (worker->exit == WORKER_EXITED && !worker->group) {
        problem_set(&worker->how, "ran past its limit of %s", duration_format(worker->allowed_ns).text);
        kill_worker(worker, WORKER_TIMED_OUT);
    } else {
        report_end(worker);
    }
    return 0;
}

static int watch_pipe(Worker *worker, sd_event_source **source, int descriptor) {
    int error = sd_event_add_io(worker->loop, source, descriptor, EPOLLIN, on_readable, worker);
    if (error < 0)
        close(descriptor);
    else
        sd_event_source_set_io_fd_own(*source, true);
    return error;
}

static bool watch(Worker *worker, const Spawned *spawned) {
    worker->pid = spawned->pid;
    int errors[] = {sd_event_add_child(worker->loop, &worker->child, spawned->pid, WEXITED, on_child, worker),
                    watch_pipe(worker, &worker->events, spawned->events),
                    watch_pipe(worker, &worker->errors, spawned->errors)};
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (errors[i] < 0) {
            /* It has had no time to enter a driver, so this wait is short. */
            kill_group(worker);
            worker->child = sd_event_source_disable_unref(worker->child);
            waitpid(worker->pid, NULL, 0);
            worker->pid = 0;
            return problem_set(&worker->how, "could not be watched: %s", strerror(-errors[i]));
        }
    return true;
}

Worker *worker_open(sd_event *loop, const char *library, const char *command, const char *request,
                    const WorkerHandlers *handlers, void *context) {
    Worker *worker = xmalloc(sizeof *worker);
    *worker = (Worker){.loop = loop, .handlers = handlers, .context = context};
    if (sd_event_add_time(loop, &worker->deadline, CLOCK_MONOTONIC, UINT64_MAX, 1000, on_deadline, worker) <
        0)
        abort(); /* out of memory */
    Spawned spawned;
    if (!spawn_worker(library, command, request, &spawned, &worker->how) || !watch(worker, &spawned)) {
        worker->exit = WORKER_NOT_STARTED;
        set_deadline(worker, 0);
    }
    return worker;
}

void worker_close(Worker *worker) {
    if (!worker)
        return;
    kill_group(worker);
    release_sources(worker);
    free(worker->line.bytes);
    free(worker->error_tail.bytes);
    free(worker);
}

char *worker_stderr_tail(const WorkerEnd *end) {
    const char *newline = strrchr(end->errors, '\n');
    return xasprintf("%s%.200s", *end->errors ? ": " : "", newline ? newline + 1 : end->errors);
}
