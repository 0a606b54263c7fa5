/* Retention: deletes the runs that have expired, and gives their space back. */
#pragma once

#include "db/period.h"

/* One short transaction. Call it again while it leaves `unfinished` set. */
bool retention_step(Sql *sql, int64_t now, bool *unfinished);
