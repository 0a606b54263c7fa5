#include "daemon/schedule/qualifying.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/model/selector.h"
#include "daemon/health/device_verdicts.h"

static bool add_found_card(const Rig *rig, Qualification *qualification, const RigDevice *device,
                           Problem *problem) {
    QualifyHistory history = {.best_link = device->record.counters.best_link,
                              .accepted_link = device->record.counters.accepted_link,
                              .accepted_speeds = device->record.speeds.accepted};
    incident_list_add_failures(rig->incidents, device->identity.device.id, &history.failed_checks,
                               &history.failed_units);
    bool is_added = qualification_add_card(qualification, &device->identity.device, &history, problem);
    text_list_clear(&history.failed_checks);
    return is_added;
}

/* A card that is asked for by name must not be left out of a qualification that then passes. */
static bool has_all_named(const DeviceVerdict *list, size_t count, const char *selector, Problem *problem) {
    Device *devices = xcalloc(count, sizeof *devices);
    for (size_t i = 0; i < count; i++)
        devices[i] = *list[i].device;
    TextList terms = {0};
    text_list_split(&terms, selector, ",");
    bool has_all = true;
    for (size_t i = 0; has_all && i < terms.count; i++)
        if (!strchr(terms.items[i], '!') && selector_find_unmatched(terms.items[i], devices, count, problem))
            has_all =
                problem_set(problem, "the setting 'devices' leaves out '%.60s'; change it, or use --local",
                            terms.items[i]);
    text_list_clear(&terms);
    free(devices);
    return has_all;
}

bool qualifying_add_cards(const Rig *rig, Qualification *qualification, const char *selector,
                          Problem *problem) {
    size_t count;
    DeviceVerdict *list = device_verdicts_list(rig, 0, &count);
    bool are_added = has_all_named(list, count, selector, problem);
    for (const DeviceVerdict *each = list; are_added && each < list + count; each++) {
        if ((*selector && !selector_matches(selector, each->device)) ||
            (each->known && rig_is_replaced(rig, each->known)))
            continue;
        if (each->known && rig_is_testable(each->known))
            are_added = add_found_card(rig, qualification, each->known, problem);
        else
            qualification_drop_card(qualification, each->device, MAX(each->verdict.next.action, ACTION_WAIT),
                                    each->known ? "no driver lists it" : each->verdict.summary);
    }
    free(list);
    return are_added;
}

void qualifying_begin(Scheduler *scheduler, Qualification *qualification, Moment now) {
    scheduler->qualification = qualification;
    rig_keep_qualification(scheduler->rig, qualification_to_summary(qualification, now), NULL);
}

bool qualifying_includes(const Scheduler *scheduler, const RigDevice *device) {
    return scheduler->qualification &&
           qualification_has_card(scheduler->qualification, device->identity.device.id);
}

Task qualifying_take_task(Scheduler *scheduler, const RigDevice *device) {
    QualifyRun run;
    return qualification_next_run(scheduler->qualification, device->identity.device.id, &run)
               ? (Task){TASK_QUALIFY, run.profile, run.seed, run.duration_ns, .qualify = run}
               : (Task){0};
}

/* A run that a user has asked for is waited for. */
const char *qualifying_interruption(const Scheduler *scheduler, const RigDevice *device) {
    TaskKind kind = scheduler_of(scheduler, device)->task.kind;
    if (!qualifying_includes(scheduler, device) || kind == TASK_TRIGGER || kind == TASK_REPLAY)
        return NULL;
    return kind == TASK_QUALIFY ? qualification_stop_reason(scheduler->qualification)
                                : "a qualification has begun";
}

void qualifying_take_run(Scheduler *scheduler, const RigDevice *device, const Run *run, Moment now) {
    Observations seen = {0};
    observations_add_results(&seen, run);
    for (size_t i = 0; i < seen.count; i++)
        pass_history_take(&scheduler_of(scheduler, device)->qualifying_passes, &seen.items[i]);
    observations_clear(&seen);
    qualification_take_run(scheduler->qualification, run, now);
}

static void notice_obstacle(const Rig *rig, Qualification *qualification, const RigDevice *device) {
    const Device *card = &device->identity.device;
    const Hold *hold = rig_hold_on(rig, device);
    if (hold) {
        char *reason = xasprintf("paused by the hold '%s'", hold->name);
        qualification_stop(qualification, reason);
        free(reason);
    } else if (device->presence == PRESENCE_ABSENT) {
        qualification_drop_card(qualification, card, ACTION_RESEAT, "no driver lists it");
    } else if (!device->selected) {
        qualification_drop_card(qualification, card, ACTION_WAIT, "the setting 'devices' now leaves it out");
    } else if (device_record_find_quarantine(&device->record, QUARANTINE_OPEN)) {
        qualification_drop_card(qualification, card, ACTION_WAIT,
                                "opening it is quarantined; 'gpuvet trigger' lifts that");
    }
}

