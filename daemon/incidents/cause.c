#include "daemon/incidents/cause.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/model/protocol.h"

/* Wrong values that differ from card to card point to the driver only if so many other cards have them. */
enum { OTHER_CARDS_FOR_UNEQUAL_FAULTS = 2 };

static const char CARDS_FAULT[] =
    "it looks like the card's fault and not the driver's; mend the card, then clear it";

/* What the other cards under the same driver show. */
typedef struct {
    size_t failing, always_failing;
    bool fails_alike;      /* one has the same fault, and this card has no other in what it used to pass */
    bool has_like_card;    /* of the same model */
    bool like_card_passes; /* in its own runs, and has no such symptom */
    bool like_card_busy;   /* one has yet to rerun it, and cannot now */
    const Device *free_like, *free_other;
} Siblings;

const DeviceView *cause_find_device(const CauseEvidence *evidence, const char *id) {
    for (size_t i = 0; i < evidence->device_count; i++)
        if (text_equal(evidence->devices[i].device->id, id))
            return &evidence->devices[i];
    return NULL;
}

static bool is_same_fault(const FailedVariant *a, const FailedVariant *b) {
    bool needs_hash = text_equal(a->signature, SIGNATURE_UNEXPLAINED);
    return text_equal(a->variant, b->variant) && text_equal(a->signature, b->signature) &&
           text_equal(a->output_hash, b->output_hash) && (!needs_hash || *a->output_hash);
}

static bool has_fault(const SymptomFacts *facts, const FailedVariant *fault) {
    for (size_t i = 0; i < facts->failed_count; i++)
        if (is_same_fault(&facts->failed[i], fault))
            return true;
    return false;
}

static bool has_never_passed_again(const SymptomFacts *facts) {
    return !facts->irregular && facts->diagnosis.repeats == facts->diagnosis.reruns;
}

static bool fail_alike(const SymptomFacts *own, const SymptomFacts *other) {
    /* With one seed, the first faults can be compared even if they have no hash on fixed inputs. */
    bool same_values = *own->mismatch_hash && own->seed == other->seed &&
                       text_equal(own->mismatch_hash, other->mismatch_hash);
    bool shares_any = same_values;
    for (const FailedVariant *each = own->failed; each < own->failed + own->failed_count; each++) {
        bool is_shared = has_fault(other, each) || (same_values && text_equal(each->variant, own->variant));
        if (each->has_passed && !is_shared)
            return false;
        shares_any |= is_shared;
    }
    return shares_any && has_never_passed_again(own) && has_never_passed_again(other);
}

static bool has_passed_any(const DeviceView *view, const SymptomFacts *facts) {
    for (size_t i = 0; i < facts->failed_count; i++)
        if (pass_history_has(view->passes, facts->driver, facts->profile, facts->check, facts->file_hash,
                             facts->failed[i].variant))
            return true;
    return false;
}

/* Counts that card's symptoms in the same check. True if one of them is open. */
static bool count_symptoms(Siblings *siblings, const Symptom *symptom, const Device *other,
                           const CauseEvidence *evidence) {
    const SymptomFacts *own = symptom_facts(symptom);
    bool is_failing = false, always = false;
    for (size_t i = 0; i < evidence->symptom_count; i++) {
        const SymptomFacts *theirs = symptom_facts(evidence->symptoms[i]);
        if (theirs->outcome != own->outcome || !text_equal(theirs->check, own->check) ||
            !text_equal(theirs->device, other->id) ||
            (own->outcome != OUTCOME_FAIL && !text_equal(theirs->variant, own->variant)))
            continue;
        /* An ended symptom counts too: a new driver reaches the cards one by one. */
        siblings->fails_alike |= fail_alike(own, theirs);
        always |= symptom_repeats_every_time(evidence->symptoms[i]);
        is_failing |= theirs->state != SYMPTOM_ENDED && text_equal(theirs->driver, own->driver);
    }
    siblings->failing += is_failing;
    siblings->always_failing += always;
    return is_failing;
}

static Siblings look_at_siblings(const Symptom *symptom, const Device *own, const CauseEvidence *evidence) {
    const SymptomFacts *facts = symptom_facts(symptom);
    Siblings siblings = {0};
    for (const DeviceView *view = evidence->devices; view < evidence->devices + evidence->device_count;
         view++) {
        const Device *other = view->device;
        if (other == own || other->type != own->type || !text_equal(other->platform_key, own->platform_key) ||
            device_is_one_card(own, other))
            continue;
        bool is_failing = count_symptoms(&siblings, symptom, other, evidence),
             is_alike = text_equal(other->name, own->name);
        if (!text_equal(device_driver(other).text, facts->driver))
            continue;
        siblings.like_card_passes |= is_alike && !is_failing && has_passed_any(view, facts);
        if (!view->can_be_tested || text_list_has(&view->quarantined, facts->check))
            continue;
        siblings.has_like_card |= is_alike;
        if (is_failing || text_list_has(&facts->asked, other->id))
            continue;
        const Device **free_card = is_alike ? &siblings.free_like : &siblings.free_other;
        if (view->is_free && !*free_card)
            *free_card = other;
        siblings.like_card_busy |= is_alike && !view->is_free;
    }
    return siblings;
}

