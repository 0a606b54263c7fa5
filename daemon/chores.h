/* Work on files that the event loop must not wait for. */
#pragma once

#include <stdint.h>

#include "common/util/text.h"
#include "db/job_queue.h"

/* Takes the path. */
void chores_remove_marker(JobQueue *queue, char *path);
/* Calls `done` from the loop afterwards. */
void chores_trim_caches(JobQueue *queue, const char *folder, int64_t limit_bytes, void (*done)(void *context),
                        void *context);
/* Takes the list. */
void chores_prune_shelf(JobQueue *queue, const char *state_dir, TextList needed);
