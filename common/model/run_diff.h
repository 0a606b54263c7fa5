/* What has changed between two runs of one device. Pure functions. */
#pragma once

#include "common/model/run.h"

/* A speed has changed if it moved by more than this share. It is under 10%, so that noise does not hide a
 * drop of that much. */
#define SPEED_TOLERANCE 0.08

typedef enum {
    /* Claims only what both runs can show. */
    DIFF_BY_VARIANT,
    /* For an old run of which only the checks that did not pass, and some speeds, were kept: a check that
     * it lacks has passed. It gives only the first three kinds of change. */
    DIFF_BY_CHECK,
} DiffMode;

typedef enum {
    DIFF_NEWLY_FAILING,
    DIFF_NEWLY_SKIPPED,
    DIFF_FIXED,
    DIFF_CHANGED, /* into another fault */
    DIFF_NEWLY_TESTED,
    DIFF_UNCONFIRMED, /* one run has a fault, and the other may not have tried that variant */
    DIFF_NONE,
} DiffKind;

/* What one run says of one variant. */
typedef struct {
    bool is_known; /* false if the run may not have tried the variant */
    bool is_fuzz_finding;
    VariantResult result;
    bool is_listed_crash; /* it was skipped, because a known defect says that it crashes */
} DiffSide;

typedef struct {
    DiffKind kind;
    bool is_regression;
    const char *check;
    const char *variant;    /* "" for the whole check */
    DiffSide before, after; /* only by variant */
} OutcomeChange;

typedef struct {
    const char *check, *metric, *unit;
    double before, after;
} SpeedChange;

/* Its strings belong to the two runs. */
typedef struct {
    OutcomeChange *changes;
    SpeedChange *speeds;
    size_t change_count, speed_count;
    /* The rest is set only by variant. */
    size_t tested_in_both, only_in_before, only_in_after; /* checks */
    size_t untested_in_after;  /* checks that found the device busy there, or that only the old run tested */
    size_t newly_excluded;     /* variants of the old run that the new one's flags left out */
    bool fuzz_faults_unproven; /* the new run has some, and the old one does not show that they are new */
} RunDiff;

RunDiff run_diff(const Run *before, const Run *after, DiffMode mode);
void run_diff_clear(RunDiff *diff);
/* As in JSON, such as "newly_failing". */
const char *run_diff_kind_name(DiffKind kind);
/* "slower" or "faster" */
const char *run_diff_speed_name(const SpeedChange *speed);
/* Its "check", "metric", "unit", "before" and "after". */
json_t *run_diff_speed_to_json(const SpeedChange *speed);
