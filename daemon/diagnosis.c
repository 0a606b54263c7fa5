#include "daemon/diagnosis.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/util/json_fields.h"

static const char *const step_names[] = {"repeat", "unoptimised", "sibling", "done"};
static const char *const trial_names[] = {"none", "clean", "fault"};
static const Field fields[] = {FIELD(Diagnosis, reruns, INTEGER),
                               FIELD(Diagnosis, repeats, INTEGER),
                               FIELD(Diagnosis, varies, FLAG),
                               FIELD(Diagnosis, sibling_is_alike, FLAG),
                               {0}};

bool diagnosis_always_repeats(const Diagnosis *diagnosis) {
    return diagnosis->reruns >= DIAGNOSIS_FEW_RERUNS && diagnosis->repeats == diagnosis->reruns;
}

void diagnosis_record(Diagnosis *diagnosis, Trial trial, bool brief) {
    if (diagnosis->step == STEP_REPEAT && trial != TRIAL_NONE) {
        diagnosis->reruns++;
        diagnosis->repeats += trial == TRIAL_FAULT;
        bool few_will_do = brief || diagnosis->repeats == diagnosis->reruns;
        if (diagnosis->reruns < (few_will_do ? DIAGNOSIS_FEW_RERUNS : DIAGNOSIS_MOST_RERUNS))
            return;
    }
    if (diagnosis->step == STEP_UNOPTIMISED)
        diagnosis->unoptimised = trial;
    if (diagnosis->step == STEP_SIBLING)
        diagnosis->sibling = trial;
    diagnosis->step += diagnosis->step != STEP_DONE;
}

typedef struct {
    const char *kind, *words;
} Culprit;

static Culprit find_culprit(const Diagnosis *diagnosis) {
    static const Culprit card = {"card", "the card"}, driver = {"driver", "the driver"},
                         compiler = {"compiler", "the driver's compiler"};
    bool steady = diagnosis_always_repeats(diagnosis) && !diagnosis->varies;
    if (diagnosis->sibling == TRIAL_FAULT)
        return steady && diagnosis->unoptimised == TRIAL_CLEAN ? compiler : driver;
    if (diagnosis->reruns < DIAGNOSIS_FEW_RERUNS)
        return (Culprit){"unknown", "too few reruns to tell"};
    /* Another model gets other code from the compiler, so its pass clears the driver only of a fleeting
     * fault. */
    if (diagnosis->sibling == TRIAL_CLEAN && (diagnosis->sibling_is_alike || !steady))
        return card;
    if (!diagnosis_always_repeats(diagnosis))
        return (Culprit){"card", "probably the card"};
    if (diagnosis->unoptimised == TRIAL_CLEAN)
        return compiler;
    if (diagnosis->sibling == TRIAL_CLEAN || diagnosis->varies)
        return (Culprit){"unknown", "the card or the driver"};
    return (Culprit){"driver", "probably the driver"};
}

Cause diagnosis_cause(const Diagnosis *diagnosis) {
    static const char *const unoptimised[] = {"", ", clean with the optimiser off",
                                              ", also with the optimiser off"};
    static const char *const sibling[] = {", no sibling to compare", ", sibling clean",
                                          ", sibling wrong too"};
    Culprit culprit = find_culprit(diagnosis);
    Cause cause = {.kind = culprit.kind};
    /* One clean run says nothing of a fault that comes and goes. */
    Trial telling = diagnosis_always_repeats(diagnosis) ? diagnosis->unoptimised : TRIAL_NONE;
    snprintf(cause.reason, sizeof cause.reason, "%" PRId64 " of %" PRId64 " reruns%s%s%s%s: %s",
             diagnosis->repeats, diagnosis->reruns, diagnosis->varies ? ", with differing values" : "",
             unoptimised[telling], sibling[diagnosis->sibling],
             diagnosis->sibling && !diagnosis->sibling_is_alike ? " (another model)" : "", culprit.words);
    return cause;
}

const char *diagnosis_step_name(DiagnosisStep step) {
    return step_names[step];
}

json_t *diagnosis_to_json(const Diagnosis *diagnosis) {
    json_t *json = fields_to_json(fields, diagnosis);
    json_object_update_new(json, json_pack("{ss ss ss}", "step", step_names[diagnosis->step], "unoptimised",
                                           trial_names[diagnosis->unoptimised], "sibling",
                                           trial_names[diagnosis->sibling]));
    return json;
}

static unsigned read_choice(const json_t *json, const char *key, const char *const *names, unsigned count) {
    while (--count && !text_equal(json_get_text(json, key), names[count]))
        continue;
    return count;
}

Diagnosis diagnosis_from_json(const json_t *json) {
    Diagnosis diagnosis = {.step = read_choice(json, "step", step_names, COUNT_OF(step_names)),
                           .unoptimised =
                               read_choice(json, "unoptimised", trial_names, COUNT_OF(trial_names)),
                           .sibling = read_choice(json, "sibling", trial_names, COUNT_OF(trial_names))};
    fields_from_json(fields, json, &diagnosis);
    return diagnosis;
}
