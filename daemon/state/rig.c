#include "daemon/state/rig.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/model/selector.h"
#include "common/util/clock.h"
#include "daemon/state/card_reports.h"
#include "daemon/state/identity.h"
#include "runner/qualify/qualification.h"

const Field lost_records_fields[] = {
    FIELD("at", LostRecords, at, TIME), FIELD("reason", LostRecords, reason, TEXT), {0}};

static void keep_last_run(RigDevice *device, const Run *run) {
    run_free(device->last_run);
    device->last_run = run_copy(run, RUN_WITHOUT_RESULTS);
}

static void record_run(Rig *rig, RigDevice *device, const Run *run) {
    Observations seen = {0};
    bool completes_test = device_record_take_run(&device->record, run, &seen, rig->comparisons, &rig->log);
    if (run_is_whole(run))
        incident_list_expect_retries(rig->incidents, run->device.id);
    incident_list_take(rig->incidents, &seen, &device->passes, &device->record.closed_by_passes);
    observations_clear(&seen);
    card_reports_take_run(device, rig->incidents, run, completes_test);
}

static void restore_device(Rig *rig, const DeviceHistory *history) {
    RigDevice *device = APPEND(rig->devices, rig->device_count);
    *device = (RigDevice){.identity = history->known,
                          .record = device_record_from_json(history->record),
                          .passes = pass_history_from_json(history->passes),
                          .selected = selector_matches(rig->config->devices, &history->known.device)};
}

static void restore_last_run(Rig *rig, RigDevice *device, const DeviceHistory *history) {
    /* The daemon may have ended between storing a run and storing what follows from it. */
    if (history->last_run && history->last_run->result_count &&
        history->last_run->id > device->record.applied_run)
        record_run(rig, device, history->last_run);
    if (history->last_run)
        keep_last_run(device, history->last_run);
}

PRINTF_LIKE(3, 4) static void note_loss(Rig *rig, int64_t now, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *reason = xvasprintf(format, arguments);
    va_end(arguments);
    rig->lost.at = now;
    text_copy_line(rig->lost.reason, sizeof rig->lost.reason, reason);
    rig->unsaved = true;
    free(reason);
}

void rig_keep_qualification(Rig *rig, json_t *summary, json_t *record) {
    json_decref(rig->qualification);
    rig->qualification = summary;
    rig->unsaved = true;
    json_array_append_new(rig->qualifications,
                          json_pack("{so so}", "summary", json_deep_copy(summary), "record",
                                    record ? record : json_deep_copy(summary)));
    log_lines_add(&rig->log, (LogFields){0}, "qualification %" PRId64 ": %s: %s",
                  json_get_integer(summary, "id", 0), json_get_text_or_empty(summary, "state"),
                  json_get_text_or_empty(summary, "reason"));
}

bool rig_is_qualifying(const Rig *rig) {
    return text_equal(json_get_text(rig->qualification, "state"), QUALIFY_RUNNING);
}

static void restore_qualification(Rig *rig, const json_t *summary) {
    rig->qualification = json_is_object(summary) ? json_deep_copy(summary) : NULL;
    if (!rig_is_qualifying(rig))
        return;
    json_object_update_new(rig->qualification,
                           json_pack("{ss ss}", "state", QUALIFY_INCOMPLETE, "reason",
                                     "the daemon was stopped, or the machine went down, before its end"));
    rig_keep_qualification(rig, json_incref(rig->qualification), NULL);
}

