#include "daemon/incidents/incident_list.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/clock.h"

/* Once passes have ended a device's symptoms twice within this time, they end no more. */
enum { RECURRENCE_SECONDS = 7 * 24 * 3600 };

struct IncidentList {
    Incident **open; /* oldest first. New symptoms wait in one whose id is 0 until they are judged */
    size_t count;
    int64_t last_id;
    uint64_t last_serial;
    json_t *closed; /* an array of those that have yet to be stored */
    Rerun *reruns;
    size_t rerun_count;
    LogLines *log;
};

/* Walks over all symptoms, ended ones too. Start from a zeroed one. */
typedef struct {
    size_t incident, next;
} Cursor;

static JudgedSymptom *next_symptom(const IncidentList *list, Cursor *cursor) {
    for (; cursor->incident < list->count; cursor->incident++, cursor->next = 0) {
        size_t count;
        JudgedSymptom *symptoms = incident_symptoms(list->open[cursor->incident], &count);
        if (cursor->next < count)
            return &symptoms[cursor->next++];
    }
    return NULL;
}

/* Only the open symptoms of that device, or with NULL of any. */
static JudgedSymptom *next_open(const IncidentList *list, Cursor *cursor, const char *device) {
    JudgedSymptom *judged;
    while ((judged = next_symptom(list, cursor)) &&
           (!symptom_is_open(judged->symptom) ||
            (device && !text_equal(symptom_facts(judged->symptom)->device, device))))
        continue;
    return judged;
}

#define FOR_EACH_OPEN_SYMPTOM(judged, cursor, list, device)                                                  \
    for (JudgedSymptom * (judged); ((judged) = next_open(list, &(cursor), device));)

static int64_t id_of(const Incident *incident) {
    return incident_summary(incident)->id;
}

static Incident *add_incident(IncidentList *list, int64_t id) {
    return *APPEND(list->open, list->count) = incident_new(id);
}

IncidentList *incident_list_open(const json_t *stored, int64_t last_id, LogLines *log) {
    IncidentList *list = xmalloc(sizeof *list);
    *list = (IncidentList){.last_id = last_id, .closed = json_array(), .log = log};
    for (size_t i = 0; i < json_array_size(stored); i++) {
        json_t *json = json_array_get(stored, i), *state = json_object_get(json, "state");
        if (!json_get_flag(json, "open")) {
            json_array_append(list->closed, json);
            continue;
        }
        Incident *incident = add_incident(list, json_get_integer(json, "id", 0));
        for (size_t at = 0; at < json_array_size(state); at++)
            incident_add(incident, (JudgedSymptom){.symptom = symptom_from_stored(
                                                       ++list->last_serial, json_array_get(state, at))});
    }
    return list;
}

void incident_list_close(IncidentList *list) {
    if (!list)
        return;
    for (size_t i = 0; i < list->count; i++)
        incident_free(list->open[i]);
    free(list->open);
    free(list->reruns);
    json_decref(list->closed);
    free(list);
}

const Incident *incident_list_at(const IncidentList *list, const char *device, size_t index) {
    for (size_t i = 0; i < list->count; i++)
        if (incident_worst_symptom(list->open[i], device) && !index--)
            return list->open[i];
    return NULL;
}

size_t incident_list_count(const IncidentList *list, const char *device) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        count += incident_worst_symptom(list->open[i], device) != NULL;
    return count;
}

static Incident *find(const IncidentList *list, int64_t id) {
    for (size_t i = 0; i < list->count; i++)
        if (id_of(list->open[i]) == id)
            return list->open[i];
    return NULL;
}

const Incident *incident_list_find(const IncidentList *list, int64_t id) {
    return find(list, id);
}

const Incident *incident_list_worst(const IncidentList *list, const char *device) {
    const Incident *worst = NULL, *each;
    /* A device has at most two: its own, which comes first unless it is less severe, and its driver's. */
    for (size_t i = 0; (each = incident_list_at(list, device, i)); i++) {
        const IncidentSummary *summary = incident_summary(each);
        if (!worst || summary->severity > incident_summary(worst)->severity ||
            (summary->severity == incident_summary(worst)->severity && !summary->is_of_driver))
            worst = each;
    }
    return worst;
}

