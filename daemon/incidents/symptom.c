#include "daemon/incidents/symptom.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/clock.h"
#include "common/util/json_fields.h"
#include "common/util/random.h"

enum { MAX_FAILED_VARIANTS = 256, COSTLY_FAULTS_TO_RETRY = 3 };

struct Symptom {
    SymptomFacts facts;
    json_t *faults;     /* the first and the last few */
    bool passed_before; /* some variant `has_passed` */
    int64_t passes;     /* since its last fault */
    bool wants_retry;   /* its first case should be run again */
    bool wants_hunt;    /* it has named a unit, and no hunt has looked at that yet */
    bool is_reported;   /* the card still reports it */
    bool was_reset;     /* since the card last reported it */
    bool outlasts_file; /* it had proved the card bad when its check's file changed */
    bool unsaved;
};

#define FACT(key, member, kind) FIELD(key, Symptom, facts.member, kind)
static const Field shown_fields[] = {FACT("device", device, TEXT),
                                     FACT("check", check, TEXT),
                                     FACT("variant", variant, TEXT),
                                     FACT("phase", phase, TEXT),
                                     FACT("signature", signature, TEXT),
                                     FACT("message", message, TEXT),
                                     FACT("driver", driver, TEXT),
                                     FACT("opened", opened, TIME),
                                     FACT("last_fault", last_fault, TIME),
                                     FACT("count", count, INTEGER),
                                     FACT("run", run, INTEGER),
                                     FACT("seed", seed, SEED),
                                     FACT("mismatch_hash", mismatch_hash, TEXT),
                                     FACT("case_hash", case_hash, TEXT),
                                     FACT("irregular", irregular, FLAG),
                                     FIELD("passed_before", Symptom, passed_before, FLAG),
                                     FIELD("passes", Symptom, passes, INTEGER),
                                     {0}};
static const Field stored_fields[] = {FACT("file_hash", file_hash, TEXT),
                                      FACT("is_doubt", is_doubt, FLAG),
                                      FIELD("is_reported", Symptom, is_reported, FLAG),
                                      FIELD("was_reset", Symptom, was_reset, FLAG),
                                      FIELD("outlasts_file", Symptom, outlasts_file, FLAG),
                                      {0}};
static const Field end_fields[] = {
    FACT("at", ended_at, TIME), FACT("how", ended_how, TEXT), FACT("note", ended_note, TEXT), {0}};
static const Field failed_fields[] = {FIELD("variant", FailedVariant, variant, TEXT),
                                      FIELD("signature", FailedVariant, signature, TEXT),
                                      FIELD("output_hash", FailedVariant, output_hash, TEXT),
                                      FIELD("case_hash", FailedVariant, case_hash, TEXT),
                                      FIELD("earlier_driver", FailedVariant, earlier_driver, FLAG),
                                      FIELD("has_passed", FailedVariant, has_passed, FLAG),
                                      {0}};

#define COPY(member, text) text_copy_line(member, sizeof(member), (text) ? (text) : "")

static bool is_under(const Symptom *symptom, const Device *device) {
    return text_equal(symptom->facts.driver, device_driver(device).text);
}

Symptom *symptom_open(uint64_t serial, const Observation *fault, bool keeps_coming_back,
                      const PassHistory *passes) {
    const VariantResult *first = fault->variants;
    Symptom *symptom = xmalloc(sizeof *symptom);
    *symptom = (Symptom){.facts = {.serial = serial,
                                   .reported_action = fault->action,
                                   .is_doubt = fault->is_doubt,
                                   .result = fault->result,
                                   .opened = fault->at,
                                   .run = fault->run,
                                   .profile = fault->profile,
                                   .seed = fault->seed,
                                   .outcome = first->outcome},

                         .faults = json_array()};
    SymptomFacts *facts = &symptom->facts;
    memcpy(facts->device, fault->device->id, sizeof facts->device);
    COPY(facts->check, fault->check);
    COPY(facts->variant, first->name);
    COPY(facts->phase, fault->phase);
    COPY(facts->signature, first->signature);
    COPY(facts->message, first->message);
    COPY(facts->mismatch_hash, fault->mismatch_hash);
    COPY(facts->case_hash, fault->case_hash);
    COPY(facts->file_hash, fault->file_hash);
    facts->state = symptom_is_wrong_answer(symptom) ? SYMPTOM_AWAITING_FIX
                   : keeps_coming_back              ? SYMPTOM_RECURRING
                                                    : SYMPTOM_AWAITING_PASSES;
    /* Resets have mended this card too often. */
    if (keeps_coming_back && symptom_awaits_reset(symptom, ACTION_REBOOT))
        facts->reported_action = ACTION_REPLACE;
    if (facts->reported_action || !symptom_is_wrong_answer(symptom))
        facts->diagnosis.step = DIAGNOSIS_DONE;
    symptom_take_fault(symptom, fault, passes);
    return symptom;
}

