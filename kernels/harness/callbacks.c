#include "kernels/harness/callbacks.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common/util/clock.h"

enum { PATIENCE_SECONDS = 10 };

typedef struct {
    uintptr_t id;
    bool releases, has_returned;
    cl_event completed;
    CallbackRecord seen;
    void *record;
} Callback;

struct Callbacks {
    Callback *items;
    size_t count, step;
};

/* The driver gets an id and not a pointer, so that a call after the case's end finds nothing. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t called = PTHREAD_COND_INITIALIZER;
static Callbacks *current;
static uintptr_t last_id;

static Callback *find(const void *id) {
    for (size_t i = 0; current && i < current->count; i++)
        if (current->items[i].id == (uintptr_t)id)
            return &current->items[i];
    return NULL;
}

static void CL_CALLBACK on_event(cl_event event, cl_int status, void *id) {
    pthread_mutex_lock(&lock);
    Callback *callback = find(id), first = {0};
    if (callback && !callback->seen.calls++) {
        callback->seen = (CallbackRecord){1, status, (int32_t)current->step};
        first = *callback;
    }
    /* These calls may run other callbacks on this thread. */
    pthread_mutex_unlock(&lock);
    if (first.completed)
        clSetUserEventStatus(first.completed, CL_COMPLETE);
    if (first.releases)
        clReleaseEvent(event);
    pthread_mutex_lock(&lock);
    if ((callback = find(id)))
        callback->has_returned = true;
    pthread_cond_broadcast(&called);
    pthread_mutex_unlock(&lock);
}

Callbacks *callbacks_open(void) {
    return xcalloc(1, sizeof(Callbacks));
}

bool callbacks_set(Callbacks *callbacks, const Step *step, cl_event event, cl_event completed, void *record,
                   ClError *cl_error) {
    pthread_mutex_lock(&lock);
    current = callbacks;
    uintptr_t id = ++last_id;
    *APPEND(callbacks->items, callbacks->count) =
        (Callback){.id = id, .releases = step->releases, .completed = completed, .record = record};
    pthread_mutex_unlock(&lock);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never used as a pointer
    return CALL(cl_error, clSetEventCallback, event, (cl_int)step->called_at, on_event, (void *)id);
}

void callbacks_note_step(Callbacks *callbacks, size_t number) {
    pthread_mutex_lock(&lock);
    callbacks->step = number;
    pthread_mutex_unlock(&lock);
}

void callbacks_await(Callbacks *callbacks) {
    struct timespec deadline = {.tv_sec = clock_monotonic_ns() / NS_PER_SECOND + PATIENCE_SECONDS};
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < callbacks->count; i++) {
        while (!callbacks->items[i].has_returned &&
               pthread_cond_clockwait(&called, &lock, CLOCK_MONOTONIC, &deadline) == 0)
            continue;
        memcpy(callbacks->items[i].record, &callbacks->items[i].seen, sizeof(CallbackRecord));
    }
    pthread_mutex_unlock(&lock);
}

void callbacks_close(Callbacks *callbacks) {
    pthread_mutex_lock(&lock);
    current = NULL;
    pthread_mutex_unlock(&lock);
    free(callbacks->items);
    free(callbacks);
}
