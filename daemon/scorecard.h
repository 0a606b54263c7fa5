/* What status shows of a device's recent results, which are otherwise only on disk. Pure functions. */
#pragma once

#include "daemon/baseline.h"

typedef struct {
    char name[32];
    RunCounts counts;
} FamilyCounts;

/* A zeroed one knows nothing. */
typedef struct {
    FamilyCounts *families; /* of the last whole quick run */
    size_t family_count;
    int64_t families_run;               /* its id; 0 if it was not stored */
    double figures[SPEED_METRIC_COUNT]; /* the latest; 0 for none */
} Scorecard;

void scorecard_take_counts(Scorecard *scorecard, const Run *run);
/* For a run that nothing disturbed. With `drop_others`, figures that it lacks are forgotten. */
void scorecard_take_figures(Scorecard *scorecard, const Run *run, bool drop_others);
/* Over all families. */
RunCounts scorecard_total(const Scorecard *scorecard);
void scorecard_clear(Scorecard *scorecard);

/* An object with "families", "families_run" and "figures". */
json_t *scorecard_to_json(const Scorecard *scorecard);
Scorecard scorecard_from_json(const json_t *json);
