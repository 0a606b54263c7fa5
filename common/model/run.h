/* A run: one profile on one device with one seed. */
#pragma once

#include "common/model/device.h"
#include "common/model/profile.h"
#include "common/model/result.h"

/* A known defect counts under its outcome and again under `known`. */
typedef struct {
    int64_t outcomes[OUTCOME_COUNT], known;
} RunCounts;

typedef struct {
    int64_t id; /* 0 until stored */
    Device device;
    Profile profile;
    uint64_t seed;
    char version[32];
    int64_t started, finished; /* seconds since 1970 */
    int64_t wall_ns;
    Outcome outcome;
    RunCounts counts;
    json_t *details; /* an object, whose members join the run's JSON: its cause, the sensors and so on */
    Result *results;
    size_t result_count;
} Run;

typedef enum { RUN_WITHOUT_RESULTS, RUN_WITH_RESULTS } RunDetail;

/* Zeroed but for the version and empty details. */
Run *run_new(void);
Run *run_copy(const Run *run, RunDetail detail);
void run_free(Run *run);
/* Sets the outcome and the counts from the results. */
void run_summarise(Run *run);
/* The worst fault that is no known defect, or NULL. */
const Result *run_worst_fault(const Run *run);
/* False if every check was skipped or found the device busy. */
bool run_tested_anything(const Run *run);
json_t *run_to_json(const Run *run, RunDetail detail);
