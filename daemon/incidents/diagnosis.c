#include "daemon/incidents/diagnosis.h"

#include "common/util/json_fields.h"

static const char *const step_names[] = {"repeat", "unoptimised", "sibling", "done"};
static const char *const outcome_names[] = {"none", "clean", "fault"};
static const Field fields[] = {FIELD("reruns", Diagnosis, reruns, INTEGER),
                               FIELD("repeats", Diagnosis, repeats, INTEGER),
                               FIELD("varies", Diagnosis, varies, FLAG),
                               FIELD("sibling_is_alike", Diagnosis, sibling_is_alike, FLAG),
                               {0}};

bool diagnosis_always_repeats(const Diagnosis *diagnosis) {
    return diagnosis->reruns >= DIAGNOSIS_FEW_RERUNS && diagnosis->repeats == diagnosis->reruns;
}

bool diagnosis_like_card_passed(const Diagnosis *diagnosis) {
    return diagnosis->sibling == RERUN_PASSED && diagnosis->sibling_is_alike;
}

RerunKind diagnosis_next_rerun(const Diagnosis *diagnosis) {
    return diagnosis->step == DIAGNOSIS_REPEAT        ? RERUN_REPEAT
           : diagnosis->step == DIAGNOSIS_UNOPTIMISED ? RERUN_UNOPTIMISED
                                                      : RERUN_NONE;
}

void diagnosis_take_rerun(Diagnosis *diagnosis, RerunOutcome outcome) {
    if (diagnosis->step == DIAGNOSIS_UNOPTIMISED) {
        diagnosis->unoptimised = outcome;
    } else if (outcome != RERUN_UNTRIED) {
        diagnosis->reruns++;
        diagnosis->repeats += outcome == RERUN_FAILED;
        if (diagnosis->reruns <
            (diagnosis->repeats == diagnosis->reruns ? DIAGNOSIS_FEW_RERUNS : DIAGNOSIS_MOST_RERUNS))
            return;
    }
    diagnosis->step++;
}

void diagnosis_take_sibling(Diagnosis *diagnosis, RerunOutcome outcome, bool is_alike) {
    if (outcome == RERUN_UNTRIED || diagnosis_like_card_passed(diagnosis))
        return;
    diagnosis->sibling = outcome;
    diagnosis->sibling_is_alike = is_alike;
}

json_t *diagnosis_to_json(const Diagnosis *diagnosis) {
    json_t *json = fields_to_json(fields, diagnosis);
    json_object_update_new(json, json_pack("{ss ss ss}", "step", step_names[diagnosis->step], "unoptimised",
                                           outcome_names[diagnosis->unoptimised], "sibling",
                                           outcome_names[diagnosis->sibling]));
    return json;
}

Diagnosis diagnosis_from_json(const json_t *json) {
    Diagnosis diagnosis = {
        .step = json_get_choice(json, "step", step_names, COUNT_OF(step_names)),
        .unoptimised = json_get_choice(json, "unoptimised", outcome_names, COUNT_OF(outcome_names)),
        .sibling = json_get_choice(json, "sibling", outcome_names, COUNT_OF(outcome_names))};
    fields_from_json(fields, json, &diagnosis);
    return diagnosis;
}
