#include "daemon/incidents/incident_list.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/clock.h"

/* Once passes have closed a device's incidents twice within this time, they close no more. */
enum { RECURRENCE_SECONDS = 7 * 24 * 3600 };

struct IncidentList {
    Incident **open; /* oldest first */
    size_t count;
    int64_t last_id;
    json_t *closed; /* an array of those that have yet to be stored */
    PassHistory passes;
    LogLines *log;
};

IncidentList *incident_list_open(const json_t *open, const json_t *passes, int64_t last_id, LogLines *log) {
    IncidentList *list = xmalloc(sizeof *list);
    *list = (IncidentList){
        .last_id = last_id, .closed = json_array(), .passes = pass_history_from_json(passes), .log = log};
    for (size_t i = 0; i < json_array_size(open); i++)
        *APPEND(list->open, list->count) = incident_from_json(json_array_get(open, i));
    return list;
}

void incident_list_close(IncidentList *list) {
    if (!list)
        return;
    for (size_t i = 0; i < list->count; i++)
        incident_free(list->open[i]);
    free(list->open);
    json_decref(list->closed);
    pass_history_clear(&list->passes);
    free(list);
}

static bool is_of(const Incident *incident, const char *device) {
    return text_equal(incident_facts(incident)->device, device);
}

const Incident *incident_list_at(const IncidentList *list, const char *device, size_t index) {
    for (size_t i = 0; i < list->count; i++)
        if (is_of(list->open[i], device) && !index--)
            return list->open[i];
    return NULL;
}

size_t incident_list_count(const IncidentList *list, const char *device) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        count += is_of(list->open[i], device);
    return count;
}

static Incident *find(const IncidentList *list, int64_t id) {
    for (size_t i = 0; i < list->count; i++)
        if (incident_facts(list->open[i])->id == id)
            return list->open[i];
    return NULL;
}

const Incident *incident_list_find(const IncidentList *list, int64_t id) {
    return find(list, id);
}

const Incident *incident_list_worst(const IncidentList *list, const char *device) {
    const Incident *worst = NULL;
    for (size_t i = 0; i < list->count; i++)
        if (is_of(list->open[i], device) &&
            (!worst || incident_facts(list->open[i])->outcome < incident_facts(worst)->outcome))
            worst = list->open[i];
    return worst;
}

static LogFields fields_of(const IncidentFacts *facts) {
    return (LogFields){.device = facts->device, .check = facts->check, .incident = facts->id};
}

void incident_list_end(IncidentList *list, int64_t id, const char *how, const char *note, int64_t now) {
    size_t at = 0;
    while (incident_facts(list->open[at])->id != id)
        at++;
    Incident *incident = list->open[at];
    json_t *json = incident_to_json(incident, INCIDENT_WHOLE);
    json_object_update_new(json, json_pack("{sb s{ss ss so}}", "open", false, "closed", "at",
                                           clock_format(now).text, "how", how, "note", json_text(note)));
    json_array_append_new(list->closed, json);
    log_lines_add(list->log, fields_of(incident_facts(incident)),
                  "incident %" PRId64 " on %s is closed (%s): %s", id, incident_facts(incident)->device, how,
                  note);
    incident_free(incident);
    memmove(list->open + at, list->open + at + 1, (--list->count - at) * sizeof(Incident *));
}

static void take_fault(IncidentList *list, const Observation *fault, const ClosedByPasses *history) {
    for (size_t i = 0; i < list->count; i++)
        if (incident_covers(list->open[i], fault)) {
            incident_take_fault(list->open[i], fault, &list->passes);
            return;
        }
    bool keeps_coming_back =
        history->closed_before_at && fault->at - history->closed_before_at < RECURRENCE_SECONDS;
    Incident *incident = incident_open(++list->last_id, fault, keeps_coming_back, &list->passes);
    *APPEND(list->open, list->count) = incident;
    const IncidentFacts *facts = incident_facts(incident);
    log_lines_add(list->log, fields_of(facts), "incident %" PRId64 " opened on %s: %s in %s: %s", facts->id,
                  facts->device, outcome_name(facts->outcome), facts->check, facts->message);
}

