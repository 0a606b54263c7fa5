#include "db/period.h"

#include <stdlib.h>

#include "db/days.h"

/* So that "the last 14 days" is drawn by run, though the client's clock is a little behind. */
enum { CLOCK_SLACK_SECONDS = 600 };

#define FROM_RUNS                                                                                            \
    "FROM runs INDEXED BY runs_by_device WHERE device = ? AND finished BETWEEN ? AND ? AND NOT rerun"
#define FROM_DAYS "FROM days WHERE device = ? AND start BETWEEN ? AND ?"

int64_t period_retention_start(int64_t now) {
    return now - (int64_t)RETENTION_DAYS * SECONDS_PER_DAY;
}

static Statement select_between(Sql *sql, const char *text, const char *device, int64_t from, int64_t to) {
    Statement rows = sql_prepare(sql, text);
    sql_bind_text(&rows, device);
    sql_bind_integer(&rows, from);
    sql_bind_integer(&rows, to);
    return rows;
}

static Statement select_steps(Sql *sql, const Steps *steps, const char *text) {
    const Period *period = steps->period;
    return select_between(sql, text, period->device, steps->by_day ? days_start(period->from) : period->from,
                          period->to);
}

static bool has_rolled_up_time(Sql *sql, const Period *period) {
    int64_t cutoff = period_retention_start(period->now) - CLOCK_SLACK_SECONDS;
    if (period->from >= cutoff)
        return false;
    Statement day = select_between(sql, "SELECT 1 " FROM_DAYS, period->device, days_start(period->from),
                                   period->to < cutoff ? period->to : cutoff);
    return sql_run(&day);
}

Steps period_open_steps(Sql *sql, const Period *period, int64_t most) {
    Steps steps = {.period = period, .by_day = has_rolled_up_time(sql, period)};
    Statement count =
        select_steps(sql, &steps, steps.by_day ? "SELECT count(*) " FROM_DAYS : "SELECT count(*) " FROM_RUNS);
    steps.stride = (sql_run(&count) - 1) / most + 1;
    steps.stride += !steps.stride;
    return steps;
}

void period_close_steps(Steps *steps) {
    free(steps->driver);
    steps->driver = NULL;
}

Statement period_select(Sql *sql, const Steps *steps, const char *run_columns, const char *day_columns) {
    char *text = steps->by_day
                     ? xasprintf("SELECT start, id, driver, %s " FROM_DAYS " ORDER BY start", day_columns)
                     : xasprintf("SELECT finished, id, description, %s " FROM_RUNS " ORDER BY finished, id",
                                 run_columns);
    Statement rows = select_steps(sql, steps, text);
    free(text);
    return rows;
}

const char *period_read_driver(Steps *steps, Statement *row) {
    if (steps->by_day)
        return sql_read_text(row);
    int64_t description = sql_read_integer(row, 0);
    if (description != steps->description) {
        Statement name =
            sql_prepare(row->sql, "SELECT json_extract(json, '$.driver') FROM descriptions WHERE id = ?");
        sql_bind_integer(&name, description);
        free(steps->driver);
        steps->driver = sql_step(&name) ? xstrdup(sql_read_text(&name)) : NULL;
        steps->description = description;
        sql_finish(&name);
    }
    return steps->driver;
}
