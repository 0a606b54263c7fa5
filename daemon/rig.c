#include "daemon/rig.h"

#include <stdlib.h>
#include <string.h>

#include "common/model/selector.h"
#include "common/util/clock.h"
#include "daemon/identity.h"

Moment moment_now(void) {
    return (Moment){clock_monotonic_ns(), clock_wall_seconds()};
}

static void keep_last_run(RigDevice *device, const Run *run) {
    run_free(device->last_run);
    device->last_run = run_copy(run, RUN_WITHOUT_RESULTS);
}

static void take_run(Rig *rig, RigDevice *device, const Run *run) {
    dossier_take_run(&device->dossier, run, &rig->journal);
    passes_take_run(&rig->passes, run, &device->dossier.casebook);
}

static void restore_device(Rig *rig, DeviceHistory *history, const json_t *incidents) {
    RigDevice *device = APPEND(rig->devices, rig->device_count);
    *device = (RigDevice){.sighting = history->sighting,
                          .dossier = dossier_from_json(history->memory),
                          .selected = selector_matches(rig->config->devices, &history->sighting.device)};
    Casebook *casebook = &device->dossier.casebook;
    for (size_t i = 0; i < json_array_size(incidents); i++)
        if (text_equal(json_get_text(json_array_get(incidents, i), "device"), device->sighting.device.id))
            *APPEND(casebook->incidents, casebook->count) = incident_from_json(json_array_get(incidents, i));
    /* The daemon may have ended between storing a run and storing what follows from it. */
    if (history->last_run && history->last_run->id > device->dossier.applied_run)
        take_run(rig, device, history->last_run);
    if (history->last_run)
        keep_last_run(device, history->last_run);
    run_free(history->last_run);
    json_decref(history->memory);
}

Rig rig_new(const Config *config, Stored *stored, uint64_t seed, Moment now) {
    Rig rig = {.config = config,
               .schedule = schedule_new(config->timing, seed, now.monotonic_ns),
               .holds = holds_from_json(json_object_get(stored->settings, "holds")),
               .outbox = outbox_from_json(json_object_get(stored->settings, "outbox")),
               .passes = passes_from_json(json_object_get(stored->settings, "passes")),
               .journal = journal_new(stored->last_incident_id),
               .drivers = json_array(),
               .set_aside = stored->set_aside};
    outbox_reconfigure(&rig.outbox, &config->notify, &rig.journal);
    for (size_t i = 0; i < stored->device_count; i++)
        restore_device(&rig, &stored->devices[i], stored->incidents);
    free(stored->devices);
    json_decref(stored->incidents);
    json_decref(stored->settings);
    *stored = (Stored){0};
    return rig;
}

static void clear_device(RigDevice *device) {
    run_free(device->last_run);
    dossier_clear(&device->dossier);
    for (size_t i = 0; i < device->trigger_count; i++)
        text_list_clear(&device->triggers[i].globs);
    free(device->triggers);
    text_list_clear(&device->task.globs);
    free(device->marker);
}

void rig_clear(Rig *rig) {
    for (size_t i = 0; i < rig->device_count; i++)
        clear_device(&rig->devices[i]);
    free(rig->devices);
    free(rig->unlisted);
    holds_clear(&rig->holds);
    passes_clear(&rig->passes);
    outbox_clear(&rig->outbox);
    journal_clear(&rig->journal);
    json_decref(rig->drivers);
    text_list_clear(&rig->driver_problems);
    free(rig->no_device);
    free(rig->set_aside);
    *rig = (Rig){0};
}

RigDevice *rig_find(const Rig *rig, const char *id) {
    for (size_t i = 0; i < rig->device_count; i++)
        if (text_equal(rig->devices[i].sighting.device.id, id))
            return &rig->devices[i];
    return NULL;
}

Incident *rig_find_incident(const Rig *rig, int64_t id, RigDevice **owner) {
    for (size_t i = 0; i < rig->device_count; i++) {
        Incident *incident = casebook_find(&rig->devices[i].dossier.casebook, id);
        if (incident) {
            *owner = &rig->devices[i];
            return incident;
        }
    }
    return NULL;
}

bool rig_is_testable(const RigDevice *device) {
    return device->selected && device->presence == PRESENCE_FOUND;
}

/* A library that the survey does not name may have been replaced by one that is still pending. */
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
        known[i] = device->sighting;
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
        } else {
            identity_update(&known[index], &inventory->devices[i], now);
        }
        RigDevice *device = &rig->devices[index];
        device->sighting = known[index];
        device->selected = selector_matches(rig->config->devices, &known[index].device);
        device->presence = PRESENCE_FOUND;
        device->awaited = device->with_guest = false;
        dossier_lift_quarantines(&device->dossier, &device->sighting.device, NULL, &rig->journal);
    }
    free(matches);
    free(known);
}