const Rerun *incident_list_reruns(const IncidentList *list, size_t *count) {
    *count = list->rerun_count;
    return list->reruns;
}

int64_t incident_list_last_id(const IncidentList *list) {
    return list->last_id;
}

static void take_fault(IncidentList *list, const Observation *fault, const PassHistory *passes,
                       const ClosedByPasses *history) {
    Cursor cursor = {0};
    FOR_EACH_OPEN_SYMPTOM(judged, cursor, list, fault->device->id) {
        if (symptom_covers(judged->symptom, fault)) {
            symptom_take_fault(judged->symptom, fault, passes);
            return;
        }
    }
    bool keeps_coming_back =
        history->closed_before_at && fault->at - history->closed_before_at < RECURRENCE_SECONDS;
    Incident *waiting = find(list, 0);
    incident_add(
        waiting ? waiting : add_incident(list, 0),
        (JudgedSymptom){.symptom = symptom_open(++list->last_serial, fault, keeps_coming_back, passes)});
}

static void take_good_news(IncidentList *list, const Observation *pass, ClosedByPasses *history) {
    Cursor cursor = {0};
    FOR_EACH_OPEN_SYMPTOM(judged, cursor, list, pass->device->id) {
        int64_t run = symptom_facts(judged->symptom)->run;
        bool has_ended = pass->kind == OBSERVED_PASS
                             ? symptom_take_pass(judged->symptom, pass, judged->cause.is_shared)
                             : symptom_take_card_news(judged->symptom, pass);
        /* One bad run may open many symptoms, and one pass may end many. Either counts once. */
        if (has_ended && !symptom_facts(judged->symptom)->is_doubt && (history->closed_run != run || !run) &&
            (pass->kind == OBSERVED_PASS || history->closed_at != pass->at))
            *history = (ClosedByPasses){pass->at, history->closed_at, run};
    }
}

static bool proves_card_bad(const JudgedSymptom *judged) {
    return judged->cause.kind == CAUSE_CARD && judged->cause.is_sure &&
           symptom_is_wrong_answer(judged->symptom) && !symptom_facts(judged->symptom)->reported_action;
}

/* A changed file ends its symptoms on every device. Otherwise a card that passes the new file would seem to
 * prove the others bad. */
static void take_file(IncidentList *list, const Observation *seen) {
    Cursor cursor = {0};
    FOR_EACH_OPEN_SYMPTOM(judged, cursor, list, NULL) {
        symptom_take_file(judged->symptom, seen, proves_card_bad(judged));
    }
}

void incident_list_take(IncidentList *list, const Observations *seen, PassHistory *passes,
                        ClosedByPasses *history) {
    for (const Observation *each = seen->items; each < seen->items + seen->count; each++) {
        take_file(list, each);
        pass_history_take(passes, each);
        if (each->kind == OBSERVED_FAULT || each->kind == OBSERVED_CARD_REPORT)
            take_fault(list, each, passes, history);
        else
            take_good_news(list, each, history);
    }
}

void incident_list_expect_retries(IncidentList *list, const char *device) {
    Cursor cursor = {0};
    FOR_EACH_OPEN_SYMPTOM(judged, cursor, list, device) {
        symptom_expect_retry(judged->symptom);
    }
}

static Symptom *find_symptom(const IncidentList *list, uint64_t serial) {
    Cursor cursor = {0};
    FOR_EACH_OPEN_SYMPTOM(judged, cursor, list, NULL) {
        if (symptom_facts(judged->symptom)->serial == serial)
            return judged->symptom;
    }
    return NULL;
}

void incident_list_begin_rerun(IncidentList *list, const Rerun *rerun) {
    symptom_begin_rerun(find_symptom(list, rerun->symptom), rerun->kind);
}

void incident_list_take_rerun(IncidentList *list, const Rerun *rerun, const Run *run) {
    Symptom *symptom = find_symptom(list, rerun->symptom);
    if (symptom)
        symptom_take_rerun(symptom, rerun, run);
    Cursor cursor = {0};
    FOR_EACH_OPEN_SYMPTOM(judged, cursor, list, run->device.id) {
        if (rerun->kind == RERUN_HUNT)
            symptom_take_hunt(judged->symptom);
    }
}

