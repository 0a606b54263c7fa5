#include "db/series.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/clock.h"
#include "db/chart.h"
#include "db/days.h"
#include "db/json_writer.h"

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
    int64_t place; /* the check's index among the previous run's results */
    Text drivers;
    char *driver, *kernel; /* the last in `drivers` */
} SeriesBuilder;

static const char *sensor_unit(const char *name) {
    const SensorInfo *sensor = sensor_find(name);
    return sensor ? sensor->unit : NULL;
}

static MinMeanMax exactly(double value) {
    return (MinMeanMax){value, value, value};
}

/* Reads one entry in the form of db/stats.h. */
static MinMeanMax point_from_stats(const json_t *range) {
    return (MinMeanMax){json_number_value(json_array_get(range, 1)),
                        json_number_value(json_array_get(range, 2)),
                        json_number_value(json_array_get(range, 3))};
}

static void add_stats(SeriesBuilder *builder, json_t *stats) {
    const char *name;
    json_t *range;
    json_object_foreach(stats, name, range) {
        chart_add(&builder->chart, name,
                  builder->check ? json_string_value(json_array_get(range, 4)) : sensor_unit(name),
                  point_from_stats(range));
    }
    json_decref(stats);
}

static void add_day(SeriesBuilder *builder, Statement *row, int64_t day) {
    json_t *lengths = sql_read_json(row, "day", day), *length = json_object_get(lengths, builder->profile);
    if (length)
        chart_add(&builder->chart, "wall_ns", "ns", point_from_stats(length));
    json_decref(lengths);
    add_stats(builder, sql_read_json(row, "day", day));
}

static void add_check_of_day(SeriesBuilder *builder, int64_t day) {
    Statement *row = &builder->figures;
    sql_bind_integer(row, day);
    sql_bind_text(row, builder->profile);
    sql_bind_integer(row, builder->check_id);
    while (sql_step(row)) {
        add_stats(builder, sql_read_json(row, "day", day));
        for (size_t i = 0; i < COUNT_OF(time_names); i++) {
            int64_t count = sql_read_integer(row, 0);
            MinMeanMax point;
            point.min = sql_read_real(row);
            point.mean = sql_read_real(row);
            point.max = sql_read_real(row);
            if (count)
                chart_add(&builder->chart, time_names[i], "ns", point);
        }
    }
}

static void add_run(SeriesBuilder *builder, Statement *row) {
    bool is_of_profile = text_equal(sql_read_text(row), builder->profile);
    bool is_whole = sql_read_integer(row, 0);
    double length = sql_read_real(row);
    if (is_of_profile && is_whole)
        chart_add(&builder->chart, "wall_ns", "ns", exactly(length));
    /* SQLite's parser is several times as fast as jansson's. */
    sql_bind_text(&builder->figures, sql_read_text(row));
    while (sql_step(&builder->figures)) {
        const char *name = sql_read_text(&builder->figures);
        chart_add(&builder->chart, name, sensor_unit(name), exactly(sql_read_real(&builder->figures)));
    }
}

/* Ends the text before `mark`, and gives what follows it; NULL stays NULL. */
static char *cut_at(char *text, const char *mark) {
    char *found = text ? strstr(text, mark) : NULL;
    if (found)
        *found = '\0';
    return found ? found + strlen(mark) : NULL;
}

/* A fast path for metrics as result_set_metric writes them, with no escapes: a JSON parser would take a third
 * of the query's time. For any other text it adds nothing and returns false. */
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

static void add_metrics(SeriesBuilder *builder, const char *json) {
    char *copy = xstrdup(json);
    bool added = !json || add_plain_metrics(&builder->chart, copy);
    free(copy);
    if (added)
        return;
    sql_bind_text(&builder->metrics, json);
    while (sql_step(&builder->metrics)) {
        const char *name = sql_read_text(&builder->metrics), *unit = sql_read_text(&builder->metrics);
        if (sql_next_type(&builder->metrics) != SQLITE_NULL)
            chart_add(&builder->chart, name, unit, exactly(sql_read_real(&builder->metrics)));
    }
}

/* Gives the id of the last result, or 0. */
static int64_t add_results(SeriesBuilder *builder, Statement *rows) {
    int64_t id = 0;
    while (sql_step(rows)) {
        id = sql_read_integer(rows, 0);
        int64_t times[COUNT_OF(time_names)];
        for (size_t i = 0; i < COUNT_OF(times); i++)
            times[i] = sql_read_integer(rows, UNMEASURED);
        add_metrics(builder, sql_read_text(rows));
        for (size_t i = 0; i < COUNT_OF(times); i++)
            if (times[i] != UNMEASURED)
                chart_add(&builder->chart, time_names[i], "ns", exactly((double)times[i]));
    }
    return id;
}

/* A check nearly always has the same index as in the previous run, so that result is tried first; an index of
 * results by check would add a tenth to the file. Only `fuzz` gives a check several results. */
