/* A result: what one check found in one run. A worker reports each variant in the same form. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/util/json.h"

/* The faults are OUTCOME_FAIL to OUTCOME_ERROR, worst first. */
typedef enum {
    OUTCOME_PASS,
    OUTCOME_FAIL,
    OUTCOME_CRASH,
    OUTCOME_TIMEOUT,
    OUTCOME_ERROR,
    OUTCOME_SKIP,
    OUTCOME_BUSY,
    OUTCOME_COUNT,
} Outcome;

#define UNMEASURED INT64_C(-1)
#define SIGNATURE_UNEXPLAINED "unexplained"

/* It owns its strings and JSON. Any string but `check` may be NULL. */
typedef struct {
    int64_t id; /* 0 until stored */
    char *check, *variant;
    Outcome outcome;
    char *phase, *signature, *message;
    char *known_id, *known_note;
    int64_t values_checked;
    int64_t build_ns, kernel_ns, wall_ns; /* or UNMEASURED */
    json_t *metrics, *evidence;           /* objects */
    TextList passed_variants;             /* of a merged result, and not in its JSON; "" is the unnamed one */
} Result;

const char *outcome_name(Outcome outcome);
bool outcome_parse(const char *name, Outcome *outcome);
bool outcome_is_fault(Outcome outcome);

/* A skip with nothing measured. `variant` may be NULL. */
Result result_new(const char *check, const char *variant);
Result result_copy(const Result *result);
void result_clear(Result *result);
/* Replaces the verdict. An argument may be one of the result's own strings. */
void result_set(Result *result, Outcome outcome, const char *phase, const char *signature, const char *format,
                ...) PRINTF_LIKE(5, 6);
/* A fault that matches no known defect. */
bool result_is_new_fault(const Result *result);
/* Adds a time to a sum; either may be UNMEASURED. */
void result_add_time(int64_t *sum_ns, int64_t ns);
/* A value that is not finite is left out. */
void result_set_metric(Result *result, const char *name, double value, const char *unit);

json_t *result_to_json(const Result *result);
/* On success the caller clears `result`. */
bool result_from_json(const json_t *json, Result *result);
