#include "daemon/incidents/incident.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/util/clock.h"

struct Incident {
    IncidentSummary summary;
    JudgedSymptom *symptoms;
    size_t count;
    bool unsaved;
};

Incident *incident_new(int64_t id) {
    Incident *incident = xmalloc(sizeof *incident);
    *incident = (Incident){.summary.id = id};
    return incident;
}

void incident_free(Incident *incident) {
    for (size_t i = 0; i < incident->count; i++)
        symptom_free(incident->symptoms[i].symptom);
    free(incident->symptoms);
    free(incident);
}

void incident_add(Incident *incident, JudgedSymptom judged) {
    *APPEND(incident->symptoms, incident->count) = judged;
    incident->unsaved = true;
}

JudgedSymptom incident_remove(Incident *incident, size_t index) {
    JudgedSymptom judged = incident->symptoms[index];
    memmove(incident->symptoms + index, incident->symptoms + index + 1,
            (--incident->count - index) * sizeof judged);
    incident->unsaved = true;
    return judged;
}

const IncidentSummary *incident_summary(const Incident *incident) {
    return &incident->summary;
}

JudgedSymptom *incident_symptoms(const Incident *incident, size_t *count) {
    *count = incident->count;
    return incident->symptoms;
}

static bool is_open_on(const Symptom *symptom, const char *device) {
    return symptom_is_open(symptom) && (!device || text_equal(symptom_facts(symptom)->device, device));
}

/* The lowest is the most serious. */
static unsigned rank_of(const Symptom *symptom) {
    return symptom_facts(symptom)->is_doubt ? OUTCOME_COUNT : symptom_facts(symptom)->outcome;
}

const Symptom *incident_worst_symptom(const Incident *incident, const char *device) {
    const Symptom *worst = NULL;
    for (const JudgedSymptom *each = incident->symptoms; each < incident->symptoms + incident->count; each++)
        if (is_open_on(each->symptom, device) && (!worst || rank_of(each->symptom) < rank_of(worst)))
            worst = each->symptom;
    return worst;
}

size_t incident_open_symptom_count(const Incident *incident, const char *device) {
    size_t count = 0;
    for (size_t i = 0; i < incident->count; i++)
        count += is_open_on(incident->symptoms[i].symptom, device);
    return count;
}

static Severity severity_of(const JudgedSymptom *judged, Severity driver_severity) {
    const Cause *cause = &judged->cause;
    if (symptom_facts(judged->symptom)->is_doubt)
        return SEVERITY_WARNING;
    if (symptom_disables_device(judged->symptom))
        return SEVERITY_CRITICAL;
    if (cause_is_software(cause))
        return driver_severity;
    /* A driver's bug must not drain the node during the seconds in which its cause is found. */
    return cause->is_settled || cause->is_suspect ? SEVERITY_CRITICAL : SEVERITY_WARNING;
}

static NextStep wait_for(const char *what, const Device *device) {
    NextStep step = next_step(ACTION_WAIT, device, 0);
    next_step_advise(&step, "Wait for %s.", what);
    return step;
}

static NextStep next_step_for(const JudgedSymptom *judged, const Device *device, int64_t incident) {
    const SymptomFacts *facts = symptom_facts(judged->symptom);
    const Cause *cause = &judged->cause;
    if (facts->reported_action == ACTION_WAIT)
        return wait_for("the card to be tested, and to stop reporting this", device);
    if (facts->reported_action)
        return next_step(facts->reported_action, device, incident);
    if (text_equal(facts->signature, SIGNATURE_MACHINE_DOWN))
        return next_step(ACTION_RESEAT, device, incident);
    if (symptom_disables_device(judged->symptom))
        return next_step(cause->is_shared ? ACTION_REBOOT : ACTION_RESET, device, incident);
    if (!cause->is_settled)
        return wait_for("the runs that will find the cause", device);
    if (cause_is_software(cause))
        return next_step(ACTION_REPORT_DRIVER_BUG, device, incident);
    if (cause->awaits_card)
        return wait_for("a like card to be free: its result will tell the card from the driver", device);
    if (symptom_is_wrong_answer(judged->symptom) && cause->kind == CAUSE_CARD)
        return next_step(ACTION_REPLACE, device, incident);
    if (facts->state == SYMPTOM_AWAITING_PASSES && !symptom_repeats_every_time(judged->symptom))
        return wait_for("the next runs: three passes in a row close it", device);
    NextStep step = next_step(ACTION_RESET, device, incident);
    next_step_advise(
        &step, "%s If the fault comes back, %s.", next_step(ACTION_RESET, device, incident).advice,
        cause->kind == CAUSE_CARD ? "replace the card"
                                  : "run its reproducer on another card: if that passes, replace this one");
    return step;
}

