#include "db/series.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/clock.h"
#include "db/chart.h"
#include "db/days.h"
#include "db/spelling.h"

#define FIGURES_OF_RESULT                                                                                    \
    "SELECT id, kernel_ns, build_ns, wall_ns, metrics FROM results WHERE run = ?1 AND check_name = ?2"
#define IS_TIMED " AND (outcome = 'pass' OR known_id NOT NULL)"
#define SPAN(time) time "_count, " time "_min, " time "_sum / " time "_count, " time "_max"

static const char *const time_names[] = {"kernel_ns", "build_ns", "wall_ns"};

typedef struct {
    const char *check, *profile;
    int64_t check_id;
    Steps steps;
    Chart chart;
    Statement figures; /* of a result or a day's check, or the sensors of a run */
    Statement guess, first_result, metrics;
    int64_t place; /* of the check among the results of the run before */
    Text drivers;
    char *driver, *kernel; /* the last in `drivers` */
} Walk;

static const char *sensor_unit(const char *name) {
    const SensorInfo *sensor = sensor_find(name);
    return sensor ? sensor->unit : NULL;
}

static Spread exactly(double value) {
    return (Spread){value, value, value};
}

/* From the form of db/ranges.h. */
static Spread spread_of(const json_t *range) {
    return (Spread){json_number_value(json_array_get(range, 1)), json_number_value(json_array_get(range, 2)),
                    json_number_value(json_array_get(range, 3))};
}

static void add_ranges(Walk *walk, json_t *ranges) {
    const char *name;
    json_t *range;
    json_object_foreach(ranges, name, range) {
        chart_add(&walk->chart, name,
                  walk->check ? json_string_value(json_array_get(range, 4)) : sensor_unit(name),
                  spread_of(range));
    }
    json_decref(ranges);
}

static void add_day(Walk *walk, Statement *row, int64_t day) {
    json_t *lengths = sql_read_json(row, "day", day), *length = json_object_get(lengths, walk->profile);
    if (length)
        chart_add(&walk->chart, "wall_ns", "ns", spread_of(length));
    json_decref(lengths);
    add_ranges(walk, sql_read_json(row, "day", day));
}

static void add_check_of_day(Walk *walk, int64_t day) {
    Statement *row = &walk->figures;
    sql_bind_integer(row, day);
    sql_bind_text(row, walk->profile);
    sql_bind_integer(row, walk->check_id);
    while (sql_step(row)) {
        add_ranges(walk, sql_read_json(row, "day", day));
        for (size_t i = 0; i < COUNT_OF(time_names); i++) {
            int64_t count = sql_read_integer(row, 0);
            Spread spread;
            spread.min = sql_read_real(row);
            spread.mean = sql_read_real(row);
            spread.max = sql_read_real(row);
            if (count)
                chart_add(&walk->chart, time_names[i], "ns", spread);
        }
    }
}

static void add_run(Walk *walk, Statement *row) {
    bool is_of_profile = text_equal(sql_read_text(row), walk->profile);
    bool is_whole = sql_read_integer(row, 0);
    double length = sql_read_real(row);
    if (is_of_profile && is_whole)
        chart_add(&walk->chart, "wall_ns", "ns", exactly(length));
    /* SQLite's parser is several times as fast as jansson's. */
    sql_bind_text(&walk->figures, sql_read_text(row));
    while (sql_step(&walk->figures)) {
        const char *name = sql_read_text(&walk->figures);
        chart_add(&walk->chart, name, sensor_unit(name), exactly(sql_read_real(&walk->figures)));
    }
}

/* Ends the text before `mark`, and gives what follows it; NULL stays NULL. */
static char *cut_at(char *text, const char *mark) {
    char *found = text ? strstr(text, mark) : NULL;
    if (found)
        *found = '\0';
    return found ? found + strlen(mark) : NULL;
}

/* Metrics as result_set_metric makes them, with nothing escaped: a parser would take a third of the query's
 * time. False, with nothing added, for any other text. */
