#include "daemon/cleanup.h"

#include <stdlib.h>

#include "common/util/clock.h"
#include "daemon/driver_cache.h"
#include "daemon/state/crash_markers.h"
#include "daemon/state/fuzz_cases.h"

typedef struct {
    Work job;
    char *path;
    int64_t limit_bytes;
    void (*done)(void *context);
    void *context;
    TextList needed;
} CleanupWork;

static void remove_marker(Work *job) {
    crash_markers_remove(((CleanupWork *)job)->path);
}

static void trim_caches(Work *job) {
    driver_cache_trim(((CleanupWork *)job)->path, ((CleanupWork *)job)->limit_bytes);
}

static void prune_fuzz_cases(Work *job) {
    fuzz_cases_prune(((CleanupWork *)job)->path, &((CleanupWork *)job)->needed, clock_wall_seconds());
}

static void finish(Work *job) {
    CleanupWork *cleanup = (CleanupWork *)job;
    if (cleanup->done)
        cleanup->done(cleanup->context);
    text_list_clear(&cleanup->needed);
    free(cleanup->path);
    free(cleanup);
}

static void add(WorkQueue *queue, CleanupWork request) {
    CleanupWork *cleanup = xmalloc(sizeof *cleanup);
    *cleanup = request;
    cleanup->job.finish = finish;
    work_queue_add(queue, &cleanup->job);
}

void cleanup_remove_marker(WorkQueue *queue, char *path) {
    add(queue, (CleanupWork){.job.work = remove_marker, .path = path});
}

void cleanup_trim_caches(WorkQueue *queue, const char *folder, int64_t limit_bytes,
                         void (*done)(void *context), void *context) {
    add(queue, (CleanupWork){{.work = trim_caches}, xstrdup(folder), limit_bytes, done, context, {0}});
}

void cleanup_prune_fuzz_cases(WorkQueue *queue, const char *state_dir, TextList needed) {
    add(queue,
        (CleanupWork){.job.work = prune_fuzz_cases, .path = fuzz_cases_folder(state_dir), .needed = needed});
}
