/* Since when a check has been failing on a device, and how often. */
#pragma once

#include "common/model/run.h"
#include "db/sql.h"

/* {"first_bad", "last_good", "faults", "runs"} over the runs of this one's profile, within the caller's
 * transaction. `first_fault` is the result that opened its incident, or 0. */
json_t *fault_history_read(Sql *sql, const Run *run, const Result *result, int64_t first_fault, int64_t now);
