#include "daemon/persist.h"

#include "common/util/clock.h"
#include "daemon/state/unsaved.h"

#define RETRY_NS (2 * NS_PER_SECOND)

json_t *persist_take_changes(Rig *rig, NotifyQueue *queue) {
    json_t *changes = unsaved_take(rig);
    PassHistory *passes = incident_list_passes(rig->incidents);
    /* These three share a row, so each write has them all. */
    if (rig->holds.unsaved || queue->unsaved || passes->unsaved) {
        rig->holds.unsaved = passes->unsaved = false;
        json_object_set_new(changes, "settings",
                            json_pack("{so so so}", "holds", holds_to_json(&rig->holds), "outbox",
                                      notify_queue_begin_storing(queue), "passes",
                                      pass_history_to_json(passes)));
    }
    if (json_object_size(changes))
        return changes;
    json_decref(changes);
    return NULL;
}

void persist_restore_changes(Rig *rig, NotifyQueue *queue, const json_t *changes) {
    unsaved_restore(rig, changes);
    queue->unsaved |= json_object_get(changes, "settings") != NULL;
}

static void on_written(Run *run, const Problem *failure, void *context) {
    Persister *persister = context;
    unsaved_note_write(persister->rig, run != NULL, failure);
    persister->runs_in_writing -= run != NULL;
    persister->on_write(run, persister->context);
}

void persist_run(Persister *persister, Run *run) {
    persister->runs_in_writing++;
    database_store_run(persister->database, run, on_written, persister);
}

void persist_devices(Persister *persister) {
    KnownDevice *found = NULL;
    size_t count = 0;
    FOR_EACH_DEVICE(device, persister->rig) {
        if (device->presence == PRESENCE_FOUND)
            *APPEND(found, count) = device->identity;
    }
    if (count)
        database_store_devices(persister->database, found, count, on_written, persister);
}

static void on_changes_written(Run *run, const Problem *failure, void *context) {
    Persister *persister = context;
    if (failure) {
        persist_restore_changes(persister->rig, persister->queue, persister->saving);
        persister->retry_at = clock_monotonic_ns() + RETRY_NS;
    }
    persister->has_saved |= !failure;
    /* Also after a failure, since a full disk must not stop the notifications. */
    notify_queue_end_storing(persister->queue);
    json_decref(persister->saving);
    persister->saving = NULL;
    on_written(run, failure, context);
}

void persist_changes(Persister *persister, int64_t now_ns) {
    if (persister->saving || now_ns < persister->retry_at)
        return;
    json_t *changes = persist_take_changes(persister->rig, persister->queue);
    if (!changes)
        return;
    persister->saving = json_deep_copy(changes);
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
