/* One result with all that the history knows of it. Each call is one transaction, and leaves NULL if there is
 * no such result; on false, `sql` holds the cause. */
#pragma once

#include "db/sql.h"

/* As /api/v1/results/ID gives it, but for "host", "description", "replay" and "reproducer". */
bool result_detail_find(Sql *sql, int64_t id, int64_t now, json_t **detail);
/* What a replay of the result needs: {"result", "device", "check", "variant", "profile", "seed", "version",
 * "wall_ns", "unoptimised", "built_with", "case_hash"}. "built_with" names the checks of its run, or is null
 * for a rerun. */
bool result_detail_find_replay(Sql *sql, int64_t id, json_t **replay);
