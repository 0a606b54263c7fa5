#include "db/fault_history.h"

#include "common/util/clock.h"
#include "db/days.h"
#include "db/period.h"

/* Each statement takes the device, the profile and the check's id first. */
#define CELL "substr(cells, ?3, 1)"
#define IS_FAULT "('f', 'c', 't', 'e', 'k')"
#define FROM_RUNS " FROM runs INDEXED BY runs_by_device WHERE device = ?1 AND profile = ?2 AND "
#define FAULTS "c.fail_count + c.crash_count + c.timeout_count + c.error_count"
#define FROM_DAYS                                                                                            \
    " FROM days d CROSS JOIN day_checks c ON day = id AND profile = ?2 AND check_id = ?3 WHERE device = ?1 " \
    "AND "

typedef struct {
    Sql *sql;
    const Run *run;
    const char *check;
    int64_t check_id;
} FaultSearch;

/* A run, or its day if the run has expired. Zeroed, it means none. */
typedef struct {
    int64_t run, day, at;
} HistoryPoint;

static Statement prepare(const FaultSearch *search, const char *text, int64_t first, int64_t second) {
    Statement rows = sql_prepare(search->sql, text);
    sql_bind_text(&rows, search->run->device.id);
    sql_bind_text(&rows, profile_name(search->run->profile));
    sql_bind_integer(&rows, search->check_id);
    sql_bind_integer(&rows, first);
    sql_bind_integer(&rows, second);
    return rows;
}

static HistoryPoint read_point(Statement row) {
    HistoryPoint point = {0};
    if (sql_step(&row)) {
        point.run = sql_read_integer(&row, 0);
        point.day = sql_read_integer(&row, 0);
        point.at = sql_read_integer(&row, 0);
    }
    sql_finish(&row);
    return point;
}

static HistoryPoint find_last_good(const FaultSearch *search, HistoryPoint before) {
    HistoryPoint run = read_point(prepare(
        search, "SELECT id, 0, finished" FROM_RUNS CELL " = 'p' AND id BETWEEN ?4 AND ?5 ORDER BY id DESC", 0,
        before.run - 1));
    HistoryPoint day = read_point(prepare(search,
                                          "SELECT 0, id, d.start" FROM_DAYS
                                          "c.pass_count AND d.start BETWEEN ?4 AND ?5 ORDER BY d.start DESC",
                                          run.run ? run.at + 1 : 0, days_start(before.at) - 1));
    return day.day ? day : run;
}

/* The first of the faults that have followed the last pass. */
static HistoryPoint find_first_bad(const FaultSearch *search, HistoryPoint good, HistoryPoint bad) {
    HistoryPoint run = read_point(prepare(search,
                                          "SELECT id, 0, finished" FROM_RUNS CELL " IN " IS_FAULT
                                          " AND finished >= ?4 AND id > ?5 ORDER BY id",
                                          good.day ? good.at + SECONDS_PER_DAY : 0, good.run));
    run = run.run && run.run < bad.run ? run : bad;
    HistoryPoint day = read_point(prepare(
        search, "SELECT 0, id, d.start" FROM_DAYS FAULTS " AND d.start BETWEEN ?4 AND ?5 ORDER BY d.start",
        good.run || good.day ? good.at + 1 : 0, days_start(run.at) - 1));
    return day.day ? day : run;
}

static HistoryPoint find_result(const FaultSearch *search, int64_t result) {
    Statement row = sql_prepare(
        search->sql, "SELECT run, 0, finished FROM results JOIN runs ON runs.id = run WHERE results.id = ?");
    sql_bind_integer(&row, result);
    return read_point(row);
}

static json_t *id_or_null(int64_t id) {
    return id ? json_integer(id) : json_null();
}

static json_t *point_to_json(const FaultSearch *search, HistoryPoint point, bool good) {
    if (!point.run && !point.day)
        return json_null();
    Statement row = sql_prepare(
        search->sql, point.day ? "SELECT driver, 0 FROM days WHERE id = ?"
                               : "SELECT json_extract(json, '$.driver'), (SELECT id FROM results WHERE run = "
                                 "?1 AND check_name = ?2"
                                 " ORDER BY (outcome = 'pass') = ?3 DESC, id) FROM runs JOIN descriptions ON "
                                 "descriptions.id = description WHERE runs.id = ?1");
    sql_bind_integer(&row, point.day ? point.day : point.run);
    if (!point.day) {
        sql_bind_text(&row, search->check);
        sql_bind_integer(&row, good);
    }
    bool found = sql_step(&row);
    json_t *driver = json_text(found ? sql_read_text(&row) : NULL);
    int64_t result = found ? sql_read_integer(&row, 0) : 0;
    sql_finish(&row);
    return json_pack("{so so ss so}", "run", id_or_null(point.run), "result", id_or_null(result), "at",
                     clock_format(point.at).text, "driver", driver);
}

/* Counts runs if all since `first` are still stored, and otherwise sums the days. */
static json_t *count_since(const FaultSearch *search, HistoryPoint first, int64_t now) {
    Statement row = first.run && first.at >= period_retention_start(now)
                        ? prepare(search,
                                  "SELECT sum(" CELL " IN " IS_FAULT "), count(*)" FROM_RUNS "(" CELL
                                  " = 'p' OR " CELL " IN " IS_FAULT ") AND id BETWEEN ?4 AND ?5",
                                  first.run, INT64_MAX)
                        : prepare(search,
                                  "SELECT sum(" FAULTS "), sum(c.pass_count + " FAULTS ")" FROM_DAYS
                                  "d.start BETWEEN ?4 AND ?5",
                                  days_start(first.at), INT64_MAX);
    bool found = sql_step(&row);
    json_int_t faults = found ? sql_read_integer(&row, 0) : 0;
    json_int_t runs = found ? sql_read_integer(&row, 0) : 0;
    sql_finish(&row);
    return json_pack("{sI sI}", "faults", faults, "runs", runs);
}

json_t *fault_history_read(Sql *sql, const Run *run, const Result *result, int64_t first_fault, int64_t now) {
    FaultSearch search = {sql, run, result->check, days_find_check(sql, result->check)};
    HistoryPoint own = {.run = run->id, .at = run->finished}, bad = {0}, good;
    if (outcome_is_fault(result->outcome)) {
        /* An intermittent fault dates from its incident's first fault, even if the check has passed since. */
        HistoryPoint opening = find_result(&search, first_fault);
        good = find_last_good(&search, opening.run ? opening : own);
        bad = opening.run ? opening : find_first_bad(&search, good, own);
    } else {
        good = result->outcome == OUTCOME_PASS ? own : find_last_good(&search, own);
    }
    json_t *history = json_pack("{so so}", "first_bad", point_to_json(&search, bad, false), "last_good",
                                point_to_json(&search, good, true));
    json_object_update_new(history, count_since(&search, bad, now));
    return history;
}
