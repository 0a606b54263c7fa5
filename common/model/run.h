/* A run: one profile on one device with one seed. */
#pragma once

#include "common/model/device.h"
#include "common/model/profile.h"
#include "common/model/result.h"
#include "common/model/run_details.h"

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
    RunDetails details;
    Result *results;
    size_t result_count;
} Run;

/* A run of the daemon or of a qualification gives up after so many. */
enum { MAX_TIMEOUTS_IN_RUN = 3 };

typedef enum { RUN_WITHOUT_RESULTS, RUN_WITH_RESULTS } RunExtent;

/* Zeroed but for the version. */
Run *run_new(void);
Run *run_copy(const Run *run, RunExtent extent);
void run_free(Run *run);
/* Sets the outcome and the counts from the results. */
void run_summarise(Run *run);
/* The worst fault that is no known defect, or NULL. */
const Result *run_worst_fault(const Run *run);
/* A known defect or a fuzzer's finding crashed or hung, which the driver may have logged. */
bool run_has_known_crash(const Run *run);
/* The first message among the results with that outcome, or else `fallback`. */
const char *run_first_message(const Run *run, Outcome outcome, const char *fallback);
/* False if every check was skipped or found the device busy. */
bool run_tested_anything(const Run *run);
/* Another job or a hold stopped it early, or kept most of its checks from running. */
bool run_was_put_off(const Run *run);
bool run_is_rerun(const Run *run);
/* It was asked to run every scheduled check, and was not put off. */
bool run_is_whole(const Run *run);

void run_counts_add(RunCounts *counts, const Result *result);
json_t *run_counts_to_json(const RunCounts *counts);
RunCounts run_counts_from_json(const json_t *json);
json_t *run_to_json(const Run *run, RunExtent extent);
/* NULL unless the JSON is a run with results. The device gets only its id, its name, and its driver in
 * `platform`. */
Run *run_from_json(const json_t *json);
