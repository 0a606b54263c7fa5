#include "daemon/incidents/observation.h"

#include <stdlib.h>

#include "common/model/fuzz_result.h"

static Observation observation_in(const Run *run, ObservationKind kind, const char *check) {
    return (Observation){.kind = kind,
                         .device = &run->device,
                         .at = run->finished,
                         .check = check,
                         .phase = "",
                         .mismatch_hash = "",
                         .run = run->id,
                         .profile = run->profile,
                         .seed = run->seed,
                         .case_hash = "",
                         .file_hash = ""};
}

static void keep_unless_empty(Observations *list, Observation observation) {
    if (observation.variant_count || observation.whole_check_passed)
        *APPEND(list->items, list->count) = observation;
}

static Observation observation_of(const Run *run, const Result *result, ObservationKind kind) {
    Observation observation = observation_in(run, kind, result->check);
    observation.result = result->id;
    observation.case_hash = json_get_text_or_empty(result->evidence, "case_hash");
    observation.file_hash = json_get_text_or_empty(result->evidence, "file_hash");
    return observation;
}

static void add_passes(Observations *list, const Run *run, const Result *result) {
    Observation passes = observation_of(run, result, OBSERVED_PASS);
    for (size_t i = 0; i < result->variant_count; i++)
        if (result->variants[i].outcome == OUTCOME_PASS)
            *APPEND(passes.variants, passes.variant_count) = result->variants[i];
    passes.whole_check_passed = result->outcome == OUTCOME_PASS;
    passes.only_known_faults = result->known_id;
    keep_unless_empty(list, passes);
}

static void add_faults(Observations *list, const Run *run, const Result *result, bool wrong_answers) {
    Observation faults = observation_of(run, result, OBSERVED_FAULT);
    for (const VariantResult *each = result->variants; each < result->variants + result->variant_count;
         each++)
        if (outcome_is_fault(each->outcome) && !each->known_id &&
            (each->outcome == OUTCOME_FAIL) == wrong_answers)
            *APPEND(faults.variants, faults.variant_count) = *each;
    /* A result that was not merged from variants is its own variant. */
    if (!faults.variant_count && result_is_new_fault(result) &&
        (result->outcome == OUTCOME_FAIL) == wrong_answers)
        *APPEND(faults.variants, faults.variant_count) = result_as_variant(result);
    if (faults.variant_count && result->phase && result->outcome == faults.variants->outcome)
        faults.phase = result->phase;
    faults.mismatch_hash = json_get_text_or_empty(result->evidence, "mismatch_hash");
    faults.did_not_repeat = run->profile == PROFILE_FUZZ && !result_is_of_finding(result);
    keep_unless_empty(list, faults);
}

void observations_add_results(Observations *list, const Run *run) {
    /* Known defects are listed for optimised builds, so such a run would show them as new faults. */
    if (run->details.rerun == RERUN_UNOPTIMISED)
        return;
    for (const Result *result = run->results; result < run->results + run->result_count; result++) {
        add_passes(list, run, result);
        /* A finding is the driver's bug, in a kernel that no job is likely to run. */
        if (result_is_of_finding(result) && !run->details.findings_fail)
            continue;
        add_faults(list, run, result, true);
        add_faults(list, run, result, false);
    }
}

void observations_add_sign(Observations *list, const Device *device, Sign *sign, const Run *run) {
    Observation report = observation_in(run ? run : &(Run){0},
                                        sign->kind == SIGN_RESET    ? OBSERVED_RESET
                                        : sign->course == SIGN_ENDS ? OBSERVED_REPORT_END
                                                                    : OBSERVED_CARD_REPORT,
                                        sign->check);
    report.device = device;
    report.at = sign->at;
    report.action = sign->action;
    report.is_doubt = sign->kind == SIGN_DOUBT;
    report.lasts = sign->course != SIGN_ONCE;
    *APPEND(report.variants, report.variant_count) =
        (VariantResult){.name = sign->variant,
                        .outcome = OUTCOME_FAIL,
                        .signature = *sign->variant ? "reported" : "uncorrectable",
                        .message = sign->message};
    keep_unless_empty(list, report);
}

void observations_add_clean_test(Observations *list, const Run *run) {
    *APPEND(list->items, list->count) = observation_in(run, OBSERVED_CLEAN_TEST, "");
}

void observations_clear(Observations *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].variants);
    free(list->items);
    *list = (Observations){0};
}

bool observation_is_wrong_answer(const Observation *observation) {
    return observation->variants->outcome == OUTCOME_FAIL;
}

bool observation_has_pass(const Observation *observation, const char *variant) {
    if (observation->kind != OBSERVED_PASS)
        return false;
    for (size_t i = 0; i < observation->variant_count; i++)
        if (*variant && text_equal(observation->variants[i].name, variant))
            return true;
    return !*variant && (observation->whole_check_passed || observation->only_known_faults);
}
