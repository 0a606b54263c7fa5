#include "daemon/incidents/incident.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/model/fuzz_result.h"
#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "common/util/json_fields.h"

enum { MAX_FAILED_VARIANTS = 256, COSTLY_FAULTS_TO_RETRY = 3, DIAGNOSIS_GRACE_SECONDS = 24 * 3600 };

struct Incident {
    IncidentFacts facts;
    IncidentState state;
    bool is_card_report;
    json_t *faults; /* the first and the last few */
    Diagnosis diagnosis;
    bool irregular; /* a variant that failed has also passed, or failed otherwise, under the same driver */
    bool passed_before; /* what fails had once passed on this rig */
    int64_t passes;     /* since its last fault */
    bool wants_retry;   /* the last scheduled run did not try its variant */
    bool unsaved;
};

#define FACT(member, kind) FIELD(#member, Incident, facts.member, kind)
static const Field fields[] = {FACT(id, INTEGER),
                               FACT(device, TEXT),
                               FACT(check, TEXT),
                               FACT(variant, TEXT),
                               FACT(phase, TEXT),
                               FACT(signature, TEXT),
                               FACT(message, TEXT),
                               FACT(driver, TEXT),
                               FACT(opened, TIME),
                               FACT(last_fault, TIME),
                               FACT(count, INTEGER),
                               FACT(run, INTEGER),
                               FACT(seed, SEED),
                               FACT(mismatch_hash, TEXT),
                               FACT(case_hash, TEXT),
                               FIELD("irregular", Incident, irregular, FLAG),
                               FIELD("passed_before", Incident, passed_before, FLAG),
                               FIELD("passes", Incident, passes, INTEGER),
                               {0}};

#define COPY(member, text) text_copy_line(member, sizeof(member), (text) ? (text) : "")

static bool is_under(const Incident *incident, const Device *device) {
    return text_equal(incident->facts.driver, device_driver(device).text);
}

Incident *incident_open(int64_t id, const Observation *fault, bool keeps_coming_back,
                        const PassHistory *passes) {
    const VariantResult *first = fault->variants;
    Incident *incident = xmalloc(sizeof *incident);
    *incident = (Incident){.facts = {.id = id,
                                     .opened = fault->at,
                                     .run = fault->run,
                                     .profile = fault->profile,
                                     .seed = fault->seed,
                                     .outcome = first->outcome},
                           .is_card_report = fault->kind == OBSERVED_CARD_REPORT,
                           .faults = json_array()};
    IncidentFacts *facts = &incident->facts;
    memcpy(facts->device, fault->device->id, sizeof facts->device);
    COPY(facts->check, fault->check);
    COPY(facts->variant, first->name);
    COPY(facts->phase, fault->phase);
    COPY(facts->signature, first->signature);
    COPY(facts->message, first->message);
    COPY(facts->mismatch_hash, fault->mismatch_hash);
    COPY(facts->case_hash, fault->case_hash);
    incident->state = incident->is_card_report             ? INCIDENT_AWAITING_FIX
                      : incident_is_wrong_answer(incident) ? INCIDENT_DIAGNOSING
                      : keeps_coming_back                  ? INCIDENT_RECURRING
                                                           : INCIDENT_AWAITING_PASSES;
    if (incident->state != INCIDENT_DIAGNOSING)
        incident->diagnosis.step = DIAGNOSIS_DONE;
    incident_take_fault(incident, fault, passes);
    return incident;
}

void incident_free(Incident *incident) {
    json_decref(incident->faults);
    free(incident->facts.failed);
    free(incident);
}

/* A check's wrong answers are one incident. Its other faults close by variant, so each variant has its own.
 */
bool incident_covers(const Incident *incident, const Observation *fault) {
    const IncidentFacts *facts = &incident->facts;
    const char *variant = fault->variants->name;
    bool wrong_answer = observation_is_wrong_answer(fault);
    return text_equal(facts->device, fault->device->id) && text_equal(facts->check, fault->check) &&
           incident_is_wrong_answer(incident) == wrong_answer &&
           (wrong_answer || text_equal(facts->variant, variant ? variant : ""));
}

