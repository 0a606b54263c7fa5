/* The readings of the cards' sensors between runs. */
#pragma once

#include "db/period.h"

enum { READINGS_KEPT_DAYS = 7 };

/* Takes {"device", "at", "sensors"}. These two work within the caller's transaction. */
void readings_store(Sql *sql, json_t *reading);
/* Deletes some that are too old. False once there are none. */
bool readings_delete_expired(Sql *sql, int64_t now);
/* Adds the JSON of /api/v1/readings. It is one transaction; on false, `sql` holds the cause. */
bool readings_write(Sql *sql, const Period *period, Text *out);
