/* Prometheus's text format. */
#pragma once

#include "common/util/text.h"

/* A zeroed one is empty. */
typedef struct {
    Text text;
    const char *name, *help; /* of the present metric; `help` is NULL once it is written */
} PrometheusPage;

/* Names and values in turn. A value that is NULL or empty is left out, which to Prometheus is the same. */
#define LABELS(...)                                                                                          \
    (const char *const[]) {                                                                                  \
        __VA_ARGS__, NULL                                                                                    \
    }
#define NO_LABELS                                                                                            \
    (const char *const[]) {                                                                                  \
        NULL                                                                                                 \
    }

/* Starts a metric: a counter if its name ends in _total, else a gauge. It shows only if it gets a sample. */
void prometheus_begin(PrometheusPage *page, const char *name, const char *help);
/* The labels' values must be valid UTF-8. */
void prometheus_add(PrometheusPage *page, double value, const char *const *labels);