/* The cause that says most speaks for the incident. */
static int weight_of(const Cause *cause) {
    return cause->is_settled ? 1 + 2 * (cause->kind == CAUSE_CARD) + cause->is_sure : 0;
}

bool incident_summarise(Incident *incident, const CauseEvidence *evidence, Severity driver_severity) {
    IncidentSummary summary = {.id = incident->summary.id}, *old = &incident->summary;
    for (const JudgedSymptom *each = incident->symptoms; each < incident->symptoms + incident->count;
         each++) {
        if (!symptom_is_open(each->symptom))
            continue;
        NextStep next = next_step_for(
            each, cause_find_device(evidence, symptom_facts(each->symptom)->device)->device, summary.id);
        summary.is_of_driver = cause_is_software(&each->cause);
        summary.severity = MAX(summary.severity, severity_of(each, driver_severity));
        if (next.action > summary.next.action)
            summary.next = next;
        if (weight_of(&each->cause) > weight_of(&summary.cause))
            summary.cause = each->cause;
        summary.accept_obstacle =
            summary.accept_obstacle ? summary.accept_obstacle : each->cause.accept_obstacle;
    }
    if (summary.cause.kind == CAUSE_CARD)
        summary.accept_obstacle = summary.cause.accept_obstacle;
    bool has_new_cause =
        summary.cause.is_settled && (!old->cause.is_settled || summary.cause.kind != old->cause.kind ||
                                     summary.cause.is_sure != old->cause.is_sure);
    incident->unsaved |= !text_equal(summary.cause.reason, old->cause.reason) ||
                         summary.severity != old->severity || summary.next.action != old->next.action ||
                         summary.accept_obstacle != old->accept_obstacle;
    *old = summary;
    return has_new_cause;
}

static void add_once(json_t *array, const char *text) {
    for (size_t i = 0; i < json_array_size(array); i++)
        if (text_equal(json_string_value(json_array_get(array, i)), text))
            return;
    json_array_append_new(array, json_text(text));
}

/* The same fault on several devices is one entry. */
static void list_symptom(json_t *list, const SymptomFacts *facts) {
    json_t *entry = NULL;
    for (size_t i = 0; i < json_array_size(list) && !entry; i++) {
        json_t *other = json_array_get(list, i);
        if (text_equal(json_get_text(other, "check"), facts->check) &&
            text_equal(json_get_text(other, "outcome"), outcome_name(facts->outcome)) &&
            text_equal(json_get_text_or_empty(other, "variant"), facts->variant))
            entry = other;
    }
    if (!entry) {
        entry =
            json_pack("{so so so si ss so s[] so? so?}", "units", unit_set_to_json(&facts->units), "check",
                      json_text(facts->check), "variant", json_text_or_null(facts->variant), "count", 0,
                      "outcome", outcome_name(facts->outcome), "message", json_text(facts->message),
                      "devices", "run", facts->run ? json_integer(facts->run) : NULL, "result",
                      facts->result ? json_integer(facts->result) : NULL);
        json_array_append_new(list, entry);
    }
    json_object_set_new(entry, "count", json_integer(json_get_integer(entry, "count", 0) + facts->count));
    add_once(json_object_get(entry, "devices"), facts->device);
}

/* An open incident shows its open symptoms, and a closed one shows all. */
static bool is_shown(const Symptom *symptom, bool incident_is_open) {
    return !incident_is_open || symptom_is_open(symptom);
}