Rig *rig_open(const Config *config, const SystemIdentity *system, const Stored *stored, Moment now) {
    json_t *accepted = json_object_get(stored->settings, "accepted");
    Rig *rig = xmalloc(sizeof *rig);
    /* It is unsaved, so that the recovery copy exists from the start. */
    *rig = (Rig){.config = config,
                 .system = *system,
                 .holds = holds_from_stored(json_object_get(stored->settings, "holds"), system->boot, now),
                 .incidents = incident_list_open(stored->incidents, stored->last_incident_id, &rig->log),
                 .accepted = json_is_object(accepted) ? json_deep_copy(accepted) : json_object(),
                 .drivers = json_array(),
                 .comparisons = json_array(),
                 .forgotten = json_array(),
                 .readings = json_array(),
                 .qualifications = json_array(),
                 .unsaved = true};
    fields_from_json(lost_records_fields, json_object_get(stored->settings, "lost"), &rig->lost);
    restore_qualification(rig, json_object_get(stored->settings, "qualification"));
    const char *survivors = stored->is_recovered
                                ? "open incidents and holds were recovered, but the history is gone"
                                : "its incidents, holds and history are gone";
    if (stored->set_aside) {
        rig->set_aside = xasprintf("the database was corrupt, so it was moved to %s and a new one begun; "
                                   "restore a backup if there is one",
                                   stored->set_aside);
        note_loss(rig, now.wall, "the database was corrupt; %s", survivors);
    } else if (stored->has_lost_records) {
        note_loss(rig, now.wall,
                  "the database was emptied, or replaced by an older one; open incidents and holds were "
                  "recovered, but not the runs that it lacks");
    }
    for (size_t i = 0; i < stored->device_count; i++)
        restore_device(rig, &stored->devices[i]);
    /* What a run does to a symptom depends on its cause, which is not stored. */
    rig_judge_incidents(rig, now.wall);
    for (size_t i = 0; i < stored->device_count; i++) {
        restore_last_run(rig, &rig->devices[i], &stored->devices[i]);
        card_reports_take_boot(&rig->devices[i], rig->incidents, system->boot, now.wall);
        rig->devices[i].record.unsaved |= stored->is_recovered;
    }
    rig_judge_incidents(rig, now.wall);
    return rig;
}

static void clear_device(RigDevice *device) {
    run_free(device->last_run);
    run_free(device->unstored_run);
    free(device->deferred.items);
    pass_history_clear(&device->passes);
    device_record_clear(&device->record);
}

void rig_close(Rig *rig) {
    if (!rig)
        return;
    for (size_t i = 0; i < rig->device_count; i++)
        clear_device(&rig->devices[i]);
    free(rig->devices);
    free(rig->unlisted);
    holds_clear(&rig->holds);
    incident_list_close(rig->incidents);
    json_decref(rig->accepted);
    json_decref(rig->drivers);
    text_list_clear(&rig->driver_problems);
    free(rig->no_device);
    free(rig->set_aside);
    log_lines_clear(&rig->log);
    json_decref(rig->comparisons);
    json_decref(rig->forgotten);
    json_decref(rig->readings);
    json_decref(rig->qualifications);
    json_decref(rig->qualification);
    free(rig);
}

RigDevice *rig_find(const Rig *rig, const char *id) {
    for (size_t i = 0; i < rig->device_count; i++)
        if (text_equal(rig->devices[i].identity.device.id, id))
            return &rig->devices[i];
    return NULL;
}

bool rig_is_testable(const RigDevice *device) {
    return device->selected && device->presence == PRESENCE_FOUND;
}

bool rig_is_replaced(const Rig *rig, const RigDevice *device) {
    FOR_EACH_DEVICE(other, rig) {
        const Device *old = &device->identity.device, *found = &other->identity.device;
        /* What another driver lists at that address may be the same card. */
        if (device->presence == PRESENCE_ABSENT && other->presence == PRESENCE_FOUND && *old->pci &&
            text_equal(found->pci, old->pci) && text_equal(found->platform_key, old->platform_key))
            return true;
    }
    return false;
}

bool rig_lacks_card(const Rig *rig) {
    bool lacks = rig->no_device;
    for (size_t i = 0; i < rig->device_count; i++)
        lacks |= rig->devices[i].selected && rig->devices[i].presence == PRESENCE_ABSENT;
    for (size_t i = 0; i < rig->unlisted_count; i++)
        lacks |= selector_matches(rig->config->devices, &rig->unlisted[i].device);
    return lacks;
}

