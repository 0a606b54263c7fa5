#include "web/answer_cache.h"

#include <malloc.h>
#include <stdlib.h>

/* Longer than any revision lasts. */
enum { IDLE_US = 1000 * 1000 };

typedef struct {
    HttpAnswer answer;
    uint64_t revision;
} CachedAnswer;

struct AnswerCache {
    CachedAnswer entries[CACHED_COUNT];
    sd_event_source *idle_timer; /* NULL until the first answer */
};

/* MHD counts references, so a connection that is still sending the response keeps it alive. */
static void release(CachedAnswer *entry) {
    if (entry->answer.response)
        MHD_destroy_response(entry->answer.response);
    *entry = (CachedAnswer){0};
}

/* With many devices, the answers and the JSON that they were made from take megabytes. */
static int return_memory(sd_event_source *source, uint64_t now, void *context) {
    (void)source, (void)now;
    AnswerCache *cache = context;
    for (CacheSlot which = 0; which < CACHED_COUNT; which++)
        release(&cache->entries[which]);
    malloc_trim(0);
    return 0;
}

static void restart_idle_timer(AnswerCache *cache, sd_event *loop) {
    if (!cache->idle_timer &&
        sd_event_add_time(loop, &cache->idle_timer, CLOCK_MONOTONIC, 0, 0, return_memory, cache) < 0)
        abort(); /* only for want of memory */
    sd_event_source_set_time_relative(cache->idle_timer, IDLE_US);
    sd_event_source_set_enabled(cache->idle_timer, SD_EVENT_ONESHOT);
}

AnswerCache *answer_cache_open(void) {
    return xcalloc(1, sizeof(AnswerCache));
}

void answer_cache_close(AnswerCache *cache) {
    for (CacheSlot which = 0; which < CACHED_COUNT; which++)
        release(&cache->entries[which]);
    sd_event_source_disable_unref(cache->idle_timer);
    free(cache);
}

void answer_cache_serve(Request *request, CacheSlot which, void (*render)(Request *request)) {
    CachedAnswer *entry = &request->cache->entries[which];
    uint64_t revision = request->backend->revision(request->backend->context);
    if (!entry->answer.response || entry->revision != revision) {
        release(entry);
        render(request);
        *entry = (CachedAnswer){request->answer, revision};
        restart_idle_timer(request->cache, sd_event_source_get_event(request->server_timer));
    }
    request->answer = entry->answer;
    request->answer_is_cached = true;
}