/* Every like card is asked until one passes. Without a like card, one of another model is. */
static const Device *sibling_to_ask(const Symptom *symptom, const Siblings *siblings) {
    const SymptomFacts *facts = symptom_facts(symptom);
    if (symptom_disables_device(symptom) || diagnosis_like_card_passed(&facts->diagnosis))
        return NULL;
    return siblings->has_like_card                   ? siblings->free_like
           : facts->asked.count || siblings->failing ? NULL
                                                     : siblings->free_other;
}

static bool has_passed_here(const SymptomFacts *facts) {
    for (size_t i = 0; i < facts->failed_count; i++)
        if (facts->failed[i].has_passed)
            return true;
    return false;
}

static bool points_to_compiler(const SymptomFacts *facts) {
    return facts->diagnosis.unoptimised == RERUN_PASSED || text_equal(facts->phase, PHASE_BUILD);
}

/* What one card can show by itself. On a CPU the same hardware has computed the expected values. */
static bool points_to_software(const SymptomFacts *facts, const Device *device) {
    bool all_are = true;
    for (size_t i = 0; i < facts->failed_count; i++)
        all_are &= signature_is_of_software(facts->failed[i].signature);
    return all_are || points_to_compiler(facts) || facts->profile == PROFILE_FUZZ ||
           device->type == DEVICE_CPU;
}

typedef struct {
    CauseKind kind;
    bool is_sure;
    const char *words;
} Conclusion;

static Conclusion blame_software(const SymptomFacts *facts, bool is_sure) {
    return points_to_compiler(facts) && !facts->diagnosis.varies
               ? (Conclusion){CAUSE_COMPILER, is_sure, "the driver's compiler"}
               : (Conclusion){CAUSE_DRIVER, is_sure, "the driver"};
}

static Conclusion conclude(const Symptom *symptom, const Device *device, const Siblings *siblings,
                           const Cause *cause, bool card_is_doubted) {
    static const Conclusion unknown = {CAUSE_UNKNOWN, false, "the card or the driver"};
    const SymptomFacts *facts = symptom_facts(symptom);
    bool always = symptom_repeats_every_time(symptom);
    /* One crash may be the host's doing, such as a lack of memory. */
    bool may_blame_card = !siblings->failing &&
                          (symptom_is_wrong_answer(symptom) || always || facts->state == SYMPTOM_RECURRING);
    if (text_equal(facts->signature, SIGNATURE_MACHINE_DOWN))
        return (Conclusion){CAUSE_UNKNOWN, false, "the card, its power supply or the driver"};
    if (diagnosis_like_card_passed(&facts->diagnosis))
        return may_blame_card ? (Conclusion){CAUSE_CARD, true, "the card"} : unknown;
    if (cause->is_shared)
        return blame_software(facts, true);
    bool is_steady = always && (!facts->diagnosis.varies || siblings->always_failing);
    bool looks_like_software =
        is_steady && points_to_software(facts, device) && !symptom_disables_device(symptom);
    if (cause->is_suspect)
        return may_blame_card && !looks_like_software ? (Conclusion){CAUSE_CARD, false, "probably the card"}
                                                      : unknown;
    return looks_like_software && cause->is_settled && !card_is_doubted
               ? blame_software(facts, !cause->awaits_card)
               : unknown;
}

static void explain(Cause *cause, const Symptom *symptom, const Siblings *siblings, const char *conclusion) {
    static const char *const unoptimised[] = {"", ", clean with the optimiser off",
                                              ", also with the optimiser off"};
    const SymptomFacts *facts = symptom_facts(symptom);
    const Diagnosis *diagnosis = &facts->diagnosis;
    Text words = {0};
    /* One clean run with the optimiser off says nothing of a fault that comes and goes. */
    if (symptom_is_wrong_answer(symptom))
        text_printf(&words, "%" PRId64 " of %" PRId64 " reruns%s%s", diagnosis->repeats, diagnosis->reruns,
                    diagnosis->varies ? ", with differing values" : "",
                    diagnosis_always_repeats(diagnosis) ? unoptimised[diagnosis->unoptimised] : "");
    else
        text_printf(&words, "seen %" PRId64 " time%s", facts->count, facts->count == 1 ? "" : "s");
    if (siblings->failing || cause->is_shared)
        text_add(&words,
                 cause->is_shared ? ", sibling wrong too" : ", sibling wrong too, but not alike every time");
    if (diagnosis->sibling == RERUN_PASSED)
        text_add(&words, diagnosis->sibling_is_alike ? ", sibling clean" : ", sibling clean (another model)");
    if (!cause->is_sure && has_passed_here(facts))
        text_add(&words, ", has passed under this driver");
    if (cause->awaits_card)
        text_add(&words, ", waiting for a busy sibling");
    else if (!siblings->failing && !cause->is_shared && diagnosis->sibling != RERUN_PASSED)
        text_add(&words, ", no sibling to compare");
    text_printf(&words, ": %s", conclusion);
    text_copy_line(cause->reason, sizeof cause->reason, words.bytes);
    free(words.bytes);
}

