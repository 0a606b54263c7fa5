/* Pages of runs. */
#pragma once

#include "db/records.h"
#include "db/sql.h"

/* Adds {"runs": [...]}, newest first, each as run_to_json gives it without results. It is one transaction;
 * on false, `sql` holds the cause. */
bool run_list_write(Sql *sql, const RunFilter *filter, Text *out);