void incident_list_end(IncidentList *list, int64_t id, const char *device, const char *how, const char *note,
                       int64_t now) {
    Cursor cursor = {0};
    FOR_EACH_OPEN_SYMPTOM(judged, cursor, list, device) {
        if (!id || id_of(list->open[cursor.incident]) == id)
            symptom_end(judged->symptom, how, note, now);
    }
}

void incident_list_end_report(IncidentList *list, const char *device, const Sign *sign, const char *note,
                              int64_t now) {
    Cursor cursor = {0};
    FOR_EACH_OPEN_SYMPTOM(judged, cursor, list, device) {
        const SymptomFacts *facts = symptom_facts(judged->symptom);
        if (text_equal(facts->check, sign->check) && text_equal(facts->variant, sign->variant))
            symptom_end(judged->symptom, "cleared", note, now);
    }
}

void incident_list_add_failures(const IncidentList *list, const char *device, TextList *checks,
                                UnitSet *units) {
    Cursor cursor = {0};
    FOR_EACH_OPEN_SYMPTOM(judged, cursor, list, device) {
        text_list_add(checks, symptom_facts(judged->symptom)->check);
        unit_set_add_all(units, &symptom_facts(judged->symptom)->units);
    }
}

void incident_list_end_qualified(IncidentList *list, const Device *device, const PassHistory *passes,
                                 bool ends_reports, const char *note, int64_t now) {
    Cursor cursor = {0};
    FOR_EACH_OPEN_SYMPTOM(judged, cursor, list, device->id) {
        if (symptom_facts(judged->symptom)->reported_action
                ? ends_reports && !symptom_is_still_reported(judged->symptom)
                : symptom_has_passed_in(judged->symptom, passes, device))
            symptom_end(judged->symptom, "qualified", note, now);
    }
}

void incident_list_end_known(IncidentList *list, const KnownDefects *defects, const Device *device,
                             int64_t now) {
    Cursor cursor = {0};
    FOR_EACH_OPEN_SYMPTOM(judged, cursor, list, device->id) {
        symptom_end_if_known(judged->symptom, defects, device, now);
    }
}

static bool has_symptom(const IncidentList *list, const char *device,
                        bool (*test)(const JudgedSymptom *judged)) {
    Cursor cursor = {0};
    FOR_EACH_OPEN_SYMPTOM(judged, cursor, list, device) {
        if (test(judged))
            return true;
    }
    return false;
}

static bool is_no_wrong_answer(const JudgedSymptom *judged) {
    return !symptom_is_wrong_answer(judged->symptom);
}

bool incident_list_has_crash(const IncidentList *list, const char *device) {
    return has_symptom(list, device, is_no_wrong_answer);
}

static bool awaits_reset(const JudgedSymptom *judged) {
    return symptom_awaits_reset(judged->symptom, ACTION_REBOOT);
}

bool incident_list_awaits_reset(const IncidentList *list, const char *device) {
    return has_symptom(list, device, awaits_reset);
}

static bool casts_doubt_on_card(const JudgedSymptom *judged) {
    return judged->cause.kind == CAUSE_CARD ||
           (symptom_is_wrong_answer(judged->symptom) && judged->cause.is_settled &&
            judged->cause.kind == CAUSE_UNKNOWN);
}

static void find_causes(IncidentList *list, const CauseEvidence *evidence, const Device *device) {
    Cursor first = {0}, second = {0};
    FOR_EACH_OPEN_SYMPTOM(judged, first, list, device->id) {
        /* Its reruns would be made under another driver, and say nothing of this fault. */
        if (!text_equal(symptom_facts(judged->symptom)->driver, device_driver(device).text))
            symptom_skip_diagnosis(judged->symptom);
        judged->cause = cause_judge(judged->symptom, evidence, false);
    }
    if (!has_symptom(list, device->id, casts_doubt_on_card))
        return;
    FOR_EACH_OPEN_SYMPTOM(judged, second, list, device->id) {
        if (cause_is_software(&judged->cause) && !judged->cause.is_shared)
            judged->cause = cause_judge(judged->symptom, evidence, true);
    }
}

/* Symptoms are in one incident if they have the same owner: their driver's platform, or else their device. */
static const char *owner_of(const JudgedSymptom *judged, const CauseEvidence *evidence) {
    const Device *device = cause_find_device(evidence, symptom_facts(judged->symptom)->device)->device;
    return cause_is_software(&judged->cause) ? device->platform_key : device->id;
}

