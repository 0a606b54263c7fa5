/* The rig as the API shows it. */
#pragma once

#include "daemon/notify/queue.h"
#include "daemon/schedule/scheduler.h"
#include "daemon/state/setup.h"

typedef struct {
    const Setup *setup;
    const Scheduler *scheduler;
    const NotifyQueue *queue;
} StatusSources;

/* Text that is kept from one rendering to the next. A zeroed one is empty. */
typedef struct {
    uint64_t revision;
    TextList devices; /* for each of the rig's devices, or NULL */
} StatusCache;

json_t *status_to_json(const StatusSources *sources);
/* The same as a line of text, which the caller frees. While the rig's revision stays the same it is far
 * quicker. */
char *status_to_line(const StatusSources *sources, StatusCache *cache);
void status_cache_clear(StatusCache *cache);
/* Only the rig's verdict. */
json_t *status_health_to_json(const Rig *rig, bool *healthy);
/* With its faults, and sharing nothing with the rig. NULL unless it is open. */
json_t *status_incident_to_json(const Rig *rig, int64_t id);