static bool add_plain_metrics(Chart *chart, char *json) {
    struct {
        char *name, *unit;
        double value;
    } found[8];
    char *rest = strchr(json, '\\') ? NULL : json;
    size_t count = 0;
    for (; rest && count < COUNT_OF(found) && *rest == (count ? ',' : '{') && rest[1] == '"'; count++) {
        found[count].name = rest + 2;
        char *number = cut_at(rest + 2, "\":{\"value\":"), *end = NULL;
        found[count].unit = cut_at(number, ",\"unit\":\"");
        rest = cut_at(found[count].unit, "\"}");
        found[count].value = rest ? strtod(number, &end) : 0;
        if (!rest || *end || strchr(found[count].name, '"') || strchr(found[count].unit, '"'))
            return false;
    }
    if (!text_equal(rest, "}"))
        return false;
    for (size_t i = 0; i < count; i++)
        chart_add(chart, found[i].name, found[i].unit, exactly(found[i].value));
    return true;
}

static void add_metrics(Walk *walk, const char *json) {
    char *copy = xstrdup(json);
    bool added = !json || add_plain_metrics(&walk->chart, copy);
    free(copy);
    if (added)
        return;
    sql_bind_text(&walk->metrics, json);
    while (sql_step(&walk->metrics)) {
        const char *name = sql_read_text(&walk->metrics), *unit = sql_read_text(&walk->metrics);
        if (sql_next_type(&walk->metrics) != SQLITE_NULL)
            chart_add(&walk->chart, name, unit, exactly(sql_read_real(&walk->metrics)));
    }
}

/* Gives the id of the last, or 0. */
static int64_t add_results(Walk *walk, Statement *rows) {
    int64_t id = 0;
    while (sql_step(rows)) {
        id = sql_read_integer(rows, 0);
        int64_t times[COUNT_OF(time_names)];
        for (size_t i = 0; i < COUNT_OF(times); i++)
            times[i] = sql_read_integer(rows, UNMEASURED);
        add_metrics(walk, sql_read_text(rows));
        for (size_t i = 0; i < COUNT_OF(times); i++)
            if (times[i] != UNMEASURED)
                chart_add(&walk->chart, time_names[i], "ns", exactly((double)times[i]));
    }
    return id;
}

/* A check is nearly always at the same place in the run as in the one before, so that is tried first: an
 * index of results by check would add a tenth to the file. Only generated kernels give a check several
 * results. */
static void add_check_of_run(Walk *walk, Statement *row, int64_t run) {
    bool is_of_profile = text_equal(sql_read_text(row), walk->profile);
    const char *cell = sql_read_text(row);
    bool several = text_equal(walk->profile, profile_name(PROFILE_FUZZ));
    if (!is_of_profile || !cell || !*cell || !strchr(several ? "fctekp" : "kp", *cell))
        return;
    sql_bind_integer(&walk->first_result, run);
    int64_t first = sql_step(&walk->first_result) ? sql_read_integer(&walk->first_result, 0) : 0;
    sql_reset(&walk->first_result);
    if (!several) {
        sql_bind_integer(&walk->guess, run);
        sql_bind_text(&walk->guess, walk->check);
        sql_bind_integer(&walk->guess, first + walk->place);
        if (add_results(walk, &walk->guess))
            return;
    }
    sql_bind_integer(&walk->figures, run);
    sql_bind_text(&walk->figures, walk->check);
    walk->place = add_results(walk, &walk->figures) - first;
}

/* Old days have no kernel, so gaining one is no change. */
static void note_driver(Walk *walk, const char *driver, const char *kernel) {
    driver = driver ? driver : "";
    bool is_new =
        !text_equal(driver, walk->driver) || (kernel && walk->kernel && !text_equal(kernel, walk->kernel));
    if (is_new) {
        text_add(&walk->drivers, walk->drivers.length ? "," : "");
        spell_json(&walk->drivers, json_pack("{ss so so}", "at", clock_format(walk->chart.at).text, "driver",
                                             json_text(driver), "kernel", json_text(kernel)));
        free(walk->driver);
        walk->driver = xstrdup(driver);
    }
    if (kernel && !text_equal(kernel, walk->kernel)) {
        free(walk->kernel);
        walk->kernel = xstrdup(kernel);
    }
}

/* run_is_whole(), for a row of `runs` that is no rerun. */
#define RUN_IS_WHOLE                                                                                         \
    "json_type(details, '$.partial') IS NULL AND json_type(details, '$.interrupted') IS NULL"                \
    " AND NOT (outcome IN ('pass', 'skip', 'busy') AND busy_count > pass_count)"

