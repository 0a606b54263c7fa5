/* How fast a device usually is, and whether it has slowed down. Pure functions. */
#pragma once

#include "common/model/speed_metrics.h"

enum { BASELINE_SAMPLES = 5, BASELINE_RUNS_TO_SLOW = 3, BASELINE_RUNS_TO_RECOVER = 2, MAX_POWER_LIMITS = 8 };

typedef struct {
    double usual;                    /* 0 until it is learnt */
    double recent[BASELINE_SAMPLES]; /* newest first; 0 for none */
    bool relearning;                 /* the driver is new, and `usual` is still the old driver's */
    bool slow;
    double before_accept; /* `usual` before a lower speed was accepted, or 0 */
} Baseline;

typedef struct {
    int64_t power_limit_w; /* 0 if it cannot be read */
    char driver[sizeof(DriverName)];
    Baseline of[JUDGED_SPEED_COUNT];
} BaselineSet;

/* A zeroed one knows nothing. */
typedef struct {
    BaselineSet *sets; /* the one in force is the last */
    size_t count;
} Baselines;

/* Below this a run counts as slow. */
double baseline_low(const Baseline *baseline);

/* For a run that nothing disturbed. True if it changed a usual speed, or whether one is slow. */
bool baselines_learn(Baselines *baselines, const Run *run);
/* What is slow, in words; or NULL. The caller frees it. */
char *baselines_slowness(const Baselines *baselines);
/* Makes each slow speed the usual one. False if none is slow. */
bool baselines_accept(Baselines *baselines);
/* False if no speed was accepted. */
bool baselines_undo_accept(Baselines *baselines);
void baselines_clear(Baselines *baselines);

json_t *baselines_to_json(const Baselines *baselines);
Baselines baselines_from_json(const json_t *json);
