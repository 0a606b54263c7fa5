/* A period of one device's history, and the steps in which it is drawn: runs if none of them has expired, and
 * otherwise days. All calls work within the caller's transaction. */
#pragma once

#include "db/sql.h"

/* How long runs are kept. */
enum { RETENTION_DAYS = 14 };

/* Times are seconds since 1970, and both ends are included. */
typedef struct {
    const char *device;
    int64_t from, to, now;
} Period;

typedef struct {
    const Period *period;
    bool by_day;
    int64_t stride; /* how many steps share a point or a column */
    int64_t description;
    char *driver; /* of that description */
} Steps;

/* Runs that ended before this may have been deleted. */
int64_t period_retention_start(int64_t now);

/* Chooses a stride that gives at most `most` points or columns. */
Steps period_open_steps(Sql *sql, const Period *period, int64_t most);
void period_close_steps(Steps *steps);
/* Selects rows of `runs` or `days`, oldest first and without reruns. The columns are the time, the id, one
 * for period_read_driver, and then the caller's. */
Statement period_select(Sql *sql, const Steps *steps, const char *run_columns, const char *day_columns);
/* Valid until the next call. */
const char *period_read_driver(Steps *steps, Statement *row);
