#include "daemon/rig.h"

#include <stdlib.h>
#include <string.h>

#include "common/selector.h"
#include "daemon/identity.h"

Rig rig_new(const char *selector, Schedule schedule, const DeviceHistory *histories, size_t count) {
    Rig rig = {.selector = selector, .schedule = schedule, .drivers = json_array()};
    for (size_t i = 0; i < count; i++)
        *APPEND(rig.devices, rig.device_count) = (RigDevice){
            .history = histories[i], .selected = selector_matches(selector, &histories[i].sighting.device)};
    return rig;
}

void rig_clear(Rig *rig) {
    for (size_t i = 0; i < rig->device_count; i++)
        run_free(rig->devices[i].history.last_run);
    free(rig->devices);
    json_decref(rig->drivers);
    text_list_clear(&rig->driver_problems);
    free(rig->no_device);
    *rig = (Rig){0};
}

RigDevice *rig_find(const Rig *rig, const char *id) {
    for (size_t i = 0; i < rig->device_count; i++)
        if (text_equal(rig->devices[i].history.sighting.device.id, id))
            return &rig->devices[i];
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
    Sighting *known = xcalloc(rig->device_count + inventory->device_count, sizeof *known);
    for (size_t i = 0; i < rig->device_count; i++) {
        RigDevice *device = &rig->devices[i];
        known[i] = device->history.sighting;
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
        device->history.sighting = known[index];
        device->selected = selector_matches(rig->selector, &known[index].device);
        device->presence = PRESENCE_FOUND;
        device->awaited = false;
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
        rig->no_device = testable ? NULL : inventory_explain_no_device(inventory, rig->selector);
    }
    rig->surveyed |= inventory->complete;
}

void rig_apply_run(Rig *rig, Run *run) {
    DeviceHistory *history = &rig_find(rig, run->device.id)->history;
    run_free(history->last_run);
    history->last_run = run;
    if (run_tested_anything(run))
        history->last_tested = run->finished;
}

Verdict rig_device_verdict(const Rig *rig, const RigDevice *device, int64_t now) {
    return verdict_of_device(&device->history, device->presence, rig->schedule.interval_ns, now);
}

Verdict rig_verdict(const Rig *rig, int64_t now) {
    Verdict worst = {0};
    const char *worst_id = NULL;
    size_t selected = 0, alike = 0;
    for (size_t i = 0; i < rig->device_count; i++) {
        if (!rig->devices[i].selected)
            continue;
        Verdict verdict = rig_device_verdict(rig, &rig->devices[i], now);
        if (!selected++ || verdict.state < worst.state) {
            worst = verdict;
            worst_id = rig->devices[i].history.sighting.device.id;
            alike = 0;
        }
        alike += verdict.state == worst.state;
    }
    const char *state = verdict_state_name(worst.state);
    if (!selected)
        return verdict_new(STATE_UNTESTED, "%s",
                           rig->no_device ? rig->no_device : "the drivers are listing their devices");
    if (selected == 1)
        return verdict_new(worst.state, "%s is %s: %s", worst_id, state, worst.reason);
    if (worst.state == STATE_OK)
        return verdict_new(STATE_OK, "all %zu devices are ok", selected);
    return verdict_new(worst.state, "%zu of %zu devices %s %s; %s: %s", alike, selected,
                       alike == 1 ? "is" : "are", state, worst_id, worst.reason);
}
