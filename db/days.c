#include "db/days.h"

#include <stdlib.h>

#include "common/util/clock.h"
#include "db/outcome_row.h"
#include "db/stats.h"

/* Columns, in the order of Outcome. */
#define OUTCOMES(suffix)                                                                                     \
    "pass" suffix ", fail" suffix ", crash" suffix ", timeout" suffix ", error" suffix ", skip" suffix       \
    ", busy" suffix
#define SPAN(time) time "_count, " time "_sum, " time "_min, " time "_max"
#define DAY_TOTALS OUTCOMES("_runs") ", reruns, " OUTCOMES("_count") ", known_count, sensors"
#define CHECK_TOTALS                                                                                         \
    OUTCOMES("_count") ", known_count, " SPAN("build") ", " SPAN("kernel") ", " SPAN("wall") ", metrics"

enum { TIME_COUNT = 3 };
static const char *const time_names[TIME_COUNT] = {"build_ns", "kernel_ns", "wall_ns"};

typedef struct {
    int64_t runs[OUTCOME_COUNT], reruns;
    RunCounts results;
    json_t *sensors;
} DayTotals;

typedef struct {
    int64_t count, sum, min, max;
} TimeStats;

typedef struct {
    RunCounts results;
    TimeStats times[TIME_COUNT];
    json_t *metrics;
} CheckTotals;

static void read_outcomes(Statement *row, int64_t counts[OUTCOME_COUNT]) {
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        counts[outcome] = sql_read_integer(row, 0);
}

static void bind_outcomes(Statement *statement, const int64_t counts[OUTCOME_COUNT]) {
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        sql_bind_integer(statement, counts[outcome]);
}

static void add_to_stats(json_t **stats, json_t *values) {
    if (!*stats && json_object_size(values))
        *stats = json_object();
    stats_add(*stats, values);
}

/* Takes ownership of `stats`. json_to_line rounds to nine digits, which is plenty for a chart. */
static void bind_stats(Statement *statement, json_t *stats) {
    char *text = stats ? json_to_line(stats) : NULL;
    sql_bind_text(statement, text);
    free(text);
    json_decref(stats);
}

static DayTotals read_day_totals(Statement *row, int64_t day) {
    DayTotals totals;
    read_outcomes(row, totals.runs);
    totals.reruns = sql_read_integer(row, 0);
    read_outcomes(row, totals.results.outcomes);
    totals.results.known = sql_read_integer(row, 0);
    totals.sensors = sql_read_json(row, "day", day);
    return totals;
}

static CheckTotals read_check_totals(Statement *row, int64_t day) {
    CheckTotals totals;
    read_outcomes(row, totals.results.outcomes);
    totals.results.known = sql_read_integer(row, 0);
    for (TimeStats *span = totals.times; span < totals.times + TIME_COUNT; span++) {
        span->count = sql_read_integer(row, 0);
        span->sum = sql_read_integer(row, 0);
        span->min = sql_read_integer(row, 0);
        span->max = sql_read_integer(row, 0);
    }
    totals.metrics = sql_read_json(row, "day", day);
    return totals;
}

/* This and the next take ownership of the JSON in `totals`. */
static void bind_day_totals(Statement *statement, const DayTotals *totals) {
    bind_outcomes(statement, totals->runs);
    sql_bind_integer(statement, totals->reruns);
    bind_outcomes(statement, totals->results.outcomes);
    sql_bind_integer(statement, totals->results.known);
    bind_stats(statement, totals->sensors);
}

static void bind_check_totals(Statement *statement, const CheckTotals *totals) {
    bind_outcomes(statement, totals->results.outcomes);
    sql_bind_integer(statement, totals->results.known);
    for (const TimeStats *span = totals->times; span < totals->times + TIME_COUNT; span++) {
        sql_bind_integer(statement, span->count);
        sql_bind_integer(statement, span->sum);
        sql_bind_integer(statement, span->min);
        sql_bind_integer(statement, span->max);
    }
    bind_stats(statement, totals->metrics);
}

