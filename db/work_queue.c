#include "db/work_queue.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

typedef struct {
    Work *first, *last;
} WorkList;

struct WorkQueue {
    pthread_t thread;
    int wake_loop; /* an eventfd */
    sd_event_source *source;
    size_t length;

    pthread_mutex_t lock; /* guards all below, and is never held during a job */
    pthread_cond_t changed;
    WorkList waiting, worked;
    bool closing;
};

static void push(WorkList *list, Work *job) {
    job->next = NULL;
    *(list->first ? &list->last->next : &list->first) = job;
    list->last = job;
}

static Work *pop(WorkList *list) {
    Work *job = list->first;
    if (job)
        list->first = job->next;
    return job;
}

/* NULL once the queue is closing and empty. */
static Work *wait_for_job(WorkQueue *queue) {
    pthread_mutex_lock(&queue->lock);
    while (!queue->waiting.first && !queue->closing)
        pthread_cond_wait(&queue->changed, &queue->lock);
    Work *job = pop(&queue->waiting);
    pthread_mutex_unlock(&queue->lock);
    return job;
}

static void *work_jobs(void *context) {
    WorkQueue *queue = context;
    for (Work *job; (job = wait_for_job(queue));) {
        job->work(job);
        pthread_mutex_lock(&queue->lock);
        push(&queue->worked, job);
        pthread_mutex_unlock(&queue->lock);
        eventfd_write(queue->wake_loop, 1);
    }
    return NULL;
}

static void finish_jobs(WorkQueue *queue) {
    pthread_mutex_lock(&queue->lock);
    WorkList worked = queue->worked;
    queue->worked = (WorkList){0};
    pthread_mutex_unlock(&queue->lock);
    for (Work *job; (job = pop(&worked));) {
        queue->length--;
        job->finish(job);
    }
}

static int on_wake(sd_event_source *source, int descriptor, uint32_t events, void *context) {
    (void)source, (void)events;
    eventfd_t count;
    eventfd_read(descriptor, &count);
    finish_jobs(context);
    return 0;
}

static void release(WorkQueue *queue) {
    sd_event_source_disable_unref(queue->source);
    if (queue->wake_loop >= 0)
        close(queue->wake_loop);
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

WorkQueue *work_queue_open(sd_event *loop, Problem *problem) {
    WorkQueue *queue = xcalloc(1, sizeof *queue);
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->changed, NULL);
    queue->wake_loop = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    int error = queue->wake_loop < 0
                    ? errno
                    : -sd_event_add_io(loop, &queue->source, queue->wake_loop, EPOLLIN, on_wake, queue);
    if (error <= 0)
        error = pthread_create(&queue->thread, NULL, work_jobs, queue);
    if (!error)
        return queue;
    release(queue);
    problem_set(problem, "cannot start a database thread: %s; raise the limits on tasks and open files",
                strerror(error));
    return NULL;
}

void work_queue_close(WorkQueue *queue) {
    if (!queue)
        return;
    pthread_mutex_lock(&queue->lock);
    queue->closing = true;
    pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    pthread_join(queue->thread, NULL);
    finish_jobs(queue);
    release(queue);
}

void work_queue_add(WorkQueue *queue, Work *job) {
    queue->length++;
    pthread_mutex_lock(&queue->lock);
    push(&queue->waiting, job);
    pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

size_t work_queue_length(const WorkQueue *queue) {
    return queue->length;
}