static void add_check_of_run(SeriesBuilder *builder, Statement *row, int64_t run) {
    bool is_of_profile = text_equal(sql_read_text(row), builder->profile);
    const char *cell = sql_read_text(row);
    bool several = text_equal(builder->profile, profile_name(PROFILE_FUZZ));
    if (!is_of_profile || !cell || !*cell || !strchr(several ? "fctekp" : "kp", *cell))
        return;
    sql_bind_integer(&builder->first_result, run);
    int64_t first = sql_step(&builder->first_result) ? sql_read_integer(&builder->first_result, 0) : 0;
    sql_reset(&builder->first_result);
    if (!several) {
        sql_bind_integer(&builder->guess, run);
        sql_bind_text(&builder->guess, builder->check);
        sql_bind_integer(&builder->guess, first + builder->place);
        if (add_results(builder, &builder->guess))
            return;
    }
    sql_bind_integer(&builder->figures, run);
    sql_bind_text(&builder->figures, builder->check);
    builder->place = add_results(builder, &builder->figures) - first;
}

/* Records a change of driver or Linux release. An unknown release does not count as a change. */
static void note_driver(SeriesBuilder *builder, const char *driver, const char *kernel) {
    driver = driver ? driver : "";
    bool is_new = !text_equal(driver, builder->driver) ||
                  (kernel && builder->kernel && !text_equal(kernel, builder->kernel));
    if (is_new) {
        text_add(&builder->drivers, builder->drivers.length ? "," : "");
        json_writer_add(&builder->drivers,
                        json_pack("{ss so so}", "at", clock_format(builder->chart.at).text, "driver",
                                  json_text(driver), "kernel", json_text(kernel)));
        free(builder->driver);
        builder->driver = xstrdup(driver);
    }
    if (kernel && !text_equal(kernel, builder->kernel)) {
        free(builder->kernel);
        builder->kernel = xstrdup(kernel);
    }
}

/* run_is_whole(), for a row of `runs` that is no rerun. */
#define RUN_IS_WHOLE                                                                                         \
    "json_type(details, '$.partial') IS NULL AND json_type(details, '$.interrupted') IS NULL"                \
    " AND NOT (outcome IN ('pass', 'skip', 'busy') AND busy_count > pass_count)"

static Statement prepare_statements(Sql *sql, SeriesBuilder *builder) {
    bool by_day = builder->steps.by_day;
    if (!builder->check) {
        builder->figures = sql_prepare(
            sql, "SELECT key, atom FROM json_each(?, '$.sensors') WHERE type IN ('integer', 'real')");
        return period_select(sql, &builder->steps,
                             "json_extract(details, '$.kernel'), profile, " RUN_IS_WHOLE ", wall_ns, details",
                             "kernel, lengths, sensors");
    }
    builder->figures = sql_prepare(
        sql, by_day ? "SELECT metrics, " SPAN("kernel") ", " SPAN("build") ", " SPAN(
                          "wall") " FROM day_checks WHERE day = ? AND profile = ? AND check_id = ?"
                    : FIGURES_OF_RESULT IS_TIMED);
    builder->guess = sql_prepare(sql, FIGURES_OF_RESULT IS_TIMED " AND id = ?3");
    builder->first_result = sql_prepare(sql, "SELECT min(id) FROM results WHERE run = ?");
    builder->metrics =
        sql_prepare(sql, "SELECT key, json_extract(value, '$.unit'), json_extract(value, '$.value')"
                         " FROM json_each(?) WHERE type = 'object'");
    char *columns = xasprintf("json_extract(details, '$.kernel'), profile, substr(cells, %" PRId64 ", 1)",
                              builder->check_id);
    Statement rows = period_select(sql, &builder->steps, columns, "kernel");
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
    SeriesBuilder builder = {.check = check, .check_id = days_find_check(sql, check)};
    builder.profile =
        profile_name(profile < PROFILE_COUNT ? profile : first_profile_with(sql, period, builder.check_id));
    builder.steps = period_open_steps(sql, period, SERIES_MAX_POINTS);
    Statement rows = prepare_statements(sql, &builder);
    for (int64_t step = 0; sql_step(&rows); step++) {
        builder.chart.bucket = step / builder.steps.stride;
        builder.chart.at = sql_read_integer(&rows, 0);
        int64_t id = sql_read_integer(&rows, 0);
        const char *driver = period_read_driver(&builder.steps, &rows);
        note_driver(&builder, driver, sql_read_text(&rows));
        if (check && builder.steps.by_day)
            add_check_of_day(&builder, id);
        else if (check)
            add_check_of_run(&builder, &rows, id);
        else if (builder.steps.by_day)
            add_day(&builder, &rows, id);
        else
            add_run(&builder, &rows);
    }
    Statement *statements[] = {&rows, &builder.figures, &builder.guess, &builder.first_result,
                               &builder.metrics};
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        sql_finish(statements[i]);

    text_printf(out,
                "{\"resolution\":\"%s\",\"profile\":\"%s\",\"series\":", builder.steps.by_day ? "day" : "run",
                builder.profile);
    chart_write(&builder.chart, out);
    text_printf(out, ",\"drivers\":[%s]}", builder.drivers.length ? builder.drivers.bytes : "");
    free(builder.drivers.bytes);
    free(builder.driver);
    free(builder.kernel);
    period_close_steps(&builder.steps);
    return sql_end(sql);
}
