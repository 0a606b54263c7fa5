/* What the reruns of a symptom have shown, and which comes next. Pure functions. */
#pragma once

#include "common/model/run_details.h"

enum { DIAGNOSIS_FEW_RERUNS = 5, DIAGNOSIS_MOST_RERUNS = 20 };

/* The first two run on the symptom's own card. */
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

/* RERUN_NONE once the reruns on its own card are over. */
RerunKind diagnosis_next_rerun(const Diagnosis *diagnosis);
/* Takes the outcome of that rerun. RERUN_UNTRIED ends the step. */
void diagnosis_take_rerun(Diagnosis *diagnosis, RerunOutcome outcome);
void diagnosis_take_sibling(Diagnosis *diagnosis, RerunOutcome outcome, bool is_alike);
bool diagnosis_always_repeats(const Diagnosis *diagnosis);
bool diagnosis_like_card_passed(const Diagnosis *diagnosis);

json_t *diagnosis_to_json(const Diagnosis *diagnosis);
Diagnosis diagnosis_from_json(const json_t *json);
