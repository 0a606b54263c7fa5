#include "db/readings.h"

#include <stdlib.h>
#include <sys/param.h>

#include "common/model/sensors.h"
#include "db/chart.h"
#include "db/days.h"
#include "db/series.h"

void readings_store(Sql *sql, json_t *reading) {
    char *sensors = json_to_line(json_object_get(reading, "sensors"));
    Statement replace = sql_prepare(sql, "REPLACE INTO readings (at, device, sensors) VALUES (?, ?, ?)");
    sql_bind_integer(&replace, json_get_integer(reading, "at", 0));
    sql_bind_text(&replace, json_get_text(reading, "device"));
    sql_bind_text(&replace, sensors);
    sql_run(&replace);
    free(sensors);
}

bool readings_delete_expired(Sql *sql, int64_t now) {
    Statement delete = sql_prepare(
        sql, "DELETE FROM readings WHERE at IN (SELECT at FROM readings WHERE at < ? LIMIT 2048)");
    sql_bind_integer(&delete, now - (int64_t)READINGS_KEPT_DAYS * SECONDS_PER_DAY);
    sql_run(&delete);
    return sqlite3_changes(sql->connection);
}

bool readings_write(Sql *sql, const Period *period, Text *out) {
    int64_t from = MAX(period->from, period->now - (int64_t)(READINGS_KEPT_DAYS + 1) * SECONDS_PER_DAY),
            seconds_per_point = MAX(MIN(period->to, period->now) - from, 0) / SERIES_MAX_POINTS + 1;
    sql_begin(sql, SQL_READ_ONLY);
    Statement rows = sql_prepare(sql, "SELECT at, key, atom FROM readings, json_each(sensors) WHERE at "
                                      "BETWEEN ? AND ? AND device = ? ORDER BY at");
    sql_bind_integer(&rows, from);
    sql_bind_integer(&rows, period->to);
    sql_bind_text(&rows, period->device);
    Chart chart = {0};
    while (sql_step(&rows)) {
        chart.at = sql_read_integer(&rows, 0);
        chart.bucket = chart.at / seconds_per_point;
        const SensorInfo *sensor = sensor_find(sql_read_text(&rows));
        double value = sql_read_real(&rows);
        if (sensor)
            chart_add(&chart, sensor->name, sensor->unit, (MinMeanMax){value, value, value});
    }
    sql_finish(&rows);
    text_add(out, "{\"series\":");
    chart_write(&chart, out);
    text_add(out, "}");
    return sql_end(sql);
}
