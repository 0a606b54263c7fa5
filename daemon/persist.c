#include "daemon/persist.h"

#include "common/util/clock.h"
#include "daemon/state/unsaved.h"
#include "db/recovery.h"

#define RETRY_NS (2 * NS_PER_SECOND)

static json_t *take_settings(Scheduler *scheduler, NotifyQueue *queue) {
    Rig *rig = scheduler->rig;
    rig->holds.unsaved = rig->unsaved = scheduler->unsaved = false;
    return json_pack("{so* so so so so so}", "qualification", json_deep_copy(rig->qualification), "holds",
                     holds_to_stored(&rig->holds, rig->system.boot), "outbox",
                     notify_queue_begin_storing(queue), "queued", scheduler_queues_to_json(scheduler),
                     "accepted", json_deep_copy(rig->accepted), "lost",
                     fields_to_json(lost_records_fields, &rig->lost));
}

static json_t *recovery_copy(const Rig *rig, const json_t *settings) {
    json_t *devices = json_array();
    FOR_EACH_DEVICE(device, rig) {
        json_array_append_new(
            devices, recovery_device_to_json(&device->identity, device_record_to_json(&device->record)));
    }
    return json_pack("{so so sI sO}", "devices", devices, "incidents",
                     incident_list_to_stored(rig->incidents), "last_incident",
                     (json_int_t)incident_list_last_id(rig->incidents), "settings", settings);
}

json_t *persist_take_changes(Scheduler *scheduler, NotifyQueue *queue) {
    Rig *rig = scheduler->rig;
    json_t *changes = unsaved_take(rig);
    if (rig->unsaved || rig->holds.unsaved || scheduler->unsaved || queue->unsaved ||
        json_object_get(changes, "incidents")) {
        json_t *settings = take_settings(scheduler, queue);
        json_object_update_new(
            changes, json_pack("{so so}", "settings", settings, "recovery", recovery_copy(rig, settings)));
    }
    if (json_object_size(changes))
        return changes;
    json_decref(changes);
    return NULL;
}

static void on_written(Run *run, const Problem *failure, void *context) {
    Persister *persister = context;
    unsaved_note_write(persister->scheduler->rig, run != NULL, failure,
                       database_is_copied(persister->database));
    persister->runs_in_writing -= run != NULL;
    persister->on_write(run, persister->context);
}

void persist_run(Persister *persister, Run *run) {
    persister->runs_in_writing++;
    database_store_run(persister->database, run, on_written, persister);
}

void persist_devices(Persister *persister, bool all) {
    KnownDevice *found = NULL;
    size_t count = 0;
    FOR_EACH_DEVICE(device, persister->scheduler->rig) {
        if (all || device->presence == PRESENCE_FOUND)
            *APPEND(found, count) = device->identity;
    }
    if (count)
        database_store_devices(persister->database, found, count, on_written, persister);
}

static void on_changes_written(Run *run, const Problem *failure, void *context) {
    Persister *persister = context;
    if (failure) {
        unsaved_restore(persister->scheduler->rig, persister->saving);
        persister->retry_at = clock_monotonic_ns() + RETRY_NS;
    }
    persister->has_saved |= !failure;
    /* Also after a failure, since a full disk must not stop the notifications. */
    notify_queue_end_storing(persister->queue);
    json_decref(persister->saving);
    persister->saving = NULL;
    persister->saved_revision = persister->saving_revision;
    on_written(run, failure, context);
}

void persist_changes(Persister *persister, int64_t now_ns) {
    /* While writes fail, a command's change does not wait for the next try, since the recovery copy may take
     * it. */
    const Rig *rig = persister->scheduler->rig;
    bool is_urgent = rig->command_revision > persister->saved_revision;
    if (persister->saving || (now_ns < persister->retry_at && !is_urgent))
        return;
    json_t *changes = persist_take_changes(persister->scheduler, persister->queue);
    if (!changes)
        return;
    persister->saving = json_deep_copy(changes);
    persister->saving_revision = rig->revision;
    database_store_changes(persister->database, changes, on_changes_written, persister);
}

void persist_delete_expired(Persister *persister, int64_t wall_seconds) {
    database_expire(persister->database, wall_seconds, on_written, persister);
}

static void await_writes(const Persister *persister, sd_event *events) {
    while ((persister->runs_in_writing || persister->saving) && sd_event_run(events, UINT64_MAX) >= 0)
        continue;
}

void persist_finish(Persister *persister, sd_event *events) {
    /* A run that is stored now may open an incident, which must be stored too. */
    await_writes(persister, events);
    persist_changes(persister, INT64_MAX);
    await_writes(persister, events);
}
