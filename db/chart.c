#include "db/chart.h"

#include <stdlib.h>

#include "db/json_writer.h"
#include "db/stats.h"

typedef struct ChartSeries {
    char *name, *unit;
    Text points; /* the finished ones */
    /* The last point, which may still grow. */
    int64_t at, bucket, count;
    MinMeanMax point;
} ChartSeries;

static void finish_point(ChartSeries *line, Text *figure) {
    text_add(&line->points, line->points.length ? ",[" : "[");
    json_writer_add_integer(&line->points, line->at);
    const double figures[] = {line->point.min, line->point.mean, line->point.max};
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        /* Formatting is the slowest part, and for a single run the minimum, mean and maximum are equal. */
        if (!i || figures[i] != figures[i - 1]) {
            figure->length = 0;
            text_add(figure, ",");
            json_writer_add_real(figure, figures[i]);
        }
        text_append(&line->points, figure->bytes, figure->length);
    }
    text_add(&line->points, "]");
    line->count = 0;
}

static ChartSeries *find_series(Chart *chart, const char *name, const char *unit) {
    for (size_t i = 0; i < chart->count; i++)
        if (text_equal(chart->lines[i].name, name))
            return &chart->lines[i];
    if (!name || chart->count >= STATS_MAX_NAMES)
        return NULL;
    ChartSeries *line = APPEND(chart->lines, chart->count);
    *line = (ChartSeries){.name = xstrdup(name), .unit = xstrdup(unit ? unit : "")};
    return line;
}

void chart_add(Chart *chart, const char *name, const char *unit, MinMeanMax point) {
    ChartSeries *line = find_series(chart, name, unit);
    if (!line)
        return;
    if (line->count && line->bucket != chart->bucket)
        finish_point(line, &chart->scratch);
    if (!line->count++) {
        line->at = chart->at;
        line->bucket = chart->bucket;
        line->point = point;
        return;
    }
    MinMeanMax *sum = &line->point;
    sum->min = point.min < sum->min ? point.min : sum->min;
    sum->max = point.max > sum->max ? point.max : sum->max;
    /* Divided first, since the difference could overflow. */
    sum->mean += point.mean / (double)line->count - sum->mean / (double)line->count;
}

void chart_write(Chart *chart, Text *out) {
    text_add(out, "[");
    for (size_t i = 0; i < chart->count; i++) {
        ChartSeries *line = &chart->lines[i];
        finish_point(line, &chart->scratch);
        text_add(out, i ? ",{\"name\":" : "{\"name\":");
        json_writer_add_string(out, line->name);
        text_add(out, ",\"unit\":");
        json_writer_add_string(out, line->unit);
        text_add(out, ",\"points\":[");
        text_append(out, line->points.bytes, line->points.length);
        text_add(out, "]}");
        free(line->name);
        free(line->unit);
        free(line->points.bytes);
    }
    text_add(out, "]");
    free(chart->lines);
    free(chart->scratch.bytes);
    *chart = (Chart){0};
}
