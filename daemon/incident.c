#include "daemon/incident.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/clock.h"
#include "common/util/json_fields.h"

enum { MAX_CASES = 256 };

static const Field fields[] = {FIELD(Incident, id, INTEGER),     FIELD(Incident, device, TEXT),
                               FIELD(Incident, check, TEXT),     FIELD(Incident, variant, TEXT),
                               FIELD(Incident, phase, TEXT),     FIELD(Incident, signature, TEXT),
                               FIELD(Incident, message, TEXT),   FIELD(Incident, driver, TEXT),
                               FIELD(Incident, opened, TIME),    FIELD(Incident, last_fault, TIME),
                               FIELD(Incident, count, INTEGER),  FIELD(Incident, run, INTEGER),
                               FIELD(Incident, seed, SEED),      FIELD(Incident, mismatch_hash, TEXT),
                               FIELD(Incident, case_hash, TEXT), FIELD(Incident, irregular, FLAG),
                               FIELD(Incident, recurring, FLAG), FIELD(Incident, passed_before, FLAG),
                               FIELD(Incident, passes, INTEGER), {0}};

json_t *incident_new_faults(const Result *result, bool wrong_answers) {
    json_t *faults = json_array(), *fault, *evidence = result_evidence_to_json(result);
    size_t i;
    json_array_foreach(json_object_get(evidence, "faults"), i, fault) {
        if (!json_get_text(fault, "known") &&
            text_equal(json_get_text(fault, "outcome"), outcome_name(OUTCOME_FAIL)) == wrong_answers)
            json_array_append(faults, fault);
    }
    json_decref(evidence);
    /* The list has a limit, and the daemon's own results have none. */
    if (!json_array_size(faults) && result_is_new_fault(result) &&
        (result->outcome == OUTCOME_FAIL) == wrong_answers)
        json_array_append_new(faults,
                              json_pack("{so ss so so sO*}", "variant", json_text(result->variant), "outcome",
                                        outcome_name(result->outcome), "signature",
                                        json_text(result->signature), "message", json_text(result->message),
                                        "output_hash", json_object_get(result->evidence, "output_hash")));
    return faults;
}

Incident incident_open(int64_t id, const Run *run, const Result *result, const json_t *faults) {
    const json_t *first = json_array_get(faults, 0);
    Incident incident = {.id = id,
                         .opened = run->finished,
                         .run = run->id,
                         .profile = run->profile,
                         .seed = run->seed,
                         .outcome = OUTCOME_ERROR,
                         .faults = json_array(),
                         .cases = json_array()};
    outcome_parse(json_get_text(first, "outcome"), &incident.outcome);
    memcpy(incident.device, run->device.id, sizeof incident.device);
    text_copy_line(incident.check, sizeof incident.check, result->check);
    text_copy_line(incident.variant, sizeof incident.variant, json_get_text_or_empty(first, "variant"));
    if (result->phase && result->outcome == incident.outcome)
        text_copy_line(incident.phase, sizeof incident.phase, result->phase);
    text_copy_line(incident.signature, sizeof incident.signature, json_get_text_or_empty(first, "signature"));
    text_copy_line(incident.message, sizeof incident.message, json_get_text_or_empty(first, "message"));
    text_copy_line(incident.mismatch_hash, sizeof incident.mismatch_hash,
                   json_get_text_or_empty(result->evidence, "mismatch_hash"));
    text_copy_line(incident.case_hash, sizeof incident.case_hash,
                   json_get_text_or_empty(result->evidence, "case_hash"));
    if (!incident_is_wrong_answer(&incident) || text_equal(incident.check, INCIDENT_ECC_CHECK))
        incident.diagnosis.step = STEP_DONE;
    incident_join(&incident, run, result, faults);
    return incident;
}

static bool agree_in(const json_t *one, const json_t *other, const char *key) {
    return text_equal(json_get_text_or_empty(one, key), json_get_text_or_empty(other, key));
}

static bool is_of_earlier_driver(const json_t *known) {
    return json_is_true(json_object_get(known, "earlier_driver"));
}

static void add_case(Incident *incident, const Result *result, const json_t *fault, bool same_driver) {
    /* A model's hash may follow the seed; it takes no part in matching. */
    bool is_unexplained = text_equal(json_get_text(fault, "signature"), SIGNATURE_UNEXPLAINED);
    json_t *added = json_pack("{ss ss ss ss*}", "variant", json_get_text_or_empty(fault, "variant"),
                              "signature", json_get_text_or_empty(fault, "signature"), "output_hash",
                              is_unexplained ? json_get_text_or_empty(fault, "output_hash") : "", "case_hash",
                              json_get_text(result->evidence, "case_hash")),
           *known;
    size_t i, place = json_array_size(incident->cases);
    bool has_failed_alike = false, has_failed_otherwise = false;
    json_array_foreach(incident->cases, i, known) {
        if (!agree_in(known, added, "variant"))
            continue;
        bool is_alike = agree_in(known, added, "signature") && agree_in(known, added, "output_hash");
        place = is_alike && agree_in(known, added, "case_hash") ? i : place;
        has_failed_alike |= is_alike && !is_of_earlier_driver(known);
        has_failed_otherwise |= !is_alike && !is_of_earlier_driver(known);
    }
    incident->irregular |= same_driver && has_failed_otherwise && !has_failed_alike;
    if (place < json_array_size(incident->cases))
        json_array_set(incident->cases, place, added);
    else if (place < MAX_CASES)
        json_array_append(incident->cases, added);
    json_decref(added);
}

