/* Named series of points, gathered step by step and written as JSON. */
#pragma once

#include "common/util/text.h"

#include <stdint.h>

typedef struct {
    double min, mean, max;
} Spread;

/* A zeroed one is empty. */
typedef struct {
    struct Line *lines;
    size_t count;
    Text scratch;
    int64_t at;     /* the time of the present step */
    int64_t bucket; /* steps of one bucket share a point, which has the time of the first */
} Chart;

/* Adds to the present step. `unit` may be NULL. Series past RANGES_MAX_NAMES are left out. */
void chart_add(Chart *chart, const char *name, const char *unit, Spread spread);
/* Adds [{"name", "unit", "points"}], and empties the chart. */
void chart_write(Chart *chart, Text *out);