void symptom_free(Symptom *symptom) {
    json_decref(symptom->faults);
    free(symptom->facts.failed);
    text_list_clear(&symptom->facts.asked);
    free(symptom);
}

/* A check's wrong answers are one symptom. Its other faults, and a card's reports, end by variant, so each
 * variant has its own. */
bool symptom_covers(const Symptom *symptom, const Observation *fault) {
    const SymptomFacts *facts = &symptom->facts;
    const char *variant = fault->variants->name;
    bool wrong_answer = observation_is_wrong_answer(fault);
    return text_equal(facts->device, fault->device->id) && text_equal(facts->check, fault->check) &&
           symptom_is_wrong_answer(symptom) == wrong_answer &&
           ((wrong_answer && !fault->action) || text_equal(facts->variant, variant ? variant : ""));
}

static void add_failed_variant(Symptom *symptom, const VariantResult *fault, const char *case_hash,
                               bool same_driver, bool has_passed) {
    SymptomFacts *facts = &symptom->facts;
    FailedVariant added = {.has_passed = has_passed}, *same = NULL;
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
        added.has_passed |= known->has_passed;
        has_failed_alike |= is_alike && !known->earlier_driver;
        has_failed_otherwise |= !is_alike && !known->earlier_driver;
    }
    symptom->facts.irregular |= same_driver && has_failed_otherwise && !has_failed_alike;
    symptom->passed_before |= added.has_passed;
    if (same)
        *same = added;
    else if (facts->failed_count < MAX_FAILED_VARIANTS)
        *APPEND(facts->failed, facts->failed_count) = added;
}

static void move_to_driver(Symptom *symptom, const Device *device) {
    if (is_under(symptom, device))
        return;
    for (size_t i = 0; i < symptom->facts.failed_count; i++)
        symptom->facts.failed[i].earlier_driver = true;
    text_list_clear(&symptom->facts.asked);
    memcpy(symptom->facts.driver, device_driver(device).text, sizeof symptom->facts.driver);
    symptom->unsaved = true;
}

void symptom_take_fault(Symptom *symptom, const Observation *fault, const PassHistory *passes) {
    if (fault->lasts && symptom->is_reported)
        return;
    symptom->is_reported = fault->lasts;
    symptom->was_reset = false;
    bool same_driver = is_under(symptom, fault->device);
    move_to_driver(symptom, fault->device);
    symptom->facts.irregular |= fault->did_not_repeat;
    size_t known_units = symptom->facts.units.count;
    for (const VariantResult *each = fault->variants; each < fault->variants + fault->variant_count; each++) {
        add_failed_variant(symptom, each, fault->case_hash, same_driver,
                           pass_history_has(passes, symptom->facts.driver, fault->profile, fault->check,
                                            fault->file_hash, each->name));
        unit_set_add_all(&symptom->facts.units, &each->units);
    }
    if (symptom->facts.units.count > known_units) {
        symptom->wants_hunt = fault->profile != PROFILE_HUNT;
        symptom->facts.diagnosis.step = DIAGNOSIS_DONE;
    }
    symptom->facts.last_fault = fault->at;
    symptom->facts.count++;
    symptom->passes = 0;
    symptom->wants_retry = false;
    symptom->unsaved = true;

    char message[200];
    COPY(message, fault->variants->message);
    if (json_array_size(symptom->faults) >= 2 * FAULTS_KEPT_AT_EACH_END)
        json_array_remove(symptom->faults, FAULTS_KEPT_AT_EACH_END);
    json_array_append_new(symptom->faults,
                          json_pack("{so* so* ss so ss}", "run", fault->run ? json_integer(fault->run) : NULL,
                                    "result", fault->result ? json_integer(fault->result) : NULL, "at",
                                    clock_format(fault->at).text, "seed",
                                    json_sprintf("0x%016" PRIx64, fault->seed), "message", message));
}

