#include "web/answer_cache.h"

#include <malloc.h>
#include <stdlib.h>

/* Longer than any revision lasts. */
enum { LULL_US = 1000 * 1000 };

typedef struct {
    Answer answer;
    uint64_t revision;
} Entry;

struct AnswerCache {
    Entry entries[CACHED_COUNT];
    sd_event_source *lull; /* NULL until the first answer */
};

/* MHD counts references, so a connection that is still sending the response keeps it alive. */
static void release(Entry *entry) {
    if (entry->answer.response)
        MHD_destroy_response(entry->answer.response);
    *entry = (Entry){0};
}

/* With many devices, the answers and the JSON that they were made from take megabytes. */
static int return_memory(sd_event_source *source, uint64_t now, void *context) {
    (void)source, (void)now;
    AnswerCache *cache = context;
    for (Cached which = 0; which < CACHED_COUNT; which++)
        release(&cache->entries[which]);
    malloc_trim(0);
    return 0;
}

static void put_off_lull(AnswerCache *cache, sd_event *loop) {
    if (!cache->lull &&
        sd_event_add_time(loop, &cache->lull, CLOCK_MONOTONIC, 0, 0, return_memory, cache) < 0)
        abort(); /* only for want of memory */
    sd_event_source_set_time_relative(cache->lull, LULL_US);
    sd_event_source_set_enabled(cache->lull, SD_EVENT_ONESHOT);
}

AnswerCache *answer_cache_open(void) {
    return xcalloc(1, sizeof(AnswerCache));
}

void answer_cache_close(AnswerCache *cache) {
    for (Cached which = 0; which < CACHED_COUNT; which++)
        release(&cache->entries[which]);
    sd_event_source_disable_unref(cache->lull);
    free(cache);
}

void answer_cache_serve(Request *request, Cached which, void (*render)(Request *request)) {
    Entry *entry = &request->cache->entries[which];
    uint64_t revision = request->backend->revision(request->backend->context);
    if (!entry->answer.response || entry->revision != revision) {
        release(entry);
        render(request);
        *entry = (Entry){request->answer, revision};
        put_off_lull(request->cache, sd_event_source_get_event(request->server_timer));
    }
    request->answer = entry->answer;
    request->answer_is_cached = true;
}
