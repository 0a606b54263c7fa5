/* The replays of stored results. */
#pragma once

#include "db/sql.h"

/* The newest replays of any of `results`, an array of ids, within the caller's transaction. Each is
 * {"result", "replayed", "device", "at", "outcome", "known"}. */
json_t *replays_read(Sql *sql, const json_t *results);
/* Sets "replays" to those of the results that the incident lists. It is one transaction; on false, `sql`
 * holds the cause. */
bool replays_add_to_incident(Sql *sql, json_t *incident);
