/* A thread that does jobs in order and hands each back to the event loop. */
#pragma once

#include <systemd/sd-event.h>

#include "common/util/problem.h"

/* The first member of the caller's own record. */
typedef struct Job {
    void (*work)(struct Job *job);   /* on the thread */
    void (*finish)(struct Job *job); /* on the loop, afterwards; it may free the job */
    struct Job *next;
} Job;

typedef struct JobQueue JobQueue;

/* The thread inherits the caller's signal mask. */
JobQueue *job_queue_open(sd_event *loop, Problem *problem);
/* Works off and finishes every job, which must add no more. Takes NULL. */
void job_queue_close(JobQueue *queue);
void job_queue_add(JobQueue *queue, Job *job);
/* Jobs that are added and not yet finished. */
size_t job_queue_length(const JobQueue *queue);
