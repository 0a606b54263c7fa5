/* A stretch of one device's history, and the steps in which it is drawn: its runs while all of them are
 * kept, and else its days. All of this works within the caller's transaction. */
#pragma once

#include "db/sql.h"

/* Times are seconds since 1970, and both ends are included. */
typedef struct {
    const char *device;
    int64_t from, to, now;
} Period;

typedef struct {
    const Period *period;
    bool by_day;
    int64_t stride; /* so many steps share a point or a column */
    int64_t description;
    char *driver; /* of that description */
} Steps;

/* Runs that ended before this may have been deleted. */
int64_t period_horizon(int64_t now);

/* The stride makes the steps fit into `most`. */
Steps period_open_steps(Sql *sql, const Period *period, int64_t most);
void period_close_steps(Steps *steps);
/* Rows of `runs` or of `days`, oldest first and without reruns. Each begins with its time and its id, and
 * goes on with a column for period_read_driver and then the caller's. */
Statement period_select(Sql *sql, const Steps *steps, const char *run_columns, const char *day_columns);
/* Valid until the next call. */
const char *period_read_driver(Steps *steps, Statement *row);
