/* One run that a device is to make, and why. */
#pragma once

#include "common/profile.h"
#include "daemon/diagnosis.h"

typedef enum {
    TASK_NONE,
    TASK_SCHEDULED,
    TASK_DRIVER_CHANGE, /* a scheduled quick run, on the seed of the last */
    TASK_TRIGGER,
    TASK_DIAGNOSIS,  /* a step for a wrong answer, which may be a sibling's */
    TASK_NEW_DRIVER, /* a wrong answer's case under another driver */
    TASK_RETRY,      /* the variant of another fault, which the scheduled run did not meet */
} TaskKind;

typedef struct {
    TaskKind kind;
    Profile profile;
    uint64_t seed;
    /* For a trigger. It owns the list, which is empty for the configured checks. */
    TextList globs;
    int64_t duration_ns;
    /* For an incident. */
    int64_t incident;
    DiagnosisStep step;
    char check[96], variant[128]; /* with no variant, the whole check */
} Task;
