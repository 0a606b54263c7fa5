/* One run that a device is to make, and why. */
#pragma once

#include "common/model/profile.h"
#include "common/util/clock.h"
#include "daemon/diagnosis.h"

typedef enum {
    TASK_NONE,
    TASK_SCHEDULED,
    TASK_DRIVER_CHANGE, /* a scheduled quick run, on the seed of the last */
    TASK_TRIGGER,
    TASK_DIAGNOSIS,  /* a step for a wrong answer, which may be a sibling's */
    TASK_NEW_DRIVER, /* a wrong answer's case under another driver */
    TASK_RETRY,      /* the variant of another fault, which the scheduled run did not meet */
    TASK_FINDING,    /* a generated kernel that an earlier driver got wrong */
} TaskKind;

/* How long a soak lasts when it is run again for one check. */
#define TASK_RERUN_NS (10 * NS_PER_SECOND)
enum { TASK_MAX_CHECKS = 1024 };

typedef struct {
    TaskKind kind;
    Profile profile;
    uint64_t seed;
    /* For a trigger. It owns the list, which is empty for the configured checks. */
    TextList globs;
    int64_t duration_ns;
    bool findings_fail; /* as configured when it began */
    uint64_t case_hash; /* of the generated kernel that is run again, or 0 */

    /* For an incident. */
    int64_t incident;
    DiagnosisStep step;
    char check[96], variant[128]; /* with no variant, the whole check */
    /* For a replay: a trigger that also has a check and a variant. */
    int64_t replayed; /* the result */
    bool unoptimised;
    /* A bit for each check of the catalogue that the result's run had. With none, the configured ones. */
    uint8_t built_with[TASK_MAX_CHECKS / 8];
} Task;