static void add_failed_variant(Incident *incident, const VariantResult *fault, const char *case_hash,
                               bool same_driver) {
    IncidentFacts *facts = &incident->facts;
    FailedVariant added = {0}, *same = NULL;
    COPY(added.variant, fault->name);
    COPY(added.signature, fault->signature);
    COPY(added.case_hash, case_hash);
    /* The hash of a fault that a model explains may change with the seed. */
    if (text_equal(fault->signature, SIGNATURE_UNEXPLAINED))
        COPY(added.output_hash, fault->output_hash);
    bool has_failed_alike = false, has_failed_otherwise = false;
    for (FailedVariant *known = facts->failed; known < facts->failed + facts->failed_count; known++) {
        if (!text_equal(known->variant, added.variant))
            continue;
        bool is_alike = text_equal(known->signature, added.signature) &&
                        text_equal(known->output_hash, added.output_hash);
        same = is_alike && text_equal(known->case_hash, added.case_hash) ? known : same;
        has_failed_alike |= is_alike && !known->earlier_driver;
        has_failed_otherwise |= !is_alike && !known->earlier_driver;
    }
    incident->irregular |= same_driver && has_failed_otherwise && !has_failed_alike;
    if (same)
        *same = added;
    else if (facts->failed_count < MAX_FAILED_VARIANTS)
        *APPEND(facts->failed, facts->failed_count) = added;
}

static void move_to_driver(Incident *incident, const Device *device) {
    if (is_under(incident, device))
        return;
    for (size_t i = 0; i < incident->facts.failed_count; i++)
        incident->facts.failed[i].earlier_driver = true;
    memcpy(incident->facts.driver, device_driver(device).text, sizeof incident->facts.driver);
    incident->unsaved = true;
}

void incident_take_fault(Incident *incident, const Observation *fault, const PassHistory *passes) {
    bool same_driver = is_under(incident, fault->device);
    move_to_driver(incident, fault->device);
    /* A driver that fixes the incident's first kernel says nothing of another fault that did not repeat. */
    incident->irregular |=
        fault->did_not_repeat && !text_equal(fault->variants->name, incident->facts.variant);
    for (const VariantResult *each = fault->variants; each < fault->variants + fault->variant_count; each++) {
        add_failed_variant(incident, each, fault->case_hash, same_driver);
        incident->passed_before |= pass_history_has(passes, fault, each->name);
    }
    incident->facts.last_fault = fault->at;
    incident->facts.count++;
    incident->passes = 0;
    incident->wants_retry = false;
    incident->unsaved = true;

    char message[200];
    COPY(message, fault->variants->message);
    if (json_array_size(incident->faults) >= 2 * INCIDENT_FAULTS_AT_EACH_END)
        json_array_remove(incident->faults, INCIDENT_FAULTS_AT_EACH_END);
    json_array_append_new(incident->faults,
                          json_pack("{so* so* ss so ss}", "run", fault->run ? json_integer(fault->run) : NULL,
                                    "result", fault->result ? json_integer(fault->result) : NULL, "at",
                                    clock_format(fault->at).text, "seed",
                                    json_sprintf("0x%016" PRIx64, fault->seed), "message", message));
}

static bool may_be_of_kernel(const FailedVariant *failed, const char *case_hash) {
    return !*failed->case_hash || text_equal(failed->case_hash, case_hash);
}

/* A generated kernel has failed that is not the one which retries run. */
static bool has_other_kernel(const Incident *incident, const Device *device) {
    const IncidentFacts *facts = &incident->facts;
    for (size_t i = 0; is_under(incident, device) && i < facts->failed_count; i++)
        if (!facts->failed[i].earlier_driver && !may_be_of_kernel(&facts->failed[i], facts->case_hash))
            return true;
    return false;
}

static bool first_variant_passed(const Incident *incident, const Observation *pass) {
    return observation_has_pass(pass, incident->facts.variant) &&
           text_equal(incident->facts.case_hash, pass->case_hash);
}

