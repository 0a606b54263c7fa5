#include "daemon/ledger.h"

#include <stdlib.h>

#include "common/util/log.h"

static json_t *take(json_t **array) {
    json_t *taken = *array;
    *array = json_array();
    return taken;
}

/* They share a row, so each write has them all. */
static json_t *take_settings(Rig *rig) {
    if (!rig->holds_unsaved && !rig->outbox.unsaved && !rig->passes.unsaved)
        return NULL;
    rig->holds_unsaved = rig->outbox.unsaved = rig->passes.unsaved = false;
    rig->outbox.being_stored = rig->outbox.newest;
    return json_pack("{so so so}", "holds", holds_to_json(&rig->holds), "outbox",
                     outbox_to_json(&rig->outbox), "passes", passes_to_json(&rig->passes));
}

/* Takes the ids of the runs that are to be kept. */
static void pin_findings(json_t *pins, const char *device, json_t *runs) {
    char *key = xasprintf("findings:%s", device);
    json_object_set_new(pins, key, runs);
    free(key);
}

json_t *ledger_collect(Rig *rig) {
    Journal *journal = &rig->journal;
    json_t *memories = json_object(), *pins = json_object(), *incidents = take(&journal->closed_incidents);
    for (RigDevice *device = rig->devices; device < rig->devices + rig->device_count; device++) {
        Dossier *dossier = &device->dossier;
        if (dossier->unsaved)
            json_object_set_new(memories, device->sighting.device.id, dossier_to_json(dossier));
        if (dossier->unsaved && dossier->findings.count)
            pin_findings(pins, device->sighting.device.id, finding_list_runs(&dossier->findings));
        dossier->unsaved = false;
        for (size_t i = 0; i < dossier->casebook.count; i++) {
            Incident *incident = &dossier->casebook.incidents[i];
            if (incident->unsaved)
                json_array_append_new(incidents, incident_to_json(incident, INCIDENT_WHOLE));
            incident->unsaved = false;
        }
    }
    for (size_t i = 0; i < json_array_size(journal->forgotten); i++)
        pin_findings(pins, json_string_value(json_array_get(journal->forgotten, i)), json_array());
    bool any = json_object_size(memories) || json_array_size(incidents) ||
               json_array_size(journal->comparisons) || json_array_size(journal->forgotten) ||
               rig->holds_unsaved || rig->outbox.unsaved || rig->passes.unsaved;
    json_t *changes = json_pack("{so so so so so so*}", "memories", memories, "pins", pins, "incidents",
                                incidents, "comparisons", take(&journal->comparisons), "forgotten",
                                take(&journal->forgotten), "settings", take_settings(rig));
    if (any)
        return changes;
    json_decref(changes);
    return NULL;
}

void ledger_restore(Rig *rig, const json_t *changes) {
    Journal *journal = &rig->journal;
    json_t *item;
    size_t i;
    json_array_foreach(json_object_get(changes, "incidents"), i, item) {
        RigDevice *owner;
        Incident *incident = rig_find_incident(rig, json_get_integer(item, "id", 0), &owner);
        if (incident)
            incident->unsaved = true;
        else if (json_is_false(json_object_get(item, "open")))
            json_array_append(journal->closed_incidents, item);
    }
    json_array_foreach(json_object_get(changes, "forgotten"), i, item) {
        if (!rig_find(rig, json_string_value(item)))
            json_array_append(journal->forgotten, item);
    }
    json_array_extend(journal->comparisons, json_object_get(changes, "comparisons"));
    for (RigDevice *device = rig->devices; device < rig->devices + rig->device_count; device++)
        device->dossier.unsaved |=
            json_object_get(json_object_get(changes, "memories"), device->sighting.device.id) != NULL;
    rig->holds_unsaved |= json_object_get(changes, "settings") != NULL;
}

void ledger_note_write(Rig *rig, bool of_run, const Problem *failure) {
    if (failure) {
        rig->storage = *failure;
        rig->lost_runs += of_run;
    } else if (*rig->storage.text && (of_run || !rig->lost_runs)) {
        /* A sighting may fit on a disk where a run does not, so only a run clears a run's failure. */
        log_info("the database can be written again (runs not stored: %zu)", rig->lost_runs);
        rig->storage = (Problem){0};
        rig->lost_runs = 0;
    }
}
