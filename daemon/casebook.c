#include "daemon/casebook.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/model/fuzz_result.h"
#include "common/util/clock.h"
#include "daemon/finding_list.h"

Incident *casebook_find(const Casebook *casebook, int64_t id) {
    for (size_t i = 0; i < casebook->count; i++)
        if (casebook->incidents[i].id == id)
            return &casebook->incidents[i];
    return NULL;
}

const Incident *casebook_worst(const Casebook *casebook) {
    const Incident *worst = NULL;
    for (size_t i = 0; i < casebook->count; i++)
        if (!worst || casebook->incidents[i].outcome < worst->outcome)
            worst = &casebook->incidents[i];
    return worst;
}

static Topic topic_of(const Incident *incident) {
    return (Topic){.device = incident->device, .check = incident->check, .incident = incident->id};
}

void casebook_close(Casebook *casebook, Incident *incident, const char *how, const char *note, int64_t now,
                    Journal *journal) {
    json_t *json = incident_to_json(incident, INCIDENT_WHOLE);
    json_object_update_new(json, json_pack("{sb s{ss ss so}}", "open", false, "closed", "at",
                                           clock_format(now).text, "how", how, "note", json_text(note)));
    json_array_append_new(journal->closed_incidents, json);
    journal_tell_about(journal, topic_of(incident), "incident %" PRId64 " on %s is closed (%s): %s",
                       incident->id, incident->device, how, note);
    incident_clear(incident);
    size_t later = --casebook->count - (size_t)(incident - casebook->incidents);
    memmove(incident, incident + 1, later * sizeof *incident);
}

/* A check's wrong answers are one incident. Its other faults close by variant, so each variant has its own.
 */
static Incident *find_open(const Casebook *casebook, const char *check, bool wrong_answer,
                           const char *variant) {
    for (Incident *incident = casebook->incidents; incident < casebook->incidents + casebook->count;
         incident++)
        if (text_equal(incident->check, check) && incident_is_wrong_answer(incident) == wrong_answer &&
            (wrong_answer || text_equal(incident->variant, variant ? variant : "")))
            return incident;
    return NULL;
}

static void take_faults(Casebook *casebook, const Run *run, const Result *result, bool wrong_answers,
                        Journal *journal) {
    json_t *faults = incident_new_faults(result, wrong_answers);
    if (json_array_size(faults)) {
        Incident *incident = find_open(casebook, result->check, wrong_answers,
                                       json_get_text(json_array_get(faults, 0), "variant"));
        if (incident) {
            /* A driver that mends the incident's first kernel says nothing of a fault that did not repeat. */
            incident->irregular |= text_equal(result->check, FUZZ_CHECK) && !result_is_of_finding(result) &&
                                   !text_equal(result->variant, incident->variant);
            incident_join(incident, run, result, faults);
        } else {
            incident = APPEND(casebook->incidents, casebook->count);
            *incident = incident_open(++journal->last_incident_id, run, result, faults);
            incident->recurring = !wrong_answers && casebook->closed_before_at &&
                                  run->finished - casebook->closed_before_at < CASEBOOK_RETURN_SECONDS;
            journal_tell_about(journal, topic_of(incident), "incident %" PRId64 " opened on %s: %s in %s: %s",
                               incident->id, incident->device, outcome_name(incident->outcome),
                               incident->check, incident->message);
        }
    }
    json_decref(faults);
}

static void close_by_passes(Casebook *casebook, Incident *incident, int64_t now, Journal *journal) {
    /* One bad run may open many incidents, and is still one return. */
    if (casebook->closed_run != incident->run || !incident->run) {
        casebook->closed_before_at = casebook->closed_at;
        casebook->closed_at = now;
        casebook->closed_run = incident->run;
    }
    casebook_close(casebook, incident, "passed", "its check and variant passed three times in a row", now,
                   journal);
}

/* Another profile has other sizes. Another seed has other inputs, which matter once two cards agree. */
static bool should_have_failed(const Incident *incident, const Run *run) {
    return text_equal(incident->driver, device_driver(&run->device).text) &&
           run->profile == incident->profile &&
           (run->seed == incident->seed || incident->diagnosis.sibling != TRIAL_FAULT);
}

static void take_passes(Casebook *casebook, const Run *run, const Result *result, Journal *journal) {
    for (size_t i = casebook->count; i-- > 0;) {
        Incident *incident = &casebook->incidents[i];
        if (!text_equal(incident->check, result->check))
            continue;
        if (!incident->irregular && incident_any_case_passed(incident, result) &&
            should_have_failed(incident, run))
            incident->irregular = incident->unsaved = true;
        bool is_as_hard = run->profile == incident->profile || incident->profile == PROFILE_QUICK;
        if (incident_is_wrong_answer(incident) || !is_as_hard || !incident_variant_passed(incident, result) ||
            incident_has_other_kernel(incident, &run->device))
            continue;
        incident->wants_retry = false;
        incident->unsaved = true;
        if (++incident->passes >= INCIDENT_PASSES_TO_CLOSE && !incident->recurring)
            close_by_passes(casebook, incident, run->finished, journal);
    }
}