/* A card that two drivers list gets no run through either while one has a stuck worker. */
static void drop_cards_of_stuck(const Rig *rig, Qualification *qualification, const RigDevice *stuck) {
    FOR_EACH_DEVICE(device, rig) {
        const Device *card = &device->identity.device;
        if (qualification_has_card(qualification, card->id) &&
            device_may_be_one_card(card, &stuck->identity.device))
            qualification_drop_card(qualification, card, ACTION_REBOOT, QUALIFY_STUCK_WORKER);
    }
}

bool qualifying_advance(Scheduler *scheduler, Moment now) {
    Qualification *qualification = scheduler->qualification;
    if (!qualification)
        return false;
    FOR_EACH_DEVICE(device, scheduler->rig) {
        if (!qualification_is_over(qualification) && qualifying_includes(scheduler, device))
            notice_obstacle(scheduler->rig, qualification, device);
        if (!qualification_is_over(qualification) && device->record.stuck_worker)
            drop_cards_of_stuck(scheduler->rig, qualification, device);
    }
    qualification_advance(qualification, now);
    return qualification_is_over(qualification);
}

static bool has_passed_at(const Scheduler *scheduler, const char *pci) {
    FOR_EACH_DEVICE(device, scheduler->rig) {
        const Device *card = &device->identity.device;
        if (text_equal(card->pci, pci) && qualification_has_passed(scheduler->qualification, card->id))
            return true;
    }
    return false;
}

/* A partial qualification says nothing of what a card has reported, or of the card that it replaces. */
static void close_tested(Scheduler *scheduler, const char *note, bool is_partial, Moment now) {
    Rig *rig = scheduler->rig;
    FOR_EACH_DEVICE(device, rig) {
        const Device *card = &device->identity.device;
        if (!rig_incident_count(rig, device) || !qualification_has_passed(scheduler->qualification, card->id))
            continue;
        incident_list_end_qualified(rig->incidents, card, &scheduler_of(scheduler, device)->qualifying_passes,
                                    !is_partial, note, now.wall);
        if (!rig_incident_count(rig, device))
            scheduler_start_afresh(scheduler, device, now);
    }
    for (size_t i = rig->device_count; !is_partial && i-- > 0;) {
        RigDevice *device = &rig->devices[i];
        if (rig_is_replaced(rig, device) && has_passed_at(scheduler, device->identity.device.pci) &&
            !scheduler_of(scheduler, device)->task.kind)
            scheduler_forget(scheduler, device, now.wall);
    }
    rig_judge_incidents(rig, now.wall);
}

static json_t *list_open_incidents(const Rig *rig) {
    json_t *ids = json_array();
    const Incident *incident;
    for (size_t i = 0; (incident = incident_list_at(rig->incidents, NULL, i)); i++)
        json_array_append_new(ids, json_integer(incident_summary(incident)->id));
    return ids;
}

void qualifying_end(Scheduler *scheduler, Moment now) {
    Rig *rig = scheduler->rig;
    json_t *summary = qualification_to_summary(scheduler->qualification, now),
           *record = qualification_to_record(scheduler->qualification, now),
           *closed = list_open_incidents(rig);
    if (json_get_text(summary, "note"))
        close_tested(scheduler, json_get_text(summary, "note"),
                     json_array_size(json_object_get(summary, "checks")), now);
    for (size_t i = json_array_size(closed); i-- > 0;)
        if (incident_list_find(rig->incidents, json_integer_value(json_array_get(closed, i))))
            json_array_remove(closed, i);
    json_t *incidents =
        json_pack("{so so}", "closed_incidents", closed, "open_incidents", list_open_incidents(rig));
    json_object_update_new(record, json_deep_copy(incidents));
    json_object_update_new(summary, incidents);
    rig_keep_qualification(rig, summary, record);
    for (size_t i = 0; i < rig->device_count; i++)
        pass_history_clear(&scheduler->devices[i].qualifying_passes);
    qualification_close(scheduler->qualification);
    scheduler->qualification = NULL;
}

json_t *qualifying_summary(const Scheduler *scheduler, Moment now) {
    return scheduler->qualification        ? qualification_to_summary(scheduler->qualification, now)
           : scheduler->rig->qualification ? json_incref(scheduler->rig->qualification)
                                           : json_null();
}