static bool may_be_of_kernel(const FailedVariant *failed, const char *case_hash) {
    return !*failed->case_hash || text_equal(failed->case_hash, case_hash);
}

/* A generated kernel has failed that is not the one which retries run. */
static bool has_other_kernel(const Symptom *symptom, const Device *device) {
    const SymptomFacts *facts = &symptom->facts;
    for (size_t i = 0; is_under(symptom, device) && i < facts->failed_count; i++)
        if (!facts->failed[i].earlier_driver && !may_be_of_kernel(&facts->failed[i], facts->case_hash))
            return true;
    return false;
}

static bool first_variant_passed(const Symptom *symptom, const Observation *pass) {
    return observation_has_pass(pass, symptom->facts.variant) &&
           text_equal(symptom->facts.case_hash, pass->case_hash);
}

/* Notes which of the variants that failed have passed now. Another profile has other sizes, so it does not
 * count. */
static bool note_passes(Symptom *symptom, const Observation *pass) {
    SymptomFacts *facts = &symptom->facts;
    bool any = false;
    if (!is_under(symptom, pass->device) || pass->profile != facts->profile)
        return false;
    for (FailedVariant *each = facts->failed; each < facts->failed + facts->failed_count; each++)
        if (!each->earlier_driver && observation_has_pass(pass, each->variant) &&
            may_be_of_kernel(each, pass->case_hash)) {
            symptom->unsaved |= !each->has_passed;
            any = each->has_passed = symptom->passed_before = true;
        }
    return any;
}

bool symptom_take_pass(Symptom *symptom, const Observation *pass, bool is_of_driver) {
    SymptomFacts *facts = &symptom->facts;
    if (!text_equal(facts->check, pass->check))
        return false;
    if (note_passes(symptom, pass) && !facts->irregular) {
        /* A driver's bug may need certain inputs, so after a pass with another seed its own seed is tried. */
        if (is_of_driver && pass->seed != facts->seed)
            symptom->wants_retry = true;
        else
            facts->irregular = symptom->unsaved = true;
    }
    bool is_as_hard = pass->profile == facts->profile || facts->profile == PROFILE_QUICK;
    if (symptom_is_wrong_answer(symptom) || !is_as_hard || !first_variant_passed(symptom, pass) ||
        has_other_kernel(symptom, pass->device))
        return false;
    symptom->wants_retry = false;
    symptom->unsaved = true;
    if (++symptom->passes >= PASSES_TO_END_SYMPTOM && facts->state == SYMPTOM_AWAITING_PASSES)
        symptom_end(symptom, "passed", "its check and variant passed three times in a row", pass->at);
    return !symptom_is_open(symptom);
}

bool symptom_awaits_reset(const Symptom *symptom, Action reset) {
    const SymptomFacts *facts = &symptom->facts;
    return !facts->is_doubt && !symptom->was_reset && facts->reported_action >= ACTION_RESET &&
           facts->reported_action <= reset;
}

bool symptom_take_card_news(Symptom *symptom, const Observation *news) {
    const SymptomFacts *facts = &symptom->facts;
    if (news->kind == OBSERVED_REPORT_END && symptom_covers(symptom, news)) {
        symptom->was_reset |= symptom_awaits_reset(symptom, ACTION_REBOOT);
        symptom->is_reported = false;
        symptom->unsaved = true;
    } else if (news->kind == OBSERVED_RESET && symptom_awaits_reset(symptom, news->action)) {
        symptom->was_reset = symptom->unsaved = true;
    } else if (news->kind == OBSERVED_CLEAN_TEST && !symptom->is_reported && facts->is_doubt) {
        symptom_end(symptom, "passed", "the card no longer reports it, and has passed since", news->at);
    } else if (news->kind == OBSERVED_CLEAN_TEST && !symptom->is_reported && symptom->was_reset) {
        symptom_end(symptom, "reset",
                    "the card was reset or the machine rebooted, and the card has passed since", news->at);
    }
    return !symptom_is_open(symptom);
}