/* An incident keeps its owner while any of its symptoms does. Else it follows its first open symptom. */
static bool has_owner(const Incident *incident, const char *owner, const CauseEvidence *evidence) {
    size_t count;
    const JudgedSymptom *symptoms = incident_symptoms(incident, &count), *first = NULL;
    bool was_of_driver = incident_summary(incident)->is_of_driver;
    for (const JudgedSymptom *each = symptoms; each < symptoms + count; each++)
        if (symptom_is_open(each->symptom) && (!first || (cause_is_software(&first->cause) != was_of_driver &&
                                                          cause_is_software(&each->cause) == was_of_driver)))
            first = each;
    return first && id_of(incident) && text_equal(owner_of(first, evidence), owner);
}

static LogFields fields_of(const Incident *incident, const SymptomFacts *facts) {
    return (LogFields){.device = facts->device, .check = facts->check, .incident = id_of(incident)};
}

/* The oldest incident of that owner, or else a new one. */
static Incident *incident_for(IncidentList *list, const JudgedSymptom *judged,
                              const CauseEvidence *evidence) {
    for (size_t i = 0; i < list->count; i++)
        if (has_owner(list->open[i], owner_of(judged, evidence), evidence))
            return list->open[i];
    const SymptomFacts *facts = symptom_facts(judged->symptom);
    Incident *incident = add_incident(list, ++list->last_id);
    log_lines_add(list->log, fields_of(incident, facts), "incident %" PRId64 " opened on %s: %s in %s: %s",
                  id_of(incident), device_label(cause_find_device(evidence, facts->device)->device).text,
                  outcome_name(facts->outcome), facts->check, facts->message);
    return incident;
}

/* Takes `json`, the incident as it is to be stored. */
static void close_incident(IncidentList *list, size_t index, json_t *json) {
    const json_t *closed = json_object_get(json, "closed");
    int64_t id = id_of(list->open[index]);
    if (id) {
        json_array_append(list->closed, json);
        log_lines_add(
            list->log,
            (LogFields){json_get_text(json, "device"), json_get_text(json, "check"), .incident = id},
            "incident %" PRId64 " on %s is closed (%s): %s", id, json_get_text_or_empty(json, "device"),
            json_get_text_or_empty(closed, "how"), json_get_text_or_empty(closed, "note"));
    }
    json_decref(json);
    incident_free(list->open[index]);
    memmove(list->open + index, list->open + index + 1, (--list->count - index) * sizeof(Incident *));
}

/* What stays of an incident whose symptoms have all moved: how it looked before, and where they went. */
static json_t *as_merged(json_t *before, int64_t into, int64_t now) {
    json_object_update_new(before, next_step_to_json(&(NextStep){0}));
    json_object_update_new(before,
                           json_pack("{sb ss sb sn s[] s{ss ss so sI}}", "open", false, "severity",
                                     severity_name(SEVERITY_OK), "acceptable", false, "accept_obstacle",
                                     "state", "closed", "at", clock_format(now).text, "how", "merged", "note",
                                     json_sprintf("it has the same cause as incident %" PRId64, into), "into",
                                     (json_int_t)into));
    return before;
}

/* Moves each open symptom to its owner's incident. False if that closes this one. */
static bool regroup(IncidentList *list, size_t index, const CauseEvidence *evidence) {
    Incident *incident = list->open[index], *target = NULL;
    json_t *before = NULL;
    size_t count, at = 0;
    for (incident_symptoms(incident, &count); at < count; incident_symptoms(incident, &count)) {
        const JudgedSymptom *judged = &incident_symptoms(incident, &count)[at];
        Incident *wanted = symptom_is_open(judged->symptom) ? incident_for(list, judged, evidence) : incident;
        if (wanted == incident) {
            at++;
            continue;
        }
        before = before ? before : incident_to_stored(incident);
        target = wanted;
        incident_add(target, incident_remove(incident, at));
    }
    bool stays_open = incident_worst_symptom(incident, NULL);
    if (!stays_open && target && !count)
        close_incident(list, index, as_merged(json_incref(before), id_of(target), evidence->now));
    else if (!stays_open)
        close_incident(list, index, incident_to_stored(incident));
    json_decref(before);
    return stays_open;
}