static void count_run(DayTotals *totals, const Run *run) {
    if (run_is_rerun(run)) {
        totals->reruns++;
        return;
    }
    totals->runs[run->outcome]++;
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        totals->results.outcomes[outcome] += run->counts.outcomes[outcome];
    totals->results.known += run->counts.known;
    json_t *sensors = sensors_to_json(&run->details.sensors);
    add_to_stats(&totals->sensors, sensors);
    json_decref(sensors);
}

static void count_result(CheckTotals *totals, const Result *result) {
    bool known = result->known_id && outcome_is_fault(result->outcome);
    run_counts_add(&totals->results, result);
    /* Any other result stopped early or shared the device, so its times and metrics would mislead. */
    if (result->outcome != OUTCOME_PASS && !known)
        return;
    const int64_t times[TIME_COUNT] = {result->build_ns, result->kernel_ns, result->wall_ns};
    for (size_t i = 0; i < TIME_COUNT; i++) {
        TimeStats *span = &totals->times[i];
        if (times[i] == UNMEASURED)
            continue;
        span->min = span->count && span->min < times[i] ? span->min : times[i];
        span->max = span->count && span->max > times[i] ? span->max : times[i];
        span->count++;
        result_add_time(&span->sum, times[i]);
    }
    add_to_stats(&totals->metrics, result->metrics);
}

