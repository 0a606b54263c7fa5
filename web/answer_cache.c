#include "web/answer_cache.h"

#include <stdlib.h>

typedef struct {
    Answer answer;
    uint64_t revision;
} Entry;

struct AnswerCache {
    Entry entries[CACHED_COUNT];
};

/* MHD counts references, so a connection that is still sending the response keeps it alive. */
static void release(Entry *entry) {
    if (entry->answer.response)
        MHD_destroy_response(entry->answer.response);
}

AnswerCache *answer_cache_open(void) {
    return xcalloc(1, sizeof(AnswerCache));
}

void answer_cache_close(AnswerCache *cache) {
    for (Cached which = 0; which < CACHED_COUNT; which++)
        release(&cache->entries[which]);
    free(cache);
}

void answer_cache_serve(Request *request, Cached which, void (*render)(Request *request)) {
    Entry *entry = &request->cache->entries[which];
    uint64_t revision = request->backend->revision(request->backend->context);
    if (!entry->answer.response || entry->revision != revision) {
        release(entry);
        render(request);
        *entry = (Entry){request->answer, revision};
    }
    request->answer = entry->answer;
    request->answer_is_cached = true;
}