static void want_rerun(IncidentList *list, const Incident *incident, const Symptom *symptom, RerunKind kind,
                       const Device *own, const Device *runner) {
    Rerun *rerun = APPEND(list->reruns, list->rerun_count);
    *rerun = symptom_rerun(symptom, kind);
    rerun->incident = id_of(incident);
    rerun->is_like_card = text_equal(own->name, runner->name);
    memcpy(rerun->device, runner->id, sizeof rerun->device);
}

static void plan_reruns(IncidentList *list, const Device *device) {
    /* A dying card has symptoms by the dozen, and one proof is enough. */
    bool is_proved_bad = has_symptom(list, device->id, proves_card_bad);
    Cursor cursor = {0};
    FOR_EACH_OPEN_SYMPTOM(judged, cursor, list, device->id) {
        const Incident *incident = list->open[cursor.incident];
        bool needs_cause = !is_proved_bad || judged->cause.is_shared;
        RerunKind own = symptom_wanted_rerun(judged->symptom, device);
        symptom_note_sibling_wanted(judged->symptom,
                                    needs_cause && (judged->cause.sibling || judged->cause.awaits_card));
        if (own && (needs_cause || own == RERUN_RETRY || own == RERUN_NEW_DRIVER || own == RERUN_HUNT))
            want_rerun(list, incident, judged->symptom, own, device, device);
        if (judged->cause.sibling && needs_cause)
            want_rerun(list, incident, judged->symptom, RERUN_SIBLING, device, judged->cause.sibling);
    }
}

static void summarise(IncidentList *list, Incident *incident, const CauseEvidence *evidence,
                      Severity driver_severity) {
    const SymptomFacts *worst = symptom_facts(incident_worst_symptom(incident, NULL));
    if (incident_summarise(incident, evidence, driver_severity))
        log_lines_add(list->log, fields_of(incident, worst), "incident %" PRId64 " on %s: %s",
                      id_of(incident), device_label(cause_find_device(evidence, worst->device)->device).text,
                      incident_summary(incident)->cause.reason);
}

void incident_list_judge(IncidentList *list, const DeviceView *devices, size_t device_count,
                         Severity driver_severity, int64_t now) {
    Symptom **all = NULL;
    CauseEvidence evidence = {devices, device_count, .now = now};
    Cursor cursor = {0};
    for (JudgedSymptom *judged; (judged = next_symptom(list, &cursor));) {
        *APPEND(all, evidence.symptom_count) = judged->symptom;
        if (symptom_is_open(judged->symptom) &&
            !cause_find_device(&evidence, symptom_facts(judged->symptom)->device))
            symptom_end(judged->symptom, "forgotten", "its device was forgotten", now);
    }
    evidence.symptoms = all;
    for (size_t i = 0; i < device_count; i++)
        find_causes(list, &evidence, devices[i].device);
    /* Closing an incident frees its symptoms. */
    free(all);
    evidence = (CauseEvidence){devices, device_count, .now = now};

    for (size_t i = 0; i < list->count;)
        i += regroup(list, i, &evidence);
    for (size_t i = 0; i < list->count; i++)
        summarise(list, list->open[i], &evidence, driver_severity);
    list->rerun_count = 0;
    free(list->reruns);
    list->reruns = NULL;
    for (size_t i = 0; i < device_count; i++)
        plan_reruns(list, devices[i].device);
}

json_t *incident_list_take_unsaved(IncidentList *list) {
    json_t *incidents = list->closed;
    list->closed = json_array();
    for (size_t i = 0; i < list->count; i++)
        if (incident_take_unsaved(list->open[i]))
            json_array_append_new(incidents, incident_to_stored(list->open[i]));
    return incidents;
}

void incident_list_restore_unsaved(IncidentList *list, const json_t *incidents) {
    for (size_t i = 0; i < json_array_size(incidents); i++) {
        json_t *json = json_array_get(incidents, i);
        Incident *incident = find(list, json_get_integer(json, "id", 0));
        if (incident)
            incident_mark_unsaved(incident);
        else if (!json_get_flag(json, "open"))
            json_array_append(list->closed, json);
    }
}

json_t *incident_list_to_stored(const IncidentList *list) {
    json_t *incidents = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(incidents, incident_to_stored(list->open[i]));
    return incidents;
}