void symptom_take_file(Symptom *symptom, const Observation *seen, bool proves_card_bad) {
    SymptomFacts *facts = &symptom->facts;
    /* The result for a machine that went down names a check, but not its file. */
    if (!*facts->file_hash || !*seen->file_hash || !text_equal(facts->check, seen->check) ||
        text_equal(facts->file_hash, seen->file_hash))
        return;
    symptom->unsaved = true;
    /* A wrong edit fails the like card too, but cannot undo what the earlier file has proved. */
    symptom->outlasts_file |= proves_card_bad;
    /* One that stays follows the new file, which is what a qualification will run. */
    if (symptom->outlasts_file)
        COPY(facts->file_hash, seen->file_hash);
    else
        symptom_end(symptom, "cleared", "its check's file has changed", seen->at);
}

void symptom_expect_retry(Symptom *symptom) {
    symptom->wants_retry |= symptom->facts.state == SYMPTOM_AWAITING_PASSES;
}

void symptom_end(Symptom *symptom, const char *how, const char *note, int64_t now) {
    SymptomFacts *facts = &symptom->facts;
    facts->state = SYMPTOM_ENDED;
    facts->ended_at = now;
    COPY(facts->ended_how, how);
    COPY(facts->ended_note, note);
    symptom->unsaved = true;
}