const Hold *rig_hold_on(const Rig *rig, const RigDevice *device) {
    return holds_find(&rig->holds, &device->identity.device);
}

size_t rig_incident_count(const Rig *rig, const RigDevice *device) {
    return incident_list_count(rig->incidents, device->identity.device.id);
}

/* A library that the inventory does not name may have been replaced by one that is still pending. */
static bool has_answered(const Inventory *inventory, const char *library) {
    for (size_t i = 0; i < inventory->driver_count; i++)
        if (text_equal(inventory->drivers[i].library, library))
            return inventory->drivers[i].state != DRIVER_PENDING;
    return inventory->complete;
}

static void identify_devices(Rig *rig, const Inventory *inventory, int64_t now) {
    KnownDevice *known = xcalloc(rig->device_count + inventory->device_count, sizeof *known);
    for (size_t i = 0; i < rig->device_count; i++) {
        RigDevice *device = &rig->devices[i];
        known[i] = device->identity;
        device->awaited = !has_answered(inventory, known[i].device.library);
        if (!device->awaited)
            device->presence = PRESENCE_ABSENT;
    }
    size_t *matches = xcalloc(inventory->device_count, sizeof *matches);
    identity_match(known, rig->device_count, inventory->devices, inventory->device_count, matches);
    for (size_t i = 0; i < inventory->device_count; i++) {
        size_t index = matches[i];
        if (index == IDENTITY_NEW) {
            index = rig->device_count;
            known[index] = identity_first(known, index, &inventory->devices[i], now);
            *APPEND(rig->devices, rig->device_count) = (RigDevice){0};
            sign_history_begin_boot(&rig->devices[index].record.signs, rig->system.boot);
            rig->unsaved = true;
        } else {
            identity_update(&known[index], &inventory->devices[i], now);
        }
        RigDevice *device = &rig->devices[index];
        device->has_newer_driver |=
            !text_equal(device->identity.device.driver_version, known[index].device.driver_version);
        device->identity = known[index];
        device->selected = selector_matches(rig->config->devices, &known[index].device);
        device->presence = PRESENCE_FOUND;
        device->awaited = device->in_virtual_machine = false;
        device_record_lift_quarantines(&device->record, &device->identity.device, NULL, &rig->log);
    }
    free(matches);
    free(known);
}

static bool has_testable_device(const Rig *rig) {
    for (size_t i = 0; i < rig->device_count; i++)
        if (rig_is_testable(&rig->devices[i]))
            return true;
    return false;
}

static void note_drivers(Rig *rig, const Inventory *inventory) {
    json_decref(rig->drivers);
    rig->drivers = inventory_drivers_to_json(inventory);
    text_list_clear(&rig->driver_problems);
    for (size_t i = 0; i < inventory->driver_count; i++) {
        const DriverReport *driver = &inventory->drivers[i];
        if (driver->state != DRIVER_BROKEN)
            continue;
        char *line = xasprintf("%s: %s", driver->library, driver->problem);
        text_list_add(&rig->driver_problems,
                      strstr(driver->problem, driver->library) ? driver->problem : line);
        free(line);
    }
}

void rig_take_inventory(Rig *rig, const Inventory *inventory, int64_t now) {
    identify_devices(rig, inventory, now);
    bool testable = has_testable_device(rig);
    /* A driver that hangs in every discovery is shown as broken, and not as pending again each time. */
    if (inventory->complete || !rig->discovered)
        note_drivers(rig, inventory);
    if (inventory->complete || testable) {
        free(rig->no_device);
        rig->no_device = testable ? NULL : inventory_explain_no_device(inventory, rig->config->devices);
    }
    rig->discovered |= inventory->complete;
    rig_judge_incidents(rig, now);
}

