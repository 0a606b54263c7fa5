/* The grid of a device's outcomes: a row for each check, and a column for each run or day. */
#pragma once

#include "db/period.h"

enum { GRID_MAX_COLUMNS = 400 };

/* Adds the JSON of /api/v1/grid. It is one transaction; on false, `sql` holds the cause. */
bool grid_write(Sql *sql, const Period *period, Text *out);
