/* The metrics of the throughput checks that say how fast a device is. */
#pragma once

#include "common/model/run.h"

/* The first JUDGED_SPEED_COUNT have baselines: write and read bandwidth, and the two FLOP rates. The rest are
 * only shown. */
enum { JUDGED_SPEED_COUNT = 4, SPEED_METRIC_COUNT = 7 };

typedef struct {
    const char *check, *metric, *unit;
    ExportedMetric exported;
} SpeedMetric;

/* Stored baselines rely on the order. */
extern const SpeedMetric speed_metrics[SPEED_METRIC_COUNT];

/* 0 unless the run has passed the metric's check. */
double speed_in_run(const SpeedMetric *metric, const Run *run);
json_t *speed_to_json(const SpeedMetric *metric, double value);
/* The metric's value in an array of speed_to_json's objects, or 0. */
double speed_in_list(const SpeedMetric *metric, const json_t *list);