static const char *find_accept_obstacle(const Symptom *symptom, const Device *device,
                                        const Siblings *siblings, const Cause *cause) {
    const SymptomFacts *facts = symptom_facts(symptom);
    if (text_equal(facts->signature, SIGNATURE_MACHINE_DOWN))
        return "it took the machine down, and its quarantine is what keeps it from running; clear it";
    if (symptom_disables_device(symptom))
        return "the device could not be opened, so an entry would pass it untested; mend it, or add !ID to "
               "the devices setting";
    if (cause->kind == CAUSE_CARD)
        return CARDS_FAULT;
    if (siblings->like_card_passes || diagnosis_like_card_passed(&facts->diagnosis))
        return "a like card passes that check under the same driver, so an entry could hide a bad card";
    if (!cause->is_settled)
        return "its reruns are not over; try again after the next run";
    if (cause->awaits_card)
        return "a like card has yet to run it, and is busy; try again when that is free";
    if (!cause_is_software(cause))
        return "nothing shows that it is the driver's fault and not the card's; run its reproducer on "
               "another card, and if that fails too, write the entry by hand";
    if (!text_equal(facts->driver, device_driver(device).text))
        return "it has not shown under the present driver";
    for (size_t i = 0; i < facts->failed_count; i++)
        if (text_equal(facts->failed[i].signature, SIGNATURE_UNEXPLAINED) && !*facts->failed[i].output_hash)
            return "its wrong values follow no model and have no fixed hash, so an entry would hide a bad "
                   "card; clear it";
    return NULL;
}

/* A driver gives every unit the same code, so a fault that follows a unit needs no other card. */
static Cause blame_card(const SymptomFacts *facts) {
    Cause cause = {CAUSE_CARD, .is_settled = true, .is_sure = true, .accept_obstacle = CARDS_FAULT};
    Text words = {0};
    if (facts->units.count) {
        unit_set_describe(&facts->units, &words);
        text_add(&words, " differed from the other units");
    }
    snprintf(cause.reason, sizeof cause.reason, "%.200s: the card",
             words.bytes ? words.bytes : "it has reported this itself");
    free(words.bytes);
    return cause;
}

Cause cause_judge(const Symptom *symptom, const CauseEvidence *evidence, bool card_is_doubted) {
    const SymptomFacts *facts = symptom_facts(symptom);
    /* Such a report often ends with the next test, so unless it calls for more, its message waits for that.
     */
    if (facts->is_doubt)
        return (Cause){CAUSE_UNKNOWN, .is_settled = facts->reported_action != ACTION_WAIT,
                       .reason = "the card has reported this, which is no proof of a fault",
                       .accept_obstacle =
                           "the card has reported it, and it ends once it is over and the card has passed"};
    if (facts->reported_action || facts->units.count)
        return blame_card(facts);
    const Device *device = cause_find_device(evidence, facts->device)->device;
    Siblings siblings = look_at_siblings(symptom, device, evidence);
    bool is_rerunning = diagnosis_next_rerun(&facts->diagnosis) != RERUN_NONE,
         is_decided = diagnosis_like_card_passed(&facts->diagnosis);
    Cause cause = {.sibling = is_rerunning ? NULL : sibling_to_ask(symptom, &siblings),
                   .is_suspect = has_passed_here(facts) || !has_never_passed_again(facts),
                   .is_shared =
                       !is_decided && !text_equal(facts->signature, SIGNATURE_MACHINE_DOWN) &&
                       (siblings.fails_alike || (symptom_repeats_every_time(symptom) &&
                                                 siblings.always_failing >= OTHER_CARDS_FOR_UNEQUAL_FAULTS))};
    cause.awaits_card =
        siblings.like_card_busy && !is_decided && !cause.is_shared && !symptom_disables_device(symptom);
    /* A first crash says little until the check has run again, here or on another card. */
    bool is_first_crash = !symptom_is_wrong_answer(symptom) && facts->count == 1 && !cause.is_suspect &&
                          !is_decided && !cause.is_shared && !symptom_disables_device(symptom);
    cause.is_settled = (!is_rerunning && !cause.sibling && !is_first_crash) ||
                       evidence->now - facts->opened > CAUSE_PATIENCE_SECONDS;
    Conclusion conclusion = conclude(symptom, device, &siblings, &cause, card_is_doubted);
    cause.kind = conclusion.kind;
    cause.is_sure = conclusion.is_sure;
    explain(&cause, symptom, &siblings, conclusion.words);
    cause.accept_obstacle = find_accept_obstacle(symptom, device, &siblings, &cause);
    return cause;
}

bool cause_is_software(const Cause *cause) {
    return cause->kind == CAUSE_DRIVER || cause->kind == CAUSE_COMPILER;
}

json_t *cause_to_json(const Cause *cause) {
    static const char *const names[] = {"unknown", "card", "driver", "compiler"};
    return json_pack("{ss ss sb}", "kind", names[cause->kind], "reason", cause->reason, "sure",
                     cause->is_sure);
}