void casebook_take_run(Casebook *casebook, const Run *run, Journal *journal) {
    for (const Result *result = run->results; result < run->results + run->result_count; result++) {
        take_passes(casebook, run, result, journal);
        /* The card is not to blame, and no job need meet such a kernel. */
        if (result_is_of_finding(result) && !run_fails_on_findings(run))
            continue;
        take_faults(casebook, run, result, true, journal);
        take_faults(casebook, run, result, false, journal);
    }
}

void casebook_take_ecc_errors(Casebook *casebook, const Run *run, int64_t errors, Journal *journal) {
    Result result = result_new(INCIDENT_ECC_CHECK, NULL);
    result_set(&result, OUTCOME_FAIL, NULL, "uncorrectable",
               "the card has counted %" PRId64 " new uncorrectable ECC error%s", errors,
               errors == 1 ? "" : "s");
    take_faults(casebook, run, &result, true, journal);
    result_clear(&result);
}

static bool blames_card(const Casebook *casebook) {
    Cause cause;
    for (size_t i = 0; i < casebook->count; i++)
        if (incident_cause(&casebook->incidents[i], &cause) && text_equal(cause.kind, "card"))
            return true;
    return false;
}

void casebook_take_trial(const Casebook *casebook, Incident *incident, const Run *run, Journal *journal) {
    Diagnosis *diagnosis = &incident->diagnosis;
    const Result *result = run && run->result_count ? run->results : NULL;
    Trial trial = !result                             ? TRIAL_NONE
                  : result->outcome == OUTCOME_PASS   ? TRIAL_CLEAN
                  : outcome_is_fault(result->outcome) ? TRIAL_FAULT
                                                      : TRIAL_NONE;
    if (diagnosis->step == STEP_REPEAT && trial == TRIAL_FAULT && *incident->mismatch_hash)
        diagnosis->varies |=
            !text_equal(incident->mismatch_hash, json_get_text(result->evidence, "mismatch_hash"));
    /* A dying card opens incidents by the dozen, and the first has said enough. */
    diagnosis_record(diagnosis, trial, blames_card(casebook));
    incident->unsaved = true;
    if (diagnosis->step == STEP_DONE)
        journal_tell_about(journal, topic_of(incident), "incident %" PRId64 " on %s: %s", incident->id,
                           incident->device, diagnosis_cause(diagnosis).reason);
}

bool casebook_awaits_new_driver(const Incident *incident, const Device *device) {
    return incident_is_wrong_answer(incident) && incident_repeats_every_time(incident) &&
           !text_equal(incident->driver, device_driver(device).text);
}

void casebook_take_new_driver(Casebook *casebook, Incident *incident, const Run *run, Journal *journal) {
    if (!casebook_awaits_new_driver(incident, &run->device))
        return;
    DriverName driver = device_driver(&run->device);
    if (run->result_count && !result_is_new_fault(run->results) &&
        incident_variant_passed(incident, run->results)) {
        char *note = xasprintf("it failed every time before, and its case passes under %s", driver.text);
        casebook_close(casebook, incident, "driver", note, run->finished, journal);
        free(note);
    } else {
        incident_move_to_driver(incident, &run->device);
    }
}

/* The id of an entry that covers it, which the caller frees; or NULL. */
static char *entry_for(const Incident *incident, const json_t *fault, const KnownDefects *defects,
                       const Device *device) {
    const char *variant = json_get_text(fault, "variant");
    Result result = result_new(incident->check, text_equal(variant, "") ? NULL : variant);
    result_set(&result, incident->outcome, NULL, json_get_text(fault, "signature"), "%s", incident->message);
    if (!text_equal(json_get_text(fault, "output_hash"), ""))
        json_object_set(result.evidence, "output_hash", json_object_get(fault, "output_hash"));
    known_defects_mark(defects, device, &result);
    char *id = xstrdup(result.known_id);
    result_clear(&result);
    return id;
}

void casebook_close_known(Casebook *casebook, const KnownDefects *defects, const Device *device, int64_t now,
                          Journal *journal) {
    for (size_t i = casebook->count; i-- > 0;) {
        Incident *incident = &casebook->incidents[i];
        char *id = NULL;
        for (size_t at = 0; at < json_array_size(incident->cases) && (id || !at); at++) {
            free(id);
            id = entry_for(incident, json_array_get(incident->cases, at), defects, device);
        }
        if (id) {
            char *note = xasprintf("it is the known defect %s", id);
            casebook_close(casebook, incident, "known", note, now, journal);
            free(note);
        }
        free(id);
    }
}

void casebook_clear(Casebook *casebook) {
    for (size_t i = 0; i < casebook->count; i++)
        incident_clear(&casebook->incidents[i]);
    free(casebook->incidents);
    *casebook = (Casebook){0};
}
