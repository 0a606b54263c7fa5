/* One result with all that the history knows of it. Each call is one transaction, and leaves NULL if there is
 * no such result; on false, `sql` holds the cause. */
#pragma once

#include "db/sql.h"

/* As /api/v1/results/ID gives it, but for "host", "description", "replay" and "reproducer". */
bool subject_find(Sql *sql, int64_t id, int64_t now, json_t **subject);
/* What it takes to run it again: {"result", "device", "check", "variant", "profile", "seed", "version",
 * "wall_ns", "unoptimised", "built_with"}. The last names the checks of its run, or is null for a rerun's. */
bool subject_find_recipe(Sql *sql, int64_t id, json_t **recipe);