/* Another profile has other sizes. Another seed has other inputs, which matter once two cards agree. */
static bool should_have_failed(const Incident *incident, const Observation *pass) {
    const IncidentFacts *facts = &incident->facts;
    if (!is_under(incident, pass->device) || pass->profile != facts->profile ||
        (pass->seed != facts->seed && incident->diagnosis.sibling == RERUN_FAILED))
        return false;
    for (const FailedVariant *each = facts->failed; each < facts->failed + facts->failed_count; each++)
        if (!each->earlier_driver && observation_has_pass(pass, each->variant) &&
            may_be_of_kernel(each, pass->case_hash))
            return true;
    return false;
}

bool incident_take_pass(Incident *incident, const Observation *pass) {
    const IncidentFacts *facts = &incident->facts;
    if (!text_equal(facts->device, pass->device->id) || !text_equal(facts->check, pass->check))
        return false;
    if (!incident->irregular && should_have_failed(incident, pass))
        incident->irregular = incident->unsaved = true;
    bool is_as_hard = pass->profile == facts->profile || facts->profile == PROFILE_QUICK;
    if (incident_is_wrong_answer(incident) || !is_as_hard || !first_variant_passed(incident, pass) ||
        has_other_kernel(incident, pass->device))
        return false;
    incident->wants_retry = false;
    incident->unsaved = true;
    return ++incident->passes >= INCIDENT_PASSES_TO_CLOSE && incident->state == INCIDENT_AWAITING_PASSES;
}

void incident_expect_retry(Incident *incident) {
    incident->wants_retry = true;
}

static bool awaits_new_driver(const Incident *incident, const Device *device) {
    return incident_is_wrong_answer(incident) && incident_repeats_every_time(incident) &&
           !is_under(incident, device);
}

bool incident_wanted_rerun(const Incident *incident, const Device *device, Rerun *rerun) {
    const IncidentFacts *facts = &incident->facts;
    bool is_costly = facts->profile != PROFILE_QUICK && !known_defects_is_at_opening(facts->signature);
    bool is_worth_a_retry = incident->wants_retry && !has_other_kernel(incident, device) &&
                            (!is_costly || incident->passes || facts->count < COSTLY_FAULTS_TO_RETRY ||
                             !is_under(incident, device));
    *rerun = (Rerun){.incident = facts->id,
                     .profile = facts->profile,
                     .seed = facts->seed,
                     .target.case_hash = strtoull(facts->case_hash, NULL, 16)};
    if (incident->state == INCIDENT_DIAGNOSING) {
        rerun->kind = diagnosis_next_rerun(&incident->diagnosis);
        rerun->is_obsolete = !is_under(incident, device);
    } else {
        rerun->kind = awaits_new_driver(incident, device)                               ? RERUN_NEW_DRIVER
                      : incident->state == INCIDENT_AWAITING_PASSES && is_worth_a_retry ? RERUN_RETRY
                                                                                        : RERUN_NONE;
        rerun->is_costly = is_costly;
    }
    memcpy(rerun->target.check, facts->check, sizeof rerun->target.check);
    /* A new driver must pass the whole check, but generated kernels can be run again only one by one. */
    if (rerun->kind != RERUN_NEW_DRIVER || facts->profile == PROFILE_FUZZ)
        memcpy(rerun->target.variant, facts->variant, sizeof rerun->target.variant);
    return rerun->kind != RERUN_NONE;
}

void incident_begin_rerun(Incident *incident) {
    incident->wants_retry = false;
}

void incident_take_diagnosis(Incident *incident, RerunKind kind, const Run *run, bool sibling_is_alike,
                             bool brief) {
    Diagnosis *diagnosis = &incident->diagnosis;
    if (kind != diagnosis_next_rerun(diagnosis))
        return;
    const Result *result = run && run->result_count ? run->results : NULL;
    RerunOutcome outcome = !result                             ? RERUN_UNTRIED
                           : result->outcome == OUTCOME_PASS   ? RERUN_PASSED
                           : outcome_is_fault(result->outcome) ? RERUN_FAILED
                                                               : RERUN_UNTRIED;
    if (kind == RERUN_REPEAT && outcome == RERUN_FAILED && *incident->facts.mismatch_hash)
        diagnosis->varies |=
            !text_equal(incident->facts.mismatch_hash, json_get_text(result->evidence, "mismatch_hash"));
    diagnosis->sibling_is_alike = sibling_is_alike;
    diagnosis_record(diagnosis, outcome, brief);
    if (diagnosis->step == DIAGNOSIS_DONE)
        incident->state = INCIDENT_AWAITING_FIX;
    incident->unsaved = true;
}

