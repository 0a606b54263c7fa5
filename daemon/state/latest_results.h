/* What status shows of a device's recent results, which are otherwise only on disk. Pure functions. */
#pragma once

#include "daemon/state/baseline.h"

typedef struct {
    char name[32];
    RunCounts counts;
} FamilyCounts;

/* A zeroed one knows nothing. */
typedef struct {
    FamilyCounts *families; /* of the last whole quick run */
    size_t family_count;
    int64_t families_run;              /* its id; 0 if it was not stored */
    double speeds[SPEED_METRIC_COUNT]; /* the latest; 0 for none */
} LatestResults;

void latest_results_take_counts(LatestResults *latest, const Run *run);
/* For a run that nothing disturbed. With `drop_others`, speeds that it lacks are forgotten. */
void latest_results_take_speeds(LatestResults *latest, const Run *run, bool drop_others);
/* Over all families. */
RunCounts latest_results_total(const LatestResults *latest);
void latest_results_clear(LatestResults *latest);

/* An object with "families", "families_run" and "figures". */
json_t *latest_results_to_json(const LatestResults *latest);
LatestResults latest_results_from_json(const json_t *json);