static bool is_selected(const Rig *rig, const RigDevice *device) {
    return !device->in_virtual_machine && selector_matches(rig->config->devices, &device->identity.device);
}

void rig_note_virtual_machine(const Rig *rig, RigDevice *device, bool has_its_card) {
    device->in_virtual_machine = has_its_card;
    device->selected = is_selected(rig, device);
}

bool rig_finds_unmatched_term(const Rig *rig, const char *selector, Problem *problem) {
    Device *all = NULL;
    size_t count = 0;
    for (size_t i = 0; i < rig->device_count; i++)
        *APPEND(all, count) = rig->devices[i].identity.device;
    for (size_t i = 0; i < rig->unlisted_count; i++)
        *APPEND(all, count) = rig->unlisted[i].device;
    bool found = selector_find_unmatched(selector, all, count, problem);
    free(all);
    return found;
}

static void check_selector(Rig *rig) {
    Problem problem;
    rig->selector_problem = (Problem){0};
    /* With no device at all to test, `no_device` says why. */
    if (rig->discovered && !rig->no_device && rig_finds_unmatched_term(rig, rig->config->devices, &problem))
        problem_set(&rig->selector_problem, "the setting 'devices': %s", problem.text);
}

void rig_take_reload(Rig *rig, const Problem *failure) {
    rig->reloading = (Problem){0};
    if (failure) {
        problem_set(&rig->reloading, "the old configuration stays in force: %s", failure->text);
        return;
    }
    for (size_t i = 0; i < rig->device_count; i++)
        rig->devices[i].selected = is_selected(rig, &rig->devices[i]);
    free(rig->no_device);
    rig->no_device = has_testable_device(rig) || !rig->discovered
                         ? NULL
                         : xasprintf("'%s' selects no device that was found", rig->config->devices);
    check_selector(rig);
}

void rig_take_unlisted(Rig *rig, UnlistedGpu *gpus, size_t count) {
    free(rig->unlisted);
    rig->unlisted = gpus;
    rig->unlisted_count = count;
    check_selector(rig);
}

void rig_judge_incidents(Rig *rig, int64_t now) {
    DeviceView *views = xcalloc(rig->device_count, sizeof *views);
    for (size_t i = 0; i < rig->device_count; i++) {
        const RigDevice *device = &rig->devices[i];
        const DeviceRecord *record = &device->record;
        views[i] =
            (DeviceView){&device->identity.device, &device->passes,
                         .can_be_tested = device->selected && device->presence != PRESENCE_ABSENT &&
                                          !record->stuck_worker && !record->hung_runs &&
                                          !device_record_find_quarantine(record, QUARANTINE_OPEN),
                         .is_free = !*record->busy && !record->excused_since && !rig_hold_on(rig, device)};
        for (size_t at = 0; at < record->quarantine_count; at++)
            text_list_add(&views[i].quarantined, record->quarantines[at].check);
    }
    incident_list_judge(rig->incidents, views, rig->device_count,
                        rig->config->driver_faults_critical ? SEVERITY_CRITICAL : SEVERITY_WARNING, now);
    for (size_t i = 0; i < rig->device_count; i++)
        text_list_clear(&views[i].quarantined);
    free(views);
}

static void keep_unstored_run(RigDevice *device, const Run *run) {
    run_free(device->unstored_run);
    device->unstored_run = run_copy(run, RUN_WITH_RESULTS);
    /* It is part of every status, and a case may take megabytes. */
    for (size_t i = 0; i < run->result_count; i++)
        json_object_del(device->unstored_run->results[i].evidence, "case");
}