/* Gives the day's id. */
static int64_t add_to_day(Sql *sql, const Run *run, int64_t start) {
    Statement row = sql_prepare(sql, "SELECT id, " DAY_TOTALS " FROM days WHERE device = ? AND start = ?");
    sql_bind_text(&row, run->device.id);
    sql_bind_integer(&row, start);
    int64_t day = sql_step(&row) ? sql_read_integer(&row, 0) : 0;
    DayTotals totals = day ? read_day_totals(&row, day) : (DayTotals){0};
    sql_finish(&row);
    count_run(&totals, run);

    Statement write =
        sql_prepare(sql, day ? "UPDATE days SET (driver, " DAY_TOTALS
                               ") = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                               " WHERE device = ? AND start = ?"
                             : "INSERT INTO days (driver, " DAY_TOTALS ", device, start)"
                               " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    sql_bind_text(&write, device_driver(&run->device).text);
    bind_day_totals(&write, &totals);
    sql_bind_text(&write, run->device.id);
    sql_bind_integer(&write, start);
    sql_run(&write);
    return day ? day : sqlite3_last_insert_rowid(sql->connection);
}

static int64_t check_id(Statement *find, const char *check) {
    sql_bind_text(find, check);
    if (sql_step(find)) {
        int64_t id = sql_read_integer(find, 0);
        sql_reset(find);
        return id;
    }
    Statement insert = sql_prepare(find->sql, "INSERT INTO checks (name) VALUES (?)");
    sql_bind_text(&insert, check);
    sql_run(&insert);
    return sqlite3_last_insert_rowid(find->sql->connection);
}

static void bind_check_key(Statement *statement, int64_t day, const Run *run, int64_t check) {
    sql_bind_integer(statement, day);
    sql_bind_text(statement, profile_name(run->profile));
    sql_bind_integer(statement, check);
}

#define CHECK_KEY " WHERE day = ? AND profile = ? AND check_id = ?"
#define CHECK_VALUES "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?"

/* Gives the run's outcome row, which the caller frees. */
static char *add_to_checks(Sql *sql, const Run *run, int64_t day, int64_t start) {
    Text cells = {0};
    Statement names = sql_prepare(sql, "SELECT id FROM checks WHERE name = ?");
    Statement row = sql_prepare(sql, "SELECT " CHECK_TOTALS " FROM day_checks" CHECK_KEY);
    Statement update =
        sql_prepare(sql, "UPDATE day_checks SET (" CHECK_TOTALS ") = (" CHECK_VALUES ")" CHECK_KEY);
    Statement insert =
        sql_prepare(sql, "INSERT INTO day_checks (" CHECK_TOTALS ", day, profile, check_id, start)"
                         " VALUES (" CHECK_VALUES ", ?, ?, ?, ?)");
    for (size_t i = 0; i < run->result_count; i++) {
        int64_t check = check_id(&names, run->results[i].check);
        outcome_row_put(&cells, check, outcome_row_letter(run->results[i].outcome, run->results[i].known_id));
        bind_check_key(&row, day, run, check);
        bool found = sql_step(&row);
        CheckTotals totals = found ? read_check_totals(&row, day) : (CheckTotals){0};
        sql_reset(&row);
        count_result(&totals, &run->results[i]);

        Statement *write = found ? &update : &insert;
        bind_check_totals(write, &totals);
        bind_check_key(write, day, run, check);
        if (!found)
            sql_bind_integer(write, start);
        sql_step(write);
    }
    sql_finish(&insert);
    sql_finish(&update);
    sql_finish(&row);
    sql_finish(&names);
    return text_take(&cells);
}

static void store_run_outcomes(Sql *sql, const Run *run, const char *cells) {
    Statement update = sql_prepare(sql, "UPDATE runs SET cells = ? WHERE id = ?");
    sql_bind_text(&update, cells);
    sql_bind_integer(&update, run->id);
    sql_run(&update);
}

static void update_day_outcomes(Sql *sql, const Run *run, int64_t day, const char *run_cells) {
    Text cells = {0};
    json_t *lengths = NULL;
    Statement row = sql_prepare(sql, "SELECT cells, lengths FROM days WHERE id = ?");
    sql_bind_integer(&row, day);
    if (sql_step(&row)) {
        outcome_row_merge(&cells, sql_read_text(&row));
        lengths = sql_read_json(&row, "day", day);
    }
    sql_finish(&row);
    outcome_row_merge(&cells, run_cells);
    json_t *length =
        run_is_whole(run) ? json_pack("{sI}", profile_name(run->profile), (json_int_t)run->wall_ns) : NULL;
    add_to_stats(&lengths, length);
    json_decref(length);

    Statement update =
        sql_prepare(sql, "UPDATE days SET cells = ?, lengths = ?, kernel = coalesce(?, kernel) WHERE id = ?");
    sql_bind_text(&update, cells.bytes);
    bind_stats(&update, lengths);
    sql_bind_text(&update, *run->details.kernel ? run->details.kernel : NULL);
    sql_bind_integer(&update, day);
    sql_run(&update);
    free(cells.bytes);
}

void days_add_run(Sql *sql, const Run *run) {
    int64_t start = days_start(run->finished), day = add_to_day(sql, run, start);
    if (run_is_rerun(run))
        return;
    char *cells = add_to_checks(sql, run, day, start);
    store_run_outcomes(sql, run, cells);
    update_day_outcomes(sql, run, day, cells);
    free(cells);
}

int64_t days_start(int64_t time) {
    return time - time % SECONDS_PER_DAY;
}

int64_t days_find_check(Sql *sql, const char *check) {
    Statement row = sql_prepare(sql, "SELECT id FROM checks WHERE name = ?");
    sql_bind_text(&row, check);
    return sql_run(&row);
}

static json_t *outcomes_to_json(const int64_t counts[OUTCOME_COUNT]) {
    json_t *json = json_object();
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        json_object_set_new_nocheck(json, outcome_name(outcome), json_integer(counts[outcome]));
    return json;
}

static json_t *span_to_json(const TimeStats *span) {
    return span->count ? json_pack("{sI sI sI}", "min", (json_int_t)span->min, "mean",
                                   (json_int_t)(span->sum / span->count), "max", (json_int_t)span->max)
                       : json_null();
}

static void describe_runs(Statement *row, int64_t day, json_t *entry) {
    DayTotals totals = read_day_totals(row, day);
    json_object_set_new(entry, "runs", outcomes_to_json(totals.runs));
    json_object_set_new(entry, "reruns", json_integer(totals.reruns));
    json_object_set_new(entry, "counts", run_counts_to_json(&totals.results));
    json_object_set_new(entry, "sensors", stats_to_json(totals.sensors));
    json_decref(totals.sensors);
}

static void describe_check(Statement *row, int64_t day, json_t *entry) {
    json_object_set_new(entry, "profile", json_text(sql_read_text(row)));
    CheckTotals totals = read_check_totals(row, day);
    json_object_set_new(entry, "counts", run_counts_to_json(&totals.results));
    for (size_t i = 0; i < TIME_COUNT; i++)
        json_object_set_new(entry, time_names[i], span_to_json(&totals.times[i]));
    json_object_set_new(entry, "metrics", stats_to_json(totals.metrics));
    json_decref(totals.metrics);
}

#define SELECT_DAYS "SELECT start, id, device, driver, " DAY_TOTALS " FROM days WHERE start < ?1"
/* A subquery hides the columns of `days` that have the same names as those of `day_checks`. */
#define SELECT_CHECK_DAYS "SELECT d.start, d.id, device, driver, profile, " CHECK_TOTALS " FROM "
#define DAY_KEYS "(SELECT id, device, driver, start FROM days) d"
#define IS_CHECK "check_id = (SELECT id FROM checks WHERE name = ?2)"

/* CROSS JOIN fixes the order of the tables, so that each query walks an index and can stop at its limit. */
static Statement select_days(Sql *sql, const RunFilter *filter, const char *check) {
    const char *text;
    if (check && *filter->device)
        text = SELECT_CHECK_DAYS DAY_KEYS " CROSS JOIN day_checks c INDEXED BY day_checks_by_check"
                                          " ON c.start = d.start AND day = d.id AND " IS_CHECK
                                          " WHERE d.start < ?1 AND device = ?3 ORDER BY d.start DESC";
    else if (check)
        text = SELECT_CHECK_DAYS "day_checks c CROSS JOIN " DAY_KEYS " ON d.id = day"
                                 " WHERE c.start < ?1 AND " IS_CHECK " ORDER BY c.start DESC";
    else if (*filter->device)
        text = SELECT_DAYS " AND device = ?2 ORDER BY start DESC";
    else
        text = SELECT_DAYS " ORDER BY start DESC";
    Statement rows = sql_prepare(sql, text);
    sql_bind_integer(&rows, filter->before ? filter->before : INT64_MAX);
    if (check)
        sql_bind_text(&rows, check);
    if (*filter->device)
        sql_bind_text(&rows, filter->device);
    return rows;
}

bool days_list(Sql *sql, const RunFilter *filter, const char *check, json_t **list) {
    bool of_check = check && *check;
    int64_t limit = filter->limit < DAYS_MAX_LIMIT ? filter->limit : DAYS_MAX_LIMIT;
    json_t *entries = json_array();
    sql_begin(sql, SQL_READ_ONLY);
    Statement rows = select_days(sql, filter, of_check ? check : NULL);
    for (int64_t previous = INT64_MAX; sql_step(&rows);) {
        int64_t start = sql_read_integer(&rows, 0), day = sql_read_integer(&rows, 0);
        if (start != previous && (int64_t)json_array_size(entries) >= limit)
            break;
        previous = start;
        json_t *entry = json_pack("{ss}", "day", clock_format(start).text);
        json_object_set_new(entry, "device", json_text(sql_read_text(&rows)));
        json_object_set_new(entry, "driver", json_text(sql_read_text(&rows)));
        (of_check ? describe_check : describe_runs)(&rows, day, entry);
        json_array_append_new(entries, entry);
    }
    sql_finish(&rows);
    *list = json_pack("{so}", "days", entries);
    return sql_end_answer(sql, list);
}