bool incident_take_new_driver(Incident *incident, const Run *run) {
    if (!awaits_new_driver(incident, &run->device))
        return false;
    Observations seen = {0};
    observations_add_results(&seen, run);
    bool is_fixed =
        seen.count && !result_is_new_fault(run->results) && first_variant_passed(incident, seen.items);
    observations_clear(&seen);
    if (!is_fixed)
        move_to_driver(incident, &run->device);
    return is_fixed;
}

const IncidentFacts *incident_facts(const Incident *incident) {
    return &incident->facts;
}

IncidentState incident_state(const Incident *incident) {
    return incident->state;
}

bool incident_is_wrong_answer(const Incident *incident) {
    return incident->facts.outcome == OUTCOME_FAIL;
}

bool incident_repeats_every_time(const Incident *incident) {
    if (incident->irregular)
        return false;
    return incident_is_wrong_answer(incident) ? diagnosis_always_repeats(&incident->diagnosis)
                                              : incident->facts.count > 1;
}

bool incident_cause(const Incident *incident, Cause *cause) {
    if (incident->is_card_report)
        *cause = (Cause){CAUSE_CARD, "its memory counted the errors itself: the card"};
    else if (incident->state == INCIDENT_AWAITING_FIX)
        *cause = diagnosis_cause(&incident->diagnosis);
    return incident->state == INCIDENT_AWAITING_FIX;
}

/* A stuck bit repeats as well as any driver's bug does, and these are the checks that would meet it. */
static bool sweeps_memory(const char *check) {
    static const char *const sweeps[] = {"memory.own_address", "memory.moving_inversions",
                                         "memory.walking_bit", "memory.random"};
    for (size_t i = 0; i < COUNT_OF(sweeps); i++)
        if (text_equal(check, sweeps[i]))
            return true;
    return false;
}

static bool has_kernel_that_did_not_repeat(const IncidentFacts *facts) {
    for (size_t i = 0; i < facts->failed_count; i++)
        if (strncmp(facts->failed[i].variant, FUZZ_ONCE_PREFIX, strlen(FUZZ_ONCE_PREFIX)) == 0)
            return true;
    return false;
}

FaultSeverity incident_severity(const Incident *incident, int64_t now) {
    const IncidentFacts *facts = &incident->facts;
    if (incident->passed_before || incident->irregular || text_equal(facts->phase, PHASE_OPEN) ||
        text_equal(facts->signature, SIGNATURE_MACHINE_DOWN) || has_kernel_that_did_not_repeat(facts))
        return FAULT_CRITICAL;
    Cause cause;
    if (incident_cause(incident, &cause)) {
        bool is_bare_guess = incident->diagnosis.sibling != RERUN_FAILED && sweeps_memory(facts->check);
        bool blames_driver = cause.kind == CAUSE_COMPILER || (cause.kind == CAUSE_DRIVER && !is_bare_guess);
        return blames_driver && incident_repeats_every_time(incident) ? FAULT_OF_DRIVER : FAULT_CRITICAL;
    }
    if (!incident_is_wrong_answer(incident) && incident_repeats_every_time(incident))
        return FAULT_OF_DRIVER;
    /* Jobs can put off the reruns for ever. Draining the node lets them happen. */
    return now - facts->opened > DIAGNOSIS_GRACE_SECONDS ? FAULT_CRITICAL : FAULT_UNDIAGNOSED;
}

