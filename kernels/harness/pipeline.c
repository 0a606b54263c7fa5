#include "kernels/harness/pipeline.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "kernels/harness/events.h"

/* Drivers' compilers hold locks, so more builders gain little. Cases made ahead cost host memory. */
enum { MAX_BUILDERS = 3, MAX_MAKERS = 4, CASES_AHEAD = 8 };

struct Pipeline {
    Agenda *agenda;
    const Session *session;
    pthread_mutex_t lock; /* over the states of bundles and jobs, and what follows here */
    pthread_cond_t changed;
    size_t current_job;
    bool builds_ahead, closing;
    pthread_t threads[MAX_BUILDERS + MAX_MAKERS];
    size_t thread_count;
};

/* Both of these are entered and left with the lock held. */

static void build(Pipeline *pipeline, Bundle *bundle, bool for_others) {
    bundle->state = TASK_STARTED;
    pthread_mutex_unlock(&pipeline->lock);
    if (for_others)
        events_shared_work(+1);
    program_build(pipeline->session, bundle->units, bundle->unit_count);
    if (for_others)
        events_shared_work(-1);
    pthread_mutex_lock(&pipeline->lock);
    bundle->state = TASK_DONE;
    pthread_cond_broadcast(&pipeline->changed);
}

static void make(Pipeline *pipeline, Job *job, const Maker *probing) {
    job->state = TASK_STARTED;
    pthread_mutex_unlock(&pipeline->lock);
    agenda_make(pipeline->agenda, job, probing);
    pthread_mutex_lock(&pipeline->lock);
    job->state = TASK_DONE;
    pthread_cond_broadcast(&pipeline->changed);
}

static void *build_ahead(void *argument) {
    Pipeline *pipeline = argument;
    const Agenda *agenda = pipeline->agenda;
    pthread_mutex_lock(&pipeline->lock);
    for (size_t i = 0; i < agenda->bundle_count && !pipeline->closing; i++)
        if (agenda->bundles[i]->state == TASK_WAITING)
            build(pipeline, agenda->bundles[i], agenda->request->check_count > 1);
    pthread_mutex_unlock(&pipeline->lock);
    return NULL;
}

static Job *next_to_make(const Pipeline *pipeline) {
    const Agenda *agenda = pipeline->agenda;
    for (size_t i = pipeline->current_job; i < MIN(agenda->job_count, pipeline->current_job + CASES_AHEAD);
         i++) {
        Job *job = &agenda->jobs[i];
        if (job->state == TASK_WAITING && job->unit && !job->check->probes && !job->check->timed &&
            job->bundle->state == TASK_DONE && !job->unit->refusal.call)
            return job;
    }
    return NULL;
}

static void *make_ahead(void *argument) {
    Pipeline *pipeline = argument;
    pthread_mutex_lock(&pipeline->lock);
    while (!pipeline->closing) {
        Job *job = next_to_make(pipeline);
        if (job)
            make(pipeline, job, NULL);
        else
            pthread_cond_wait(&pipeline->changed, &pipeline->lock);
    }
    pthread_mutex_unlock(&pipeline->lock);
    return NULL;
}

static void start_threads(Pipeline *pipeline, size_t count, void *(*work)(void *)) {
    for (size_t i = 0; i < count; i++)
        if (pthread_create(&pipeline->threads[pipeline->thread_count], NULL, work, pipeline) == 0)
            pipeline->thread_count++;
}

Pipeline *pipeline_open(Agenda *agenda, const Session *session) {
    Pipeline *pipeline = xmalloc(sizeof *pipeline);
    *pipeline = (Pipeline){.agenda = agenda, .session = session};
    pthread_mutex_init(&pipeline->lock, NULL);
    pthread_cond_init(&pipeline->changed, NULL);
    if (agenda->request->isolate)
        return pipeline;
    cpu_set_t allowed;
    size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
    /* A CPU's driver compiles at launch too, under the lock that a build ahead would hold. */
    if (session->device.type != DEVICE_CPU)
        start_threads(pipeline, MIN(MAX_BUILDERS, (cores + 1) / 2), build_ahead);
    pipeline->builds_ahead = pipeline->thread_count > 0;
    start_threads(pipeline, MIN(MAX_MAKERS, cores / 2), make_ahead);
    return pipeline;
}

void pipeline_close(Pipeline *pipeline) {
    pthread_mutex_lock(&pipeline->lock);
    pipeline->closing = true;
    pthread_cond_broadcast(&pipeline->changed);
    pthread_mutex_unlock(&pipeline->lock);
    for (size_t i = 0; i < pipeline->thread_count; i++)
        pthread_join(pipeline->threads[i], NULL);
    pthread_cond_destroy(&pipeline->changed);
    pthread_mutex_destroy(&pipeline->lock);
    free(pipeline);
}

static bool is_building(const Pipeline *pipeline) {
    for (size_t i = 0; i < pipeline->agenda->bundle_count; i++) {
        TaskState state = pipeline->agenda->bundles[i]->state;
        if (state == TASK_STARTED || (state == TASK_WAITING && pipeline->builds_ahead))
            return true;
    }
    return false;
}

void pipeline_await_build(Pipeline *pipeline, Job *job) {
    pthread_mutex_lock(&pipeline->lock);
    pipeline->current_job = (size_t)(job - pipeline->agenda->jobs);
    pthread_cond_broadcast(&pipeline->changed);
    if (job->bundle->state == TASK_WAITING)
        build(pipeline, job->bundle, !job->bundle->only_check);
    while (job->bundle->state != TASK_DONE || (job->check->timed && is_building(pipeline)))
        pthread_cond_wait(&pipeline->changed, &pipeline->lock);
    pthread_mutex_unlock(&pipeline->lock);
}

void pipeline_await_case(Pipeline *pipeline, Job *job, const Maker *probing) {
    pthread_mutex_lock(&pipeline->lock);
    if (job->state == TASK_WAITING)
        make(pipeline, job, probing);
    while (job->state != TASK_DONE)
        pthread_cond_wait(&pipeline->changed, &pipeline->lock);
    pthread_mutex_unlock(&pipeline->lock);
}
