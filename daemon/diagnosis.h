/* What the reruns of a wrong answer have shown, which comes next, and the likely cause. Pure functions. */
#pragma once

#include <stdbool.h>

#include "common/util/json.h"

enum { DIAGNOSIS_FEW_RERUNS = 5, DIAGNOSIS_MOST_RERUNS = 20 };

typedef enum { STEP_REPEAT, STEP_UNOPTIMISED, STEP_SIBLING, STEP_DONE } DiagnosisStep;
typedef enum { TRIAL_NONE, TRIAL_CLEAN, TRIAL_FAULT } Trial;

/* A zeroed one has yet to begin. */
typedef struct {
    DiagnosisStep step;
    int64_t reruns, repeats;
    bool varies; /* the repeats went wrong in different ways */
    Trial unoptimised, sibling;
    bool sibling_is_alike; /* of the same model */
} Diagnosis;

typedef struct {
    const char *kind; /* "card", "driver", "compiler" or "unknown" */
    char reason[192];
} Cause;

/* Takes the trial of the present step; TRIAL_NONE ends that step. With `brief`, a few reruns will do even if
 * they disagree. */
void diagnosis_record(Diagnosis *diagnosis, Trial trial, bool brief);
bool diagnosis_always_repeats(const Diagnosis *diagnosis);
Cause diagnosis_cause(const Diagnosis *diagnosis);
const char *diagnosis_step_name(DiagnosisStep step);

json_t *diagnosis_to_json(const Diagnosis *diagnosis);
Diagnosis diagnosis_from_json(const json_t *json);
