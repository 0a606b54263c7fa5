#include "daemon/chores.h"

#include <stdlib.h>

#include "daemon/driver_cache.h"
#include "daemon/markers.h"
#include "daemon/shelf_keeping.h"

typedef struct {
    Job job;
    char *path;
    int64_t limit_bytes;
    void (*done)(void *context);
    void *context;
    TextList needed;
} Chore;

static void remove_marker(Job *job) {
    markers_remove(((Chore *)job)->path);
}

static void trim_caches(Job *job) {
    driver_cache_trim(((Chore *)job)->path, ((Chore *)job)->limit_bytes);
}

static void prune_shelf(Job *job) {
    shelf_prune(((Chore *)job)->path, &((Chore *)job)->needed, clock_wall_seconds());
}

static void finish(Job *job) {
    Chore *chore = (Chore *)job;
    if (chore->done)
        chore->done(chore->context);
    text_list_clear(&chore->needed);
    free(chore->path);
    free(chore);
}

static void add(JobQueue *queue, Chore request) {
    Chore *chore = xmalloc(sizeof *chore);
    *chore = request;
    chore->job.finish = finish;
    job_queue_add(queue, &chore->job);
}

void chores_remove_marker(JobQueue *queue, char *path) {
    add(queue, (Chore){.job.work = remove_marker, .path = path});
}

void chores_trim_caches(JobQueue *queue, const char *folder, int64_t limit_bytes, void (*done)(void *context),
                        void *context) {
    add(queue, (Chore){{.work = trim_caches}, xstrdup(folder), limit_bytes, done, context, {0}});
}

void chores_prune_shelf(JobQueue *queue, const char *state_dir, TextList needed) {
    add(queue, (Chore){.job.work = prune_shelf, .path = shelf_folder(state_dir), .needed = needed});
}
