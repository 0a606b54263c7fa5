/* Work on files that the event loop must not wait for. */
#pragma once

#include <stdint.h>

#include "common/util/text.h"
#include "db/work_queue.h"

/* Takes the path. */
void cleanup_remove_marker(WorkQueue *queue, char *path);
/* Calls `done` from the loop afterwards. */
void cleanup_trim_caches(WorkQueue *queue, const char *folder, int64_t limit_bytes,
                         void (*done)(void *context), void *context);
/* Takes the list. */
void cleanup_prune_fuzz_cases(WorkQueue *queue, const char *state_dir, TextList needed);