void incident_move_to_driver(Incident *incident, const Device *device) {
    DriverName driver = device_driver(device);
    if (text_equal(incident->driver, driver.text))
        return;
    for (size_t i = 0; i < json_array_size(incident->cases); i++)
        json_object_set_new(json_array_get(incident->cases, i), "earlier_driver", json_true());
    memcpy(incident->driver, driver.text, sizeof incident->driver);
    incident->unsaved = true;
}

void incident_join(Incident *incident, const Run *run, const Result *result, const json_t *faults) {
    bool same_driver = text_equal(incident->driver, device_driver(&run->device).text);
    incident_move_to_driver(incident, &run->device);
    for (size_t i = 0; i < json_array_size(faults); i++)
        add_case(incident, result, json_array_get(faults, i), same_driver);
    incident->last_fault = run->finished;
    incident->count++;
    incident->passes = 0;
    incident->wants_retry = false;
    incident->unsaved = true;

    char message[200];
    text_copy_line(message, sizeof message, json_get_text_or_empty(json_array_get(faults, 0), "message"));
    if (json_array_size(incident->faults) >= 2 * INCIDENT_FAULTS_AT_EACH_END)
        json_array_remove(incident->faults, INCIDENT_FAULTS_AT_EACH_END);
    json_array_append_new(incident->faults,
                          json_pack("{so* so* ss so ss}", "run", run->id ? json_integer(run->id) : NULL,
                                    "result", result->id ? json_integer(result->id) : NULL, "at",
                                    clock_format(run->finished).text, "seed",
                                    json_sprintf("0x%016" PRIx64, run->seed), "message", message));
}

void incident_clear(Incident *incident) {
    json_decref(incident->faults);
    json_decref(incident->cases);
    *incident = (Incident){0};
}

uint64_t incident_case_hash(const Incident *incident) {
    return strtoull(incident->case_hash, NULL, 16);
}

bool incident_is_wrong_answer(const Incident *incident) {
    return incident->outcome == OUTCOME_FAIL;
}

/* A fault with no variant struck the check as a whole. */
static bool has_passed(const Result *result, const char *variant) {
    bool any = false;
    for (size_t i = 0; i < result->variant_count; i++)
        any |= result->variants[i].outcome == OUTCOME_PASS;
    return *variant ? result_variant_passed(result, variant)
                    : result->outcome == OUTCOME_PASS || (result->known_id && any);
}

bool incident_variant_passed(const Incident *incident, const Result *result) {
    return has_passed(result, incident->variant) &&
           text_equal(incident->case_hash, json_get_text_or_empty(result->evidence, "case_hash"));
}

static bool may_be_of_kernel(const json_t *known, const char *case_hash) {
    return !json_get_text(known, "case_hash") || text_equal(json_get_text(known, "case_hash"), case_hash);
}

bool incident_any_case_passed(const Incident *incident, const Result *result) {
    for (size_t i = 0; i < json_array_size(incident->cases); i++) {
        const json_t *known = json_array_get(incident->cases, i);
        if (!is_of_earlier_driver(known) && has_passed(result, json_get_text_or_empty(known, "variant")) &&
            may_be_of_kernel(known, json_get_text(result->evidence, "case_hash")))
            return true;
    }
    return false;
}

bool incident_has_other_kernel(const Incident *incident, const Device *device) {
    if (!text_equal(incident->driver, device_driver(device).text))
        return false;
    for (size_t i = 0; i < json_array_size(incident->cases); i++) {
        const json_t *known = json_array_get(incident->cases, i);
        if (!is_of_earlier_driver(known) && !may_be_of_kernel(known, incident->case_hash))
            return true;
    }
    return false;
}

bool incident_repeats_every_time(const Incident *incident) {
    if (incident->irregular)
        return false;
    return incident_is_wrong_answer(incident) ? diagnosis_always_repeats(&incident->diagnosis)
                                              : incident->count > 1;
}

bool incident_cause(const Incident *incident, Cause *cause) {
    if (text_equal(incident->check, INCIDENT_ECC_CHECK))
        *cause = (Cause){"card", "its memory counted the errors itself: the card"};
    else if (incident_is_wrong_answer(incident) && incident->diagnosis.step == STEP_DONE)
        *cause = diagnosis_cause(&incident->diagnosis);
    else
        return false;
    return true;
}

json_t *incident_to_json(const Incident *incident, IncidentDetail detail) {
    Cause cause;
    json_t *json = fields_to_json(fields, incident);
    json_object_update_new(
        json, json_pack("{sb ss ss so so sn}", "open", true, "outcome", outcome_name(incident->outcome),
                        "profile", profile_name(incident->profile), "diagnosis",
                        diagnosis_to_json(&incident->diagnosis), "cause",
                        incident_cause(incident, &cause)
                            ? json_pack("{ss ss}", "kind", cause.kind, "reason", cause.reason)
                            : json_null(),
                        "closed"));
    /* Copies, since the database's thread will read them. */
    if (detail == INCIDENT_WHOLE)
        json_object_update_new(json, json_pack("{so so}", "cases", json_deep_copy(incident->cases), "faults",
                                               json_deep_copy(incident->faults)));
    return json;
}

static json_t *copy_of_array(const json_t *json, const char *key) {
    const json_t *array = json_object_get(json, key);
    return json_is_array(array) ? json_deep_copy(array) : json_array();
}

Incident incident_from_json(const json_t *json) {
    Incident incident = {.outcome = OUTCOME_FAIL,
                         .faults = copy_of_array(json, "faults"),
                         .cases = copy_of_array(json, "cases"),
                         .diagnosis = diagnosis_from_json(json_object_get(json, "diagnosis"))};
    Problem ignored;
    fields_from_json(fields, json, &incident);
    outcome_parse(json_get_text(json, "outcome"), &incident.outcome);
    profile_parse(json_get_text_or_empty(json, "profile"), &incident.profile, &ignored);
    return incident;
}