char *symptom_known_defect(const Symptom *symptom, const KnownDefects *defects, const Device *device) {
    const SymptomFacts *facts = &symptom->facts;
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

void symptom_end_if_known(Symptom *symptom, const KnownDefects *defects, const Device *device, int64_t now) {
    char *id = symptom->facts.reported_action || symptom->facts.units.count
                   ? NULL
                   : symptom_known_defect(symptom, defects, device);
    if (!id)
        return;
    char *note = xasprintf("it is the known defect %s", id);
    symptom_end(symptom, "known", note, now);
    free(note);
    free(id);
}

static bool is_costly(const SymptomFacts *facts) {
    return facts->profile != PROFILE_QUICK && !known_defects_is_at_opening(facts->signature);
}

static bool awaits_new_driver(const Symptom *symptom, const Device *device) {
    return symptom_is_wrong_answer(symptom) && symptom_repeats_every_time(symptom) &&
           !is_under(symptom, device);
}

RerunKind symptom_wanted_rerun(const Symptom *symptom, const Device *device) {
    const SymptomFacts *facts = &symptom->facts;
    if (symptom->wants_hunt)
        return RERUN_HUNT;
    if (diagnosis_next_rerun(&facts->diagnosis))
        return diagnosis_next_rerun(&facts->diagnosis);
    if (awaits_new_driver(symptom, device))
        return RERUN_NEW_DRIVER;
    bool is_hopeless = is_costly(facts) && !symptom_is_wrong_answer(symptom) && !symptom->passes &&
                       facts->count >= COSTLY_FAULTS_TO_RETRY && is_under(symptom, device);
    return symptom->wants_retry && !is_hopeless && !has_other_kernel(symptom, device) ? RERUN_RETRY
                                                                                      : RERUN_NONE;
}

Rerun symptom_rerun(const Symptom *symptom, RerunKind kind) {
    const SymptomFacts *facts = &symptom->facts;
    if (kind == RERUN_HUNT)
        return (Rerun){.symptom = facts->serial,
                       .kind = kind,
                       .units = facts->units,
                       .profile = PROFILE_HUNT,
                       .seed = hash_text(facts->seed, facts->check)};
    bool finds_cause_of_wrong_answer =
        symptom_is_wrong_answer(symptom) && kind != RERUN_NEW_DRIVER && kind != RERUN_RETRY;
    Rerun rerun = {.symptom = facts->serial,
                   .kind = kind,
                   .profile = facts->profile,
                   .seed = facts->seed,
                   .target.case_hash = strtoull(facts->case_hash, NULL, 16),
                   .is_costly = is_costly(facts) && !finds_cause_of_wrong_answer};
    memcpy(rerun.target.check, facts->check, sizeof rerun.target.check);
    /* A new driver must pass the whole check, but generated kernels can be run again only one by one. */
    if (kind != RERUN_NEW_DRIVER || facts->profile == PROFILE_FUZZ)
        memcpy(rerun.target.variant, facts->variant, sizeof rerun.target.variant);
    return rerun;
}

void symptom_begin_rerun(Symptom *symptom, RerunKind kind) {
    symptom->wants_retry &= kind != RERUN_RETRY;
}

static void take_new_driver(Symptom *symptom, const Run *run) {
    Observations seen = {0};
    observations_add_results(&seen, run);
    char *note = xasprintf("it failed every time before, and its case passes under %s",
                           device_driver(&run->device).text);
    if (seen.count && !result_is_new_fault(run->results) && first_variant_passed(symptom, seen.items))
        symptom_end(symptom, "driver", note, run->finished);
    else
        move_to_driver(symptom, &run->device);
    free(note);
    observations_clear(&seen);
}

void symptom_take_hunt(Symptom *symptom) {
    symptom->unsaved |= symptom->wants_hunt;
    symptom->wants_hunt = false;
}

void symptom_take_rerun(Symptom *symptom, const Rerun *rerun, const Run *run) {
    SymptomFacts *facts = &symptom->facts;
    const Result *result = run->result_count ? run->results : NULL;
    RerunOutcome outcome = !result                             ? RERUN_UNTRIED
                           : result->outcome == OUTCOME_PASS   ? RERUN_PASSED
                           : outcome_is_fault(result->outcome) ? RERUN_FAILED
                                                               : RERUN_UNTRIED;
    symptom->unsaved = true;
    if (rerun->kind == RERUN_NEW_DRIVER && awaits_new_driver(symptom, &run->device)) {
        take_new_driver(symptom, run);
    } else if (rerun->kind == RERUN_SIBLING && is_under(symptom, &run->device)) {
        text_list_add(&facts->asked, run->device.id);
        diagnosis_take_sibling(&facts->diagnosis, outcome, rerun->is_like_card);
    } else if (rerun->kind == diagnosis_next_rerun(&facts->diagnosis)) {
        if (rerun->kind == RERUN_REPEAT && outcome == RERUN_FAILED && *facts->mismatch_hash)
            facts->diagnosis.varies |=
                !text_equal(facts->mismatch_hash, json_get_text(result->evidence, "mismatch_hash"));
        diagnosis_take_rerun(&facts->diagnosis, outcome);
    }
}

void symptom_skip_diagnosis(Symptom *symptom) {
    for (Diagnosis *diagnosis = &symptom->facts.diagnosis; diagnosis_next_rerun(diagnosis);
         symptom->unsaved = true)
        diagnosis_take_rerun(diagnosis, RERUN_UNTRIED);
}

void symptom_note_sibling_wanted(Symptom *symptom, bool is_wanted) {
    Diagnosis *diagnosis = &symptom->facts.diagnosis;
    DiagnosisStep step = diagnosis_next_rerun(diagnosis) ? diagnosis->step
                         : is_wanted                     ? DIAGNOSIS_SIBLING
                                                         : DIAGNOSIS_DONE;
    symptom->unsaved |= step != diagnosis->step;
    diagnosis->step = step;
}

const SymptomFacts *symptom_facts(const Symptom *symptom) {
    return &symptom->facts;
}

bool symptom_is_open(const Symptom *symptom) {
    return symptom->facts.state != SYMPTOM_ENDED;
}

bool symptom_is_wrong_answer(const Symptom *symptom) {
    return symptom->facts.outcome == OUTCOME_FAIL;
}

bool symptom_is_still_reported(const Symptom *symptom) {
    return symptom->is_reported;
}

bool symptom_has_passed_in(const Symptom *symptom, const PassHistory *passes, const Device *device) {
    const SymptomFacts *facts = &symptom->facts;
    DriverName driver = device_driver(device);
    for (const FailedVariant *each = facts->failed; each < facts->failed + facts->failed_count; each++)
        if (!pass_history_has(passes, driver.text, facts->profile, facts->check, facts->file_hash,
                              each->variant) &&
            !(facts->profile == PROFILE_QUICK &&
              pass_history_has(passes, driver.text, PROFILE_DEEP, facts->check, facts->file_hash,
                               each->variant)))
            return false;
    return facts->failed_count;
}

bool symptom_disables_device(const Symptom *symptom) {
    return known_defects_is_at_opening(symptom->facts.signature) ||
           text_equal(symptom->facts.signature, SIGNATURE_MACHINE_DOWN);
}

bool symptom_repeats_every_time(const Symptom *symptom) {
    const SymptomFacts *facts = &symptom->facts;
    return !facts->irregular &&
           (symptom_is_wrong_answer(symptom) ? diagnosis_always_repeats(&facts->diagnosis)
                                             : facts->count > 1);
}

const json_t *symptom_faults(const Symptom *symptom) {
    return symptom->faults;
}

json_t *symptom_to_json(const Symptom *symptom) {
    const SymptomFacts *facts = &symptom->facts;
    json_t *json = fields_to_json(shown_fields, symptom);
    json_object_update_new(
        json, json_pack("{so sb ss ss so}", "units", unit_set_to_json(&facts->units), "recurring",
                        facts->state == SYMPTOM_RECURRING, "outcome", outcome_name(facts->outcome), "profile",
                        profile_name(facts->profile), "diagnosis", diagnosis_to_json(&facts->diagnosis)));
    return json;
}

json_t *symptom_to_stored(const Symptom *symptom) {
    const SymptomFacts *facts = &symptom->facts;
    json_t *json = symptom_to_json(symptom), *cases = json_array();
    for (const FailedVariant *each = facts->failed; each < facts->failed + facts->failed_count; each++)
        json_array_append_new(cases, json_pack("{ss ss ss ss* so* so*}", "variant", each->variant,
                                               "signature", each->signature, "output_hash", each->output_hash,
                                               "case_hash", *each->case_hash ? each->case_hash : NULL,
                                               "earlier_driver", each->earlier_driver ? json_true() : NULL,
                                               "has_passed", each->has_passed ? json_true() : NULL));
    json_object_update_new(json, fields_to_json(stored_fields, symptom));
    /* The faults are copied, since the database's thread will read them. */
    json_object_update_new(
        json, json_pack("{sb so so so ss so?}", "wants_hunt", symptom->wants_hunt, "cases", cases, "faults",
                        json_deep_copy(symptom->faults), "asked", json_text_list(&facts->asked),
                        "reported_action", action_names[facts->reported_action], "closed",
                        symptom_is_open(symptom) ? NULL : fields_to_json(end_fields, symptom)));
    return json;
}

Symptom *symptom_from_stored(uint64_t serial, const json_t *json) {
    const json_t *faults = json_object_get(json, "faults"), *failed = json_object_get(json, "cases"),
                 *end = json_object_get(json, "closed");
    Symptom *symptom = xmalloc(sizeof *symptom);
    *symptom = (Symptom){
        .facts = {.serial = serial,
                  .outcome = OUTCOME_FAIL,
                  .result = json_get_integer(json_array_get(faults, 0), "result", 0),
                  .reported_action = json_get_choice(json, "reported_action", action_names, ACTION_COUNT),
                  .diagnosis = diagnosis_from_json(json_object_get(json, "diagnosis")),
                  .units = unit_set_from_json(json_object_get(json, "units")),
                  .asked = json_get_text_list(json, "asked")},
        .wants_hunt = json_get_flag(json, "wants_hunt"),
        .faults = json_is_array(faults) ? json_deep_copy(faults) : json_array()};
    SymptomFacts *facts = &symptom->facts;
    Problem ignored;
    fields_from_json(shown_fields, json, symptom);
    fields_from_json(stored_fields, json, symptom);
    fields_from_json(end_fields, end, symptom);
    outcome_parse(json_get_text(json, "outcome"), &facts->outcome);
    profile_parse(json_get_text_or_empty(json, "profile"), &facts->profile, &ignored);
    for (size_t i = 0; i < json_array_size(failed); i++)
        fields_from_json(failed_fields, json_array_get(failed, i),
                         APPEND(facts->failed, facts->failed_count));
    facts->state = json_is_object(end)                ? SYMPTOM_ENDED
                   : symptom_is_wrong_answer(symptom) ? SYMPTOM_AWAITING_FIX
                   : json_get_flag(json, "recurring") ? SYMPTOM_RECURRING
                                                      : SYMPTOM_AWAITING_PASSES;
    return symptom;
}

bool symptom_take_unsaved(Symptom *symptom) {
    bool unsaved = symptom->unsaved;
    symptom->unsaved = false;
    return unsaved;
}
