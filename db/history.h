/* Reads devices and runs. On false, `sql` holds the cause. */
#pragma once

#include "db/records.h"
#include "db/sql.h"

#define HISTORY_RUN_COLUMNS                                                                                  \
    "id, description, profile, seed, version, started, finished, wall_ns, outcome, pass_count, fail_count,"  \
    " crash_count, timeout_count, error_count, skip_count, busy_count, known_count, details"
/* The id of the last run of the current row of `devices`. */
#define HISTORY_LAST_RUN                                                                                     \
    "(SELECT id FROM runs WHERE device = devices.id AND NOT rerun ORDER BY id DESC LIMIT 1)"

/* These three work within the caller's transaction, and no result has its case. NULL if there is none. */
Run *history_read_run(Sql *sql, int64_t id, RunExtent extent);
/* The run that has this result, with only this result loaded. */
Run *history_read_result(Sql *sql, int64_t id);
void history_read_description(Sql *sql, int64_t id, Device *device);

/* Each of the rest is one transaction. */
/* The run with its results, or NULL if there is none. */
bool history_find_run(Sql *sql, int64_t id, Run **run);
/* Loads all of `stored` but `set_aside`. It is zeroed after a failure. */
bool history_load(Sql *sql, Stored *stored);