void rig_take_run(Rig *rig, RigDevice *device, const Run *run, const Rerun *rerun) {
    /* The worker may have met a newer driver than the discovery did, unless that has found one since. */
    if (!device->has_newer_driver)
        memcpy(device->identity.device.driver_version, run->device.driver_version,
               sizeof run->device.driver_version);
    record_run(rig, device, run);
    if (rerun && !run_was_put_off(run))
        incident_list_take_rerun(rig->incidents, rerun, run);
    rig_judge_incidents(rig, run->finished);
    if (!run_is_rerun(run))
        keep_last_run(device, run);
    if (run->id) {
        run_free(device->unstored_run);
        device->unstored_run = NULL;
    } else if (run->details.reason == RUN_REASON_TRIGGER || run->details.replayed) {
        keep_unstored_run(device, run);
    }
    if (!run->id && run_worst_fault(run) && !rig->lost.at && *rig->storage.text)
        note_loss(rig, run->finished, "a run with a fault on %s could not be stored, so its evidence is gone",
                  device_label(&run->device).text);
}

void rig_take_reading(Rig *rig, RigDevice *device, const SensorReadings *sensors, int64_t now) {
    SensorReadings charted = *sensors;
    for (Sensor sensor = 0; sensor < SENSOR_COUNT; sensor++)
        charted.has[sensor] &= sensor_table[sensor].is_charted;
    json_t *json = sensors_to_json(&charted);
    if (json_object_size(json))
        json_array_append_new(rig->readings, json_pack("{ss sI sO}", "device", device->identity.device.id,
                                                       "at", (json_int_t)now, "sensors", json));
    card_reports_take_reading(device, rig->incidents, sensors, now);
    rig->revision++;
    json_decref(json);
}

bool rig_accept_link(Rig *rig, RigDevice *device, int64_t now) {
    if (!counters_accept_link(&device->record.counters, false))
        return false;
    incident_list_end_report(rig->incidents, device->identity.device.id,
                             &(Sign){.check = SIGN_CHECK_PCIE, .variant = SIGN_VARIANT_LINK},
                             "its link was accepted as it is", now);
    device->record.unsaved = true;
    rig_judge_incidents(rig, now);
    return true;
}

void rig_forget(Rig *rig, RigDevice *device, int64_t now) {
    const char *id = device->identity.device.id;
    json_array_append_new(rig->forgotten, json_string(id));
    log_lines_add(&rig->log, (LogFields){.device = id}, "%s is forgotten",
                  device_label(&device->identity.device).text);
    clear_device(device);
    memmove(device, device + 1, (--rig->device_count - (size_t)(device - rig->devices)) * sizeof *device);
    rig->unsaved = true;
    rig_judge_incidents(rig, now);
}

void rig_take_known_defects(Rig *rig, const KnownDefects *defects, int64_t now) {
    FOR_EACH_DEVICE(device, rig) {
        size_t before = rig_incident_count(rig, device);
        incident_list_end_known(rig->incidents, defects, &device->identity.device, now);
        if (before && !rig_incident_count(rig, device))
            device_record_excuse_faults(&device->record);
    }
    rig_judge_incidents(rig, now);
}

void rig_note_accepted(Rig *rig, const char *entry, int64_t incident, const char *device, int64_t now) {
    if (json_get_integer(json_object_get(rig->accepted, entry), "incident", 0) != incident)
        json_object_set_new(rig->accepted, entry,
                            json_pack("{sI ss s[]}", "incident", (json_int_t)incident, "at",
                                      clock_format(now).text, "devices"));
    json_array_append_new(json_object_get(json_object_get(rig->accepted, entry), "devices"),
                          json_string(device));
    rig->unsaved = true;
}

void rig_undo_accepted(Rig *rig, const char *entry) {
    json_object_del(rig->accepted, entry);
    log_lines_add(&rig->log, (LogFields){0}, "the known defect %s is no longer accepted", entry);
    rig->unsaved = true;
}

bool rig_acknowledge_loss(Rig *rig) {
    if (!rig->lost.at)
        return false;
    log_lines_add(&rig->log, (LogFields){0}, "the loss of records is acknowledged");
    rig->lost = (LostRecords){0};
    free(rig->set_aside);
    rig->set_aside = NULL;
    rig->unsaved = true;
    return true;
}
