/* Reads devices and runs. On false, `sql` holds the cause. */
#pragma once

#include "db/records.h"
#include "db/sql.h"

/* The id of the last run of the current row of `devices`. */
#define HISTORY_LAST_RUN                                                                                     \
    "(SELECT id FROM runs WHERE device = devices.id AND NOT rerun ORDER BY id DESC LIMIT 1)"

/* Within the caller's transaction; NULL if there is none. Each call below is a transaction of its own. */
Run *history_read_run(Sql *sql, int64_t id, RunDetail detail);

/* {"runs": [...]}, newest first, without results. */
bool history_list_runs(Sql *sql, const RunFilter *filter, json_t **list);
/* The run with its results, or NULL if there is none. */
bool history_find_run(Sql *sql, int64_t id, Run **run);
/* All but `set_aside`. It is zeroed after a failure. */
bool history_load(Sql *sql, Stored *stored);