static void take_pass(IncidentList *list, const Observation *pass, ClosedByPasses *history) {
    for (size_t i = list->count; i-- > 0;) {
        if (!incident_take_pass(list->open[i], pass))
            continue;
        const IncidentFacts *facts = incident_facts(list->open[i]);
        /* One bad run may open many incidents, and closing them counts once. */
        if (history->closed_run != facts->run || !facts->run)
            *history = (ClosedByPasses){pass->at, history->closed_at, facts->run};
        incident_list_end(list, facts->id, "passed", "its check and variant passed three times in a row",
                          pass->at);
    }
}

void incident_list_take(IncidentList *list, const Observations *seen, ClosedByPasses *history) {
    for (const Observation *each = seen->items; each < seen->items + seen->count; each++)
        if (each->kind == OBSERVED_PASS)
            take_pass(list, each, history);
        else
            take_fault(list, each, history);
    for (const Observation *each = seen->items; each < seen->items + seen->count; each++)
        pass_history_take(&list->passes, each);
}

void incident_list_expect_retries(IncidentList *list, const char *device) {
    for (size_t i = 0; i < list->count; i++)
        if (is_of(list->open[i], device))
            incident_expect_retry(list->open[i]);
}

void incident_list_begin_rerun(IncidentList *list, const Rerun *rerun) {
    incident_begin_rerun(find(list, rerun->incident));
}

static bool blames_card(const IncidentList *list, const char *device) {
    Cause cause;
    for (size_t i = 0; i < list->count; i++)
        if (is_of(list->open[i], device) && incident_cause(list->open[i], &cause) && cause.kind == CAUSE_CARD)
            return true;
    return false;
}

void incident_list_take_rerun(IncidentList *list, const Rerun *rerun, const Run *run, bool sibling_is_alike) {
    Incident *incident = find(list, rerun->incident);
    Cause cause;
    if (incident && incident_state(incident) == INCIDENT_DIAGNOSING) {
        const IncidentFacts *facts = incident_facts(incident);
        /* A dying card opens many incidents, and one full diagnosis is enough. */
        incident_take_diagnosis(incident, rerun->kind, run, sibling_is_alike,
                                blames_card(list, facts->device));
        if (incident_cause(incident, &cause))
            log_lines_add(list->log, fields_of(facts), "incident %" PRId64 " on %s: %s", facts->id,
                          facts->device, cause.reason);
    } else if (incident && rerun->kind == RERUN_NEW_DRIVER && incident_take_new_driver(incident, run)) {
        char *note = xasprintf("it failed every time before, and its case passes under %s",
                               device_driver(&run->device).text);
        incident_list_end(list, rerun->incident, "driver", note, run->finished);
        free(note);
    }
}

void incident_list_end_known(IncidentList *list, const KnownDefects *defects, const Device *device,
                             int64_t now) {
    for (size_t i = list->count; i-- > 0;) {
        char *id =
            is_of(list->open[i], device->id) ? incident_known_defect(list->open[i], defects, device) : NULL;
        if (!id)
            continue;
        char *note = xasprintf("it is the known defect %s", id);
        incident_list_end(list, incident_facts(list->open[i])->id, "known", note, now);
        free(note);
        free(id);
    }
}

json_t *incident_list_take_unsaved(IncidentList *list) {
    json_t *incidents = list->closed;
    list->closed = json_array();
    for (size_t i = 0; i < list->count; i++)
        if (incident_take_unsaved(list->open[i]))
            json_array_append_new(incidents, incident_to_json(list->open[i], INCIDENT_WHOLE));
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

PassHistory *incident_list_passes(IncidentList *list) {
    return &list->passes;
}
