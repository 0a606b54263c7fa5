#include "daemon/state/unsaved.h"

#include <stdlib.h>

/* Takes the ids of the runs that are to be kept. */
static void pin_findings(json_t *pins, const char *device, json_t *runs) {
    char *key = xasprintf("findings:%s", device);
    json_object_set_new(pins, key, runs);
    free(key);
}

static void set_unless_empty(json_t *changes, const char *key, json_t *value) {
    if (json_object_size(value) || json_array_size(value))
        json_object_set(changes, key, value);
    json_decref(value);
}

json_t *unsaved_take(Rig *rig) {
    json_t *changes = json_object(), *records = json_object(), *pins = json_object(), *passes = json_object();
    FOR_EACH_DEVICE(device, rig) {
        DeviceRecord *record = &device->record;
        if (record->unsaved)
            json_object_set_new(records, device->identity.device.id, device_record_to_json(record));
        if (record->unsaved && record->findings.count)
            pin_findings(pins, device->identity.device.id, fuzz_findings_runs(&record->findings));
        if (device->passes.unsaved)
            json_object_set_new(passes, device->identity.device.id, pass_history_to_json(&device->passes));
        rig->unsaved |= record->has_new_baseline;
        record->unsaved = record->has_new_baseline = device->passes.unsaved = false;
    }
    for (size_t i = 0; i < json_array_size(rig->forgotten); i++)
        pin_findings(pins, json_string_value(json_array_get(rig->forgotten, i)), json_array());
    set_unless_empty(changes, "memories", records);
    set_unless_empty(changes, "passes", passes);
    set_unless_empty(changes, "pins", pins);
    set_unless_empty(changes, "incidents", incident_list_take_unsaved(rig->incidents));
    set_unless_empty(changes, "comparisons", rig->comparisons);
    set_unless_empty(changes, "forgotten", rig->forgotten);
    set_unless_empty(changes, "readings", rig->readings);
    set_unless_empty(changes, "qualifications", rig->qualifications);
    rig->qualifications = json_array();
    rig->readings = json_array();
    rig->comparisons = json_array();
    rig->forgotten = json_array();
    return changes;
}

void unsaved_restore(Rig *rig, const json_t *changes) {
    json_t *id;
    size_t i;
    incident_list_restore_unsaved(rig->incidents, json_object_get(changes, "incidents"));
    json_array_foreach(json_object_get(changes, "forgotten"), i, id) {
        if (!rig_find(rig, json_string_value(id)))
            json_array_append(rig->forgotten, id);
    }
    rig->unsaved |= json_object_get(changes, "settings") != NULL;
    /* The older go first, so that the record of an end replaces that of its beginning. */
    json_t *qualifications = json_object_get(changes, "qualifications");
    for (i = json_array_size(qualifications); i-- > 0;)
        json_array_insert_new(rig->qualifications, 0, json_deep_copy(json_array_get(qualifications, i)));
    json_array_extend(rig->comparisons, json_object_get(changes, "comparisons"));
    FOR_EACH_DEVICE(device, rig) {
        device->record.unsaved |=
            json_object_get(json_object_get(changes, "memories"), device->identity.device.id) != NULL;
        device->passes.unsaved |=
            json_object_get(json_object_get(changes, "passes"), device->identity.device.id) != NULL;
    }
}

void unsaved_note_write(Rig *rig, bool of_run, const Problem *failure, bool is_copied) {
    rig->is_copied = is_copied;
    if (failure) {
        rig->storage = *failure;
        rig->lost_runs += of_run;
    } else if (*rig->storage.text && (of_run || !rig->lost_runs)) {
        /* A small write may fit on a disk where a run does not, so only a run ends a run's failure. */
        log_lines_add(&rig->log, (LogFields){0}, "the database can be written again (runs not stored: %zu)",
                      rig->lost_runs);
        rig->storage = (Problem){0};
        rig->lost_runs = 0;
    }
}
