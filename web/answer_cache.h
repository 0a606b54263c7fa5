/* Keeps the answers that come from the daemon's memory until its revision changes. All are freed a second
 * after the last one was rendered. */
#pragma once

#include "web/request.h"

typedef enum { CACHED_STATUS, CACHED_HEALTH, CACHED_TABLE, CACHED_METRICS, CACHED_COUNT } CacheSlot;

NEVER_NULL AnswerCache *answer_cache_open(void);
void answer_cache_close(AnswerCache *cache);
/* `render` is called if the kept answer is out of date. No header may be added afterwards. */
void answer_cache_serve(Request *request, CacheSlot which, void (*render)(Request *request));