static Statement prepare_walk(Sql *sql, Walk *walk) {
    bool by_day = walk->steps.by_day;
    if (!walk->check) {
        walk->figures = sql_prepare(
            sql, "SELECT key, atom FROM json_each(?, '$.sensors') WHERE type IN ('integer', 'real')");
        return period_select(sql, &walk->steps,
                             "json_extract(details, '$.kernel'), profile, " RUN_IS_WHOLE ", wall_ns, details",
                             "kernel, lengths, sensors");
    }
    walk->figures = sql_prepare(
        sql, by_day ? "SELECT metrics, " SPAN("kernel") ", " SPAN("build") ", " SPAN(
                          "wall") " FROM day_checks WHERE day = ? AND profile = ? AND check_id = ?"
                    : FIGURES_OF_RESULT IS_TIMED);
    walk->guess = sql_prepare(sql, FIGURES_OF_RESULT IS_TIMED " AND id = ?3");
    walk->first_result = sql_prepare(sql, "SELECT min(id) FROM results WHERE run = ?");
    walk->metrics =
        sql_prepare(sql, "SELECT key, json_extract(value, '$.unit'), json_extract(value, '$.value')"
                         " FROM json_each(?) WHERE type = 'object'");
    char *columns = xasprintf("json_extract(details, '$.kernel'), profile, substr(cells, %" PRId64 ", 1)",
                              walk->check_id);
    Statement rows = period_select(sql, &walk->steps, columns, "kernel");
    free(columns);
    return rows;
}

static Profile first_profile_with(Sql *sql, const Period *period, int64_t check) {
    for (Profile profile = 0; check && profile < PROFILE_COUNT; profile++) {
        Statement row =
            sql_prepare(sql, "SELECT 1 FROM days CROSS JOIN day_checks ON day = id AND profile = ?"
                             " AND check_id = ? WHERE device = ? AND days.start BETWEEN ? AND ?");
        sql_bind_text(&row, profile_name(profile));
        sql_bind_integer(&row, check);
        sql_bind_text(&row, period->device);
        sql_bind_integer(&row, days_start(period->from));
        sql_bind_integer(&row, period->to);
        if (sql_run(&row))
            return profile;
    }
    return PROFILE_QUICK;
}

bool series_write(Sql *sql, const Period *period, const char *check, Profile profile, Text *out) {
    sql_begin(sql, SQL_READ_ONLY);
    Walk walk = {.check = check, .check_id = days_find_check(sql, check)};
    walk.profile =
        profile_name(profile < PROFILE_COUNT ? profile : first_profile_with(sql, period, walk.check_id));
    walk.steps = period_open_steps(sql, period, SERIES_MAX_POINTS);
    Statement rows = prepare_walk(sql, &walk);
    for (int64_t step = 0; sql_step(&rows); step++) {
        walk.chart.bucket = step / walk.steps.stride;
        walk.chart.at = sql_read_integer(&rows, 0);
        int64_t id = sql_read_integer(&rows, 0);
        const char *driver = period_read_driver(&walk.steps, &rows);
        note_driver(&walk, driver, sql_read_text(&rows));
        if (check && walk.steps.by_day)
            add_check_of_day(&walk, id);
        else if (check)
            add_check_of_run(&walk, &rows, id);
        else if (walk.steps.by_day)
            add_day(&walk, &rows, id);
        else
            add_run(&walk, &rows);
    }
    Statement *statements[] = {&rows, &walk.figures, &walk.guess, &walk.first_result, &walk.metrics};
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        sql_finish(statements[i]);

    text_printf(out,
                "{\"resolution\":\"%s\",\"profile\":\"%s\",\"series\":", walk.steps.by_day ? "day" : "run",
                walk.profile);
    chart_write(&walk.chart, out);
    text_printf(out, ",\"drivers\":[%s]}", walk.drivers.length ? walk.drivers.bytes : "");
    free(walk.drivers.bytes);
    free(walk.driver);
    free(walk.kernel);
    period_close_steps(&walk.steps);
    return sql_end(sql);
}