char *incident_known_defect(const Incident *incident, const KnownDefects *defects, const Device *device) {
    const IncidentFacts *facts = &incident->facts;
    char *id = NULL;
    for (const FailedVariant *each = facts->failed;
         each < facts->failed + facts->failed_count && (id || each == facts->failed); each++) {
        Result result = result_new(facts->check, *each->variant ? each->variant : NULL);
        result_set(&result, facts->outcome, NULL, each->signature, "%s", facts->message);
        if (*each->output_hash)
            json_object_set_new(result.evidence, "output_hash", json_text(each->output_hash));
        known_defects_mark(defects, device, &result);
        free(id);
        id = xstrdup(result.known_id);
        result_clear(&result);
    }
    return id;
}

static json_t *failed_variants_to_json(const IncidentFacts *facts) {
    json_t *list = json_array();
    for (const FailedVariant *each = facts->failed; each < facts->failed + facts->failed_count; each++)
        json_array_append_new(list, json_pack("{ss ss ss ss* so*}", "variant", each->variant, "signature",
                                              each->signature, "output_hash", each->output_hash, "case_hash",
                                              *each->case_hash ? each->case_hash : NULL, "earlier_driver",
                                              each->earlier_driver ? json_true() : NULL));
    return list;
}

json_t *incident_to_json(const Incident *incident, IncidentExtent extent) {
    Cause cause;
    json_t *json = fields_to_json(fields, incident);
    json_object_update_new(
        json,
        json_pack("{sb sb ss ss so so sn}", "recurring", incident->state == INCIDENT_RECURRING, "open", true,
                  "outcome", outcome_name(incident->facts.outcome), "profile",
                  profile_name(incident->facts.profile), "diagnosis", diagnosis_to_json(&incident->diagnosis),
                  "cause",
                  incident_cause(incident, &cause)
                      ? json_pack("{ss ss}", "kind", cause_kind_name(cause.kind), "reason", cause.reason)
                      : json_null(),
                  "closed"));
    /* A copy, since the database's thread will read it. */
    if (extent == INCIDENT_WHOLE)
        json_object_update_new(json, json_pack("{so so}", "cases", failed_variants_to_json(&incident->facts),
                                               "faults", json_deep_copy(incident->faults)));
    return json;
}

Incident *incident_from_json(const json_t *json) {
    static const Field failed_fields[] = {FIELD("variant", FailedVariant, variant, TEXT),
                                          FIELD("signature", FailedVariant, signature, TEXT),
                                          FIELD("output_hash", FailedVariant, output_hash, TEXT),
                                          FIELD("case_hash", FailedVariant, case_hash, TEXT),
                                          FIELD("earlier_driver", FailedVariant, earlier_driver, FLAG),
                                          {0}};
    const json_t *faults = json_object_get(json, "faults"), *failed = json_object_get(json, "cases");
    Incident *incident = xmalloc(sizeof *incident);
    *incident = (Incident){.facts.outcome = OUTCOME_FAIL,
                           .faults = json_is_array(faults) ? json_deep_copy(faults) : json_array(),
                           .diagnosis = diagnosis_from_json(json_object_get(json, "diagnosis"))};
    IncidentFacts *facts = &incident->facts;
    Problem ignored;
    fields_from_json(fields, json, incident);
    outcome_parse(json_get_text(json, "outcome"), &facts->outcome);
    profile_parse(json_get_text_or_empty(json, "profile"), &facts->profile, &ignored);
    for (size_t i = 0; i < json_array_size(failed); i++)
        fields_from_json(failed_fields, json_array_get(failed, i),
                         APPEND(facts->failed, facts->failed_count));
    incident->is_card_report = text_equal(facts->check, "hardware.ecc");
    incident->state = incident->diagnosis.step != DIAGNOSIS_DONE ? INCIDENT_DIAGNOSING
                      : incident_is_wrong_answer(incident)       ? INCIDENT_AWAITING_FIX
                      : json_get_flag(json, "recurring")         ? INCIDENT_RECURRING
                                                                 : INCIDENT_AWAITING_PASSES;
    return incident;
}

bool incident_take_unsaved(Incident *incident) {
    bool unsaved = incident->unsaved;
    incident->unsaved = false;
    return unsaved;
}

void incident_mark_unsaved(Incident *incident) {
    incident->unsaved = true;
}
