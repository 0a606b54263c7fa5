#include "db/chart.h"

#include <stdlib.h>

#include "db/ranges.h"
#include "db/spelling.h"

typedef struct Line {
    char *name, *unit;
    Text points; /* the finished ones */
    /* The last point, which may still grow. */
    int64_t at, bucket, count;
    Spread spread;
} Line;

static void finish_point(Line *line, Text *figure) {
    text_add(&line->points, line->points.length ? ",[" : "[");
    spell_integer(&line->points, line->at);
    const double figures[] = {line->spread.min, line->spread.mean, line->spread.max};
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        /* Printing digits is the slowest part, and a single run's three are the same. */
        if (!i || figures[i] != figures[i - 1]) {
            figure->length = 0;
            text_add(figure, ",");
            spell_real(figure, figures[i]);
        }
        text_append(&line->points, figure->bytes, figure->length);
    }
    text_add(&line->points, "]");
    line->count = 0;
}

static Line *find_line(Chart *chart, const char *name, const char *unit) {
    for (size_t i = 0; i < chart->count; i++)
        if (text_equal(chart->lines[i].name, name))
            return &chart->lines[i];
    if (!name || chart->count >= RANGES_MAX_NAMES)
        return NULL;
    Line *line = APPEND(chart->lines, chart->count);
    *line = (Line){.name = xstrdup(name), .unit = xstrdup(unit ? unit : "")};
    return line;
}

void chart_add(Chart *chart, const char *name, const char *unit, Spread spread) {
    Line *line = find_line(chart, name, unit);
    if (!line)
        return;
    if (line->count && line->bucket != chart->bucket)
        finish_point(line, &chart->scratch);
    if (!line->count++) {
        line->at = chart->at;
        line->bucket = chart->bucket;
        line->spread = spread;
        return;
    }
    Spread *sum = &line->spread;
    sum->min = spread.min < sum->min ? spread.min : sum->min;
    sum->max = spread.max > sum->max ? spread.max : sum->max;
    /* Divided first, since the difference could overflow. */
    sum->mean += spread.mean / (double)line->count - sum->mean / (double)line->count;
}

void chart_write(Chart *chart, Text *out) {
    text_add(out, "[");
    for (size_t i = 0; i < chart->count; i++) {
        Line *line = &chart->lines[i];
        finish_point(line, &chart->scratch);
        text_add(out, i ? ",{\"name\":" : "{\"name\":");
        spell_string(out, line->name);
        text_add(out, ",\"unit\":");
        spell_string(out, line->unit);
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
