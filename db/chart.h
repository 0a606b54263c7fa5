/* Named series of points, gathered step by step and written as JSON. */
#pragma once

#include "common/util/text.h"

#include <stdint.h>

typedef struct {
    double min, mean, max;
} MinMeanMax;

/* A zeroed one is empty. */
typedef struct {
    struct ChartSeries *lines;
    size_t count;
    Text scratch;
    int64_t at;     /* the time of the current step */
    int64_t bucket; /* steps of one bucket share a point, which has the time of the first */
} Chart;

/* Adds a value at the current step. `unit` may be NULL. Series beyond STATS_MAX_NAMES are left out. */
void chart_add(Chart *chart, const char *name, const char *unit, MinMeanMax point);
/* Adds [{"name", "unit", "points"}], and empties the chart. */
void chart_write(Chart *chart, Text *out);
