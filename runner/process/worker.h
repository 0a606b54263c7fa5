/* One gpuvet-worker process: its events, its deadline and its exit. No call blocks. */
#pragma once

#include <sys/types.h>
#include <systemd/sd-event.h>

#include "common/util/json.h"

typedef enum {
    WORKER_EXITED, /* by itself, with any status or signal */
    WORKER_TIMED_OUT,
    WORKER_GARBLED,
    WORKER_NOT_STARTED,
    WORKER_STOPPED, /* by worker_stop */
} WorkerExit;

typedef struct {
    WorkerExit exit;
    const char *how;    /* completes "the worker ...", as in "was killed by SIGSEGV" */
    const char *errors; /* the end of its standard error */
    pid_t stuck;        /* its pid if it outlived SIGKILL, else 0 */
} WorkerEnd;

typedef struct {
    /* Returns false for an invalid event, which kills the worker as garbled. Must not close the worker. */
    bool (*event)(const char *name, const json_t *event, void *context);
    /* Called once, from the event loop, after the last event. May close the worker. */
    void (*end)(const WorkerEnd *end, void *context);
} WorkerHandlers;

typedef struct Worker Worker;

/* `library` is the only driver that the worker will load. It and `request` may be NULL. */
Worker *worker_open(sd_event *loop, const char *library, const char *command, const char *request,
                    const WorkerHandlers *handlers, void *context);
/* Kills it unless it has ended. Takes NULL. */
void worker_close(Worker *worker);
/* Kills it, unless it has exited or been killed already. The handlers still get its earlier events and its
 * end. */
void worker_stop(Worker *worker);
/* Replaces its deadline by one that is `ns` from now. */
void worker_set_deadline(Worker *worker, int64_t ns);
/* ": " and the last line of `errors`, or "" if there is none. The caller frees it. */
char *worker_stderr_tail(const WorkerEnd *end);
