#include "daemon/scribe.h"

#include "common/util/clock.h"
#include "daemon/announcer.h"
#include "daemon/ledger.h"

#define SAVE_RETRY_NS (2 * NS_PER_SECOND)

static void on_written(Run *run, const Problem *failure, void *context) {
    Scribe *scribe = context;
    ledger_note_write(scribe->rig, run != NULL, failure);
    /* A run is shown only now, so that it comes with its id. One that was not stored counts all the same. */
    if (run) {
        scribe->runs_in_writing--;
        announcer_take_run(scribe->rig, run);
    }
    scribe->on_write(scribe->context);
}

void scribe_store_run(Scribe *scribe, Run *run) {
    scribe->runs_in_writing++;
    database_store_run(scribe->database, run, on_written, scribe);
}

void scribe_store_sightings(Scribe *scribe) {
    const Rig *rig = scribe->rig;
    KnownDevice *sightings = NULL;
    size_t count = 0;
    for (size_t i = 0; i < rig->device_count; i++)
        if (rig->devices[i].presence == PRESENCE_FOUND)
            *APPEND(sightings, count) = rig->devices[i].sighting;
    if (count)
        database_store_sightings(scribe->database, sightings, count, on_written, scribe);
}

static void on_saved(Run *run, const Problem *failure, void *context) {
    Scribe *scribe = context;
    if (failure) {
        ledger_restore(scribe->rig, scribe->saving);
        scribe->save_from = clock_monotonic_ns() + SAVE_RETRY_NS;
    }
    scribe->has_saved |= !failure;
    /* Also after a failure: a full disk must not silence the rig. */
    scribe->rig->outbox.cleared_to_send = scribe->rig->outbox.being_stored;
    json_decref(scribe->saving);
    scribe->saving = NULL;
    on_written(run, failure, context);
}

void scribe_save_changes(Scribe *scribe, int64_t now_ns) {
    json_t *changes = scribe->saving || now_ns < scribe->save_from ? NULL : ledger_collect(scribe->rig);
    if (!changes)
        return;
    scribe->saving = json_deep_copy(changes);
    database_store_changes(scribe->database, changes, on_saved, scribe);
}

void scribe_tidy(Scribe *scribe, int64_t wall_seconds) {
    database_tidy(scribe->database, wall_seconds, on_written, scribe);
}

/* A fault that was found just now must reach its incident, and that the disk. */
void scribe_finish(Scribe *scribe, sd_event *loop) {
    for (int attempt = 0; attempt < 2; attempt++) {
        while ((scribe->runs_in_writing || scribe->saving) && sd_event_run(loop, UINT64_MAX) >= 0)
            continue;
        if (!attempt)
            scribe_save_changes(scribe, INT64_MAX);
    }
}
