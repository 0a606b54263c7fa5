/* The answers that come from the daemon's memory, rendered once for each of its revisions, and dropped in a
 * lull. */
#pragma once

#include "web/request.h"

typedef enum { CACHED_STATUS, CACHED_HEALTH, CACHED_TABLE, CACHED_METRICS, CACHED_COUNT } Cached;

NEVER_NULL AnswerCache *answer_cache_open(void);
void answer_cache_close(AnswerCache *cache);
/* `render` is called if the kept answer is out of date. No header may be added afterwards. */
void answer_cache_serve(Request *request, Cached which, void (*render)(Request *request));