json_t *incident_to_json(const Incident *incident) {
    const IncidentSummary *summary = &incident->summary;
    bool is_open = incident_worst_symptom(incident, NULL);
    json_t *json = json_pack("{sI}", "id", (json_int_t)summary->id), *symptoms = json_array(),
           *devices = json_array();
    UnitSet units = {0};
    const SymptomFacts *last_ended = NULL;
    int64_t opened = INT64_MAX, last_fault = 0, count = 0;
    for (const JudgedSymptom *each = incident->symptoms; each < incident->symptoms + incident->count;
         each++) {
        const SymptomFacts *facts = symptom_facts(each->symptom);
        opened = MIN(opened, facts->opened);
        if (!is_shown(each->symptom, is_open))
            continue;
        if (!json_array_size(symptoms))
            json_object_update_new(json, symptom_to_json(each->symptom));
        list_symptom(symptoms, facts);
        unit_set_add_all(&units, &facts->units);
        add_once(devices, facts->device);
        last_fault = MAX(last_fault, facts->last_fault);
        count += facts->count;
        last_ended = !last_ended || facts->ended_at >= last_ended->ended_at ? facts : last_ended;
    }
    json_object_set_new(json, "units", unit_set_to_json(&units));
    json_object_update_new(json, next_step_to_json(is_open ? &summary->next : &(NextStep){0}));
    json_object_update_new(
        json,
        json_pack("{sb ss ss sI ss so? so so sb ss? so?}", "open", is_open, "opened",
                  clock_format(opened).text, "last_fault", clock_format(last_fault).text, "count",
                  (json_int_t)count, "severity", severity_name(is_open ? summary->severity : SEVERITY_OK),
                  "cause", summary->cause.is_settled ? cause_to_json(&summary->cause) : NULL, "symptoms",
                  symptoms, "devices", devices, "acceptable", is_open && !summary->accept_obstacle,
                  "accept_obstacle", is_open ? summary->accept_obstacle : NULL, "closed",
                  is_open || !last_ended
                      ? NULL
                      : json_pack("{ss ss so}", "at", clock_format(last_ended->ended_at).text, "how",
                                  last_ended->ended_how, "note", json_text(last_ended->ended_note))));
    return json;
}

static int compare_times(const void *left, const void *right) {
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    int order = strcmp(json_get_text_or_empty(a, "at"), json_get_text_or_empty(b, "at"));
    int64_t first = json_get_integer(a, "result", 0), second = json_get_integer(b, "result", 0);
    return order ? order : (first > second) - (first < second);
}

/* The first and the last few of all its symptoms' faults. */
static json_t *merge_faults(const Incident *incident) {
    json_t **all = NULL, *merged = json_array();
    size_t count = 0;
    for (size_t i = 0; i < incident->count; i++) {
        const SymptomFacts *facts = symptom_facts(incident->symptoms[i].symptom);
        const json_t *faults = symptom_faults(incident->symptoms[i].symptom);
        for (size_t at = 0; at < json_array_size(faults); at++) {
            json_t *fault = *APPEND(all, count) = json_deep_copy(json_array_get(faults, at));
            json_object_update_new(fault, json_pack("{so so}", "device", json_text(facts->device), "check",
                                                    json_text(facts->check)));
        }
    }
    if (incident->count > 1 && count)
        qsort(all, count, sizeof(json_t *), compare_times);
    for (size_t i = 0; i < count; i++) {
        if (i < FAULTS_KEPT_AT_EACH_END || count - i <= FAULTS_KEPT_AT_EACH_END)
            json_array_append(merged, all[i]);
        json_decref(all[i]);
    }
    free(all);
    return merged;
}

json_t *incident_to_stored(const Incident *incident) {
    json_t *json = incident_to_json(incident), *state = json_array();
    bool is_open = json_get_flag(json, "open");
    for (size_t i = 0; i < incident->count; i++) {
        json_t *stored = symptom_to_stored(incident->symptoms[i].symptom);
        if (!json_object_get(json, "cases") && is_shown(incident->symptoms[i].symptom, is_open))
            json_object_set(json, "cases", json_object_get(stored, "cases"));
        json_array_append_new(state, stored);
    }
    json_object_update_new(json, json_pack("{so so}", "faults", merge_faults(incident), "state", state));
    return json;
}

bool incident_take_unsaved(Incident *incident) {
    bool unsaved = incident->unsaved;
    for (size_t i = 0; i < incident->count; i++)
        unsaved |= symptom_take_unsaved(incident->symptoms[i].symptom);
    incident->unsaved = false;
    return unsaved;
}

void incident_mark_unsaved(Incident *incident) {
    incident->unsaved = true;
}
