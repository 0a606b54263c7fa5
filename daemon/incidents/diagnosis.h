/* What the reruns of a wrong answer have shown, which comes next, and the likely cause. Pure functions. */
#pragma once

#include "common/model/run_details.h"

enum { DIAGNOSIS_FEW_RERUNS = 5, DIAGNOSIS_MOST_RERUNS = 20 };

typedef enum { DIAGNOSIS_REPEAT, DIAGNOSIS_UNOPTIMISED, DIAGNOSIS_SIBLING, DIAGNOSIS_DONE } DiagnosisStep;
typedef enum { RERUN_UNTRIED, RERUN_PASSED, RERUN_FAILED } RerunOutcome;

/* A zeroed one has yet to begin. */
typedef struct {
    DiagnosisStep step;
    int64_t reruns, repeats;
    bool varies; /* the repeats went wrong in different ways */
    RerunOutcome unoptimised, sibling;
    bool sibling_is_alike; /* of the same model */
} Diagnosis;

typedef enum { CAUSE_UNKNOWN, CAUSE_CARD, CAUSE_DRIVER, CAUSE_COMPILER } CauseKind;

typedef struct {
    CauseKind kind;
    char reason[192];
} Cause;

/* Takes the outcome of the present step; RERUN_UNTRIED ends that step. With `brief`, a few reruns will do
 * even if they disagree. */
void diagnosis_record(Diagnosis *diagnosis, RerunOutcome outcome, bool brief);
RerunKind diagnosis_next_rerun(const Diagnosis *diagnosis);
bool diagnosis_always_repeats(const Diagnosis *diagnosis);
Cause diagnosis_cause(const Diagnosis *diagnosis);
const char *cause_kind_name(CauseKind kind);

json_t *diagnosis_to_json(const Diagnosis *diagnosis);
Diagnosis diagnosis_from_json(const json_t *json);
