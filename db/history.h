/* Every statement that reads. Each call is one transaction; on false, `sql` holds the cause. */
#pragma once

#include "db/records.h"
#include "db/sql.h"

/* {"runs": [...]}, newest first, without results. */
bool history_list_runs(Sql *sql, const RunFilter *filter, json_t **list);
/* The run with its results, or NULL if there is none. */
bool history_find_run(Sql *sql, int64_t id, Run **run);
/* Every device ever seen, oldest first. The caller frees the array and each last run. */
bool history_load_devices(Sql *sql, DeviceHistory **devices, size_t *count);
