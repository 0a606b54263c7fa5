#include "kernels/harness/pipeline.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "kernels/harness/events.h"

/* NVIDIA's compiler runs each of its two steps for one program at a time. So more builders would only cost
 * host memory, as cases made ahead do. */
enum { MAX_BUILDERS = 6, MAX_MAKERS = 4, CASES_AHEAD = 8 };

struct Pipeline {
    RunPlan *run_plan;
    const Session *session;
    pthread_mutex_t lock; /* over the states of programs and variants, and what follows here */
    pthread_cond_t changed;
    size_t current_variant;
    bool builds_ahead, closing;
    pthread_t threads[MAX_BUILDERS + MAX_MAKERS];
    size_t thread_count;
};

/* Both of these are entered and left with the lock held. */

static void build(Pipeline *pipeline, SharedProgram *program, bool for_others) {
    program->state = WORK_STARTED;
    pthread_mutex_unlock(&pipeline->lock);
    if (for_others)
        events_shared_work(+1);
    build_units(pipeline->session, program->units, program->unit_count);
    if (for_others)
        events_shared_work(-1);
    pthread_mutex_lock(&pipeline->lock);
    program->state = WORK_DONE;
    pthread_cond_broadcast(&pipeline->changed);
}

static void make(Pipeline *pipeline, PlannedVariant *planned, const CaseContext *hooks) {
    planned->state = WORK_STARTED;
    pthread_mutex_unlock(&pipeline->lock);
    run_plan_make(pipeline->run_plan, planned, hooks);
    pthread_mutex_lock(&pipeline->lock);
    planned->state = WORK_DONE;
    pthread_cond_broadcast(&pipeline->changed);
}

static void *build_ahead(void *argument) {
    Pipeline *pipeline = argument;
    const RunPlan *run_plan = pipeline->run_plan;
    pthread_mutex_lock(&pipeline->lock);
    for (size_t i = 0; i < run_plan->program_count && !pipeline->closing; i++)
        if (run_plan->programs[i]->state == WORK_WAITING)
            build(pipeline, run_plan->programs[i], run_plan->request->check_count > 1);
    pthread_mutex_unlock(&pipeline->lock);
    return NULL;
}

static PlannedVariant *next_to_make(const Pipeline *pipeline) {
    const RunPlan *run_plan = pipeline->run_plan;
    for (size_t i = pipeline->current_variant;
         i < MIN(run_plan->variant_count, pipeline->current_variant + CASES_AHEAD); i++) {
        PlannedVariant *planned = &run_plan->variants[i];
        if (planned->state == WORK_WAITING && planned->unit && planned->variant->expects < EXPECT_BUILD &&
            !planned->check->calibrates && !planned->check->timed && planned->program->state == WORK_DONE &&
            !planned->unit->cl_error.call)
            return planned;
    }
    return NULL;
}

static void *make_ahead(void *argument) {
    Pipeline *pipeline = argument;
    pthread_mutex_lock(&pipeline->lock);
    while (!pipeline->closing) {
        PlannedVariant *planned = next_to_make(pipeline);
        if (planned)
            make(pipeline, planned, NULL);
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

Pipeline *pipeline_open(RunPlan *run_plan, const Session *session) {
    Pipeline *pipeline = xmalloc(sizeof *pipeline);
    *pipeline = (Pipeline){.run_plan = run_plan, .session = session};
    pthread_mutex_init(&pipeline->lock, NULL);
    pthread_cond_init(&pipeline->changed, NULL);
    if (run_plan->request->isolate)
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
    for (size_t i = 0; i < pipeline->run_plan->program_count; i++) {
        WorkState state = pipeline->run_plan->programs[i]->state;
        if (state == WORK_STARTED || (state == WORK_WAITING && pipeline->builds_ahead))
            return true;
    }
    return false;
}

void pipeline_await_build(Pipeline *pipeline, PlannedVariant *planned) {
    pthread_mutex_lock(&pipeline->lock);
    pipeline->current_variant = (size_t)(planned - pipeline->run_plan->variants);
    pthread_cond_broadcast(&pipeline->changed);
    if (planned->program->state == WORK_WAITING)
        build(pipeline, planned->program, !planned->program->only_check);
    bool awaits_all = planned->check->timed || pipeline->run_plan->request->profile == PROFILE_HUNT;
    while (planned->program->state != WORK_DONE || (awaits_all && is_building(pipeline)))
        pthread_cond_wait(&pipeline->changed, &pipeline->lock);
    pthread_mutex_unlock(&pipeline->lock);
}

void pipeline_await_case(Pipeline *pipeline, PlannedVariant *planned, const CaseContext *hooks) {
    pthread_mutex_lock(&pipeline->lock);
    if (planned->state == WORK_WAITING)
        make(pipeline, planned, hooks);
    while (planned->state != WORK_DONE)
        pthread_cond_wait(&pipeline->changed, &pipeline->lock);
    pthread_mutex_unlock(&pipeline->lock);
}