static size_t place_devices(Rig *rig) {
    Place place = {0};
    for (size_t i = 0; i < rig->device_count; i++)
        place.count += rig_is_testable(&rig->devices[i]);
    for (size_t i = 0; i < rig->device_count; i++)
        if (rig_is_testable(&rig->devices[i])) {
            rig->devices[i].place = place;
            place.index++;
        }
    return place.count;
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

void rig_apply_survey(Rig *rig, const Inventory *inventory, int64_t now) {
    identify_devices(rig, inventory, now);
    size_t testable = place_devices(rig);
    /* A driver that hangs in every survey stays broken, rather than turning pending each time. */
    if (inventory->complete || !rig->surveyed)
        note_drivers(rig, inventory);
    if (inventory->complete || testable) {
        free(rig->no_device);
        rig->no_device = testable ? NULL : inventory_explain_no_device(inventory, rig->config->devices);
    }
    rig->surveyed |= inventory->complete;
}

static bool is_selected(const Rig *rig, const RigDevice *device) {
    return !device->with_guest && selector_matches(rig->config->devices, &device->sighting.device);
}

void rig_note_guest(const Rig *rig, RigDevice *device, bool with_guest) {
    device->with_guest = with_guest;
    device->selected = is_selected(rig, device);
}

void rig_reconfigure(Rig *rig, Moment now) {
    schedule_change_timing(&rig->schedule, rig->config->timing, now.monotonic_ns);
    outbox_reconfigure(&rig->outbox, &rig->config->notify, &rig->journal);
    for (RigDevice *device = rig->devices; device < rig->devices + rig->device_count; device++) {
        bool was_selected = device->selected;
        device->selected = is_selected(rig, device);
        if (device->selected && !was_selected)
            schedule_hasten_turn(&device->turn, now.monotonic_ns);
    }
    free(rig->no_device);
    rig->no_device = place_devices(rig) || !rig->surveyed
                         ? NULL
                         : xasprintf("'%s' selects no device that was found", rig->config->devices);
}

void rig_apply_bus(Rig *rig, UnlistedGpu *cards, size_t count) {
    free(rig->unlisted);
    rig->unlisted = cards;
    rig->unlisted_count = count;
}

/* The incident may have been closed, or have moved on, while the run was made. */
static void serve_incident(Rig *rig, const RigDevice *device, const Run *run) {
    RigDevice *owner;
    Incident *incident = rig_find_incident(rig, device->task.incident, &owner);
    if (incident && device->task.kind == TASK_NEW_DRIVER) {
        casebook_take_new_driver(&owner->dossier.casebook, incident, run, &rig->journal);
    } else if (incident && device->task.kind == TASK_DIAGNOSIS &&
               incident->diagnosis.step == device->task.step) {
        incident->diagnosis.sibling_is_alike =
            owner != device && text_equal(owner->sighting.device.name, run->device.name);
        casebook_take_trial(&owner->dossier.casebook, incident, run, &rig->journal);
    }
}

/* 1, 3, 7 and then 15 turns. */
static int64_t rest_after(int64_t hang_streak) {
    return (INT64_C(1) << (hang_streak < 4 ? hang_streak : 4)) - 1;
}

void rig_apply_run(Rig *rig, Run *run, Moment now) {
    RigDevice *device = rig_find(rig, run->device.id);
    if (!device)
        abort(); /* a device with a task is never forgotten */
    Task *task = &device->task;
    /* The worker may have met a newer driver than the survey did. */
    memcpy(device->sighting.device.driver_version, run->device.driver_version,
           sizeof run->device.driver_version);
    take_run(rig, device, run);
    if (task->incident && !run_was_put_off(run))
        serve_incident(rig, device, run);
    if (task->kind == TASK_FINDING && !run_was_put_off(run))
        finding_list_note_tried(&device->dossier.findings, task->variant, &run->device);
    if (!run_is_rerun(run)) {
        keep_last_run(device, run);
        device->turns_to_sit_out = rest_after(device->dossier.hang_streak);
    }
    if (device->pausing && device->last_was_quick)
        schedule_hasten_turn(&device->turn, now.monotonic_ns);
    device->pausing = false;
    text_list_clear(&task->globs);
    *task = (Task){0};
    run_free(run);
}

void rig_give_fresh_start(RigDevice *device, Moment now) {
    Dossier *dossier = &device->dossier;
    dossier->casebook.closed_at = dossier->casebook.closed_before_at = 0;
    dossier->hang_streak = device->turns_to_sit_out = 0;
    dossier->unsaved = true;
    schedule_hasten_turn(&device->turn, now.monotonic_ns);
}

void rig_forget(Rig *rig, RigDevice *device, int64_t now) {
    Casebook *casebook = &device->dossier.casebook;
    while (casebook->count)
        casebook_close(casebook, casebook->incidents, "forgotten", "its device was forgotten", now,
                       &rig->journal);
    json_array_append_new(rig->journal.forgotten, json_string(device->sighting.device.id));
    journal_tell_about(&rig->journal, (Topic){.device = device->sighting.device.id}, "%s is forgotten",
                       device->sighting.device.id);
    clear_device(device);
    memmove(device, device + 1, (--rig->device_count - (size_t)(device - rig->devices)) * sizeof *device);
}

void rig_close_known(Rig *rig, const KnownDefects *defects, int64_t now) {
    for (RigDevice *device = rig->devices; device < rig->devices + rig->device_count; device++) {
        Dossier *dossier = &device->dossier;
        size_t before = dossier->casebook.count;
        casebook_close_known(&dossier->casebook, defects, &device->sighting.device, now, &rig->journal);
        /* Its last run would have passed with these entries. */
        if (before && !dossier->casebook.count) {
            dossier->had_fault = false;
            dossier->unsaved = true;
        }
    }
}
