#include "daemon/incidents/diagnosis.h"

#include <inttypes.h>
#include <stdio.h>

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

void diagnosis_record(Diagnosis *diagnosis, RerunOutcome outcome, bool brief) {
    if (diagnosis->step == DIAGNOSIS_REPEAT && outcome != RERUN_UNTRIED) {
        diagnosis->reruns++;
        diagnosis->repeats += outcome == RERUN_FAILED;
        bool few_will_do = brief || diagnosis->repeats == diagnosis->reruns;
        if (diagnosis->reruns < (few_will_do ? DIAGNOSIS_FEW_RERUNS : DIAGNOSIS_MOST_RERUNS))
            return;
    }
    if (diagnosis->step == DIAGNOSIS_UNOPTIMISED)
        diagnosis->unoptimised = outcome;
    if (diagnosis->step == DIAGNOSIS_SIBLING)
        diagnosis->sibling = outcome;
    diagnosis->step += diagnosis->step != DIAGNOSIS_DONE;
}

typedef struct {
    CauseKind kind;
    const char *words;
} Culprit;

static Culprit find_culprit(const Diagnosis *diagnosis) {
    static const Culprit card = {CAUSE_CARD, "the card"}, driver = {CAUSE_DRIVER, "the driver"},
                         compiler = {CAUSE_COMPILER, "the driver's compiler"};
    bool steady = diagnosis_always_repeats(diagnosis) && !diagnosis->varies;
    if (diagnosis->sibling == RERUN_FAILED)
        return steady && diagnosis->unoptimised == RERUN_PASSED ? compiler : driver;
    if (diagnosis->reruns < DIAGNOSIS_FEW_RERUNS)
        return (Culprit){CAUSE_UNKNOWN, "too few reruns to tell"};
    /* Another model gets other code from the compiler, so its pass clears the driver only of a fleeting
     * fault. */
    if (diagnosis->sibling == RERUN_PASSED && (diagnosis->sibling_is_alike || !steady))
        return card;
    if (!diagnosis_always_repeats(diagnosis))
        return (Culprit){CAUSE_CARD, "probably the card"};
    if (diagnosis->unoptimised == RERUN_PASSED)
        return compiler;
    if (diagnosis->sibling == RERUN_PASSED || diagnosis->varies)
        return (Culprit){CAUSE_UNKNOWN, "the card or the driver"};
    return (Culprit){CAUSE_DRIVER, "probably the driver"};
}

Cause diagnosis_cause(const Diagnosis *diagnosis) {
    static const char *const unoptimised[] = {"", ", clean with the optimiser off",
                                              ", also with the optimiser off"};
    static const char *const sibling[] = {", no sibling to compare", ", sibling clean",
                                          ", sibling wrong too"};
    Culprit culprit = find_culprit(diagnosis);
    Cause cause = {.kind = culprit.kind};
    /* One clean run says nothing of a fault that comes and goes. */
    RerunOutcome telling = diagnosis_always_repeats(diagnosis) ? diagnosis->unoptimised : RERUN_UNTRIED;
    snprintf(cause.reason, sizeof cause.reason, "%" PRId64 " of %" PRId64 " reruns%s%s%s%s: %s",
             diagnosis->repeats, diagnosis->reruns, diagnosis->varies ? ", with differing values" : "",
             unoptimised[telling], sibling[diagnosis->sibling],
             diagnosis->sibling && !diagnosis->sibling_is_alike ? " (another model)" : "", culprit.words);
    return cause;
}

const char *cause_kind_name(CauseKind kind) {
    static const char *const names[] = {"unknown", "card", "driver", "compiler"};
    return names[kind];
}

RerunKind diagnosis_next_rerun(const Diagnosis *diagnosis) {
    static const RerunKind kinds[] = {RERUN_REPEAT, RERUN_UNOPTIMISED, RERUN_SIBLING, RERUN_NONE};
    return kinds[diagnosis->step];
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
