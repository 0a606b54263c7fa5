/* A thread that does jobs in order and hands each back to the event loop. */
#pragma once

#include <systemd/sd-event.h>

#include "common/util/problem.h"

/* Embed this as the first member of your own struct. */
typedef struct Work {
    void (*work)(struct Work *job);   /* on the thread */
    void (*finish)(struct Work *job); /* on the loop, afterwards; it may free the job */
    struct Work *next;
} Work;

typedef struct WorkQueue WorkQueue;

/* The thread inherits the caller's signal mask. */
WorkQueue *work_queue_open(sd_event *loop, Problem *problem);
/* Runs and finishes every queued job; those must not add more. Takes NULL. */
void work_queue_close(WorkQueue *queue);
void work_queue_add(WorkQueue *queue, Work *job);
/* Jobs that are added and not yet finished. */
size_t work_queue_length(const WorkQueue *queue);
