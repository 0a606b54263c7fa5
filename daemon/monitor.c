#include "daemon/monitor.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/clock.h"
#include "daemon/announcer.h"
#include "daemon/bulletin.h"
#include "daemon/chores.h"
#include "daemon/courier.h"
#include "daemon/dispatch.h"
#include "daemon/errand.h"
#include "daemon/ledger.h"

enum { TIMER_ACCURACY_US = 1000 };
#define FIRST_TIDY_NS (60 * NS_PER_SECOND)
#define TIDY_INTERVAL_NS (3600 * NS_PER_SECOND)
#define SAVE_RETRY_NS (2 * NS_PER_SECOND)

struct Monitor {
    MonitorParts parts;
    Rig *rig;
    sd_event *loop;
    sd_event_source *timer;
    Survey *survey;
    StuckListers stuck_listers;
    Announcer announcer;
    Courier *courier;
    Markers markers;
    TextList spent_markers; /* of earlier boots, to be removed once their quarantines are stored */
    JobQueue *chores;
    json_t *saving; /* a copy of the changes that are being written, or NULL */
    size_t runs_in_writing;
    int64_t save_from, tidy_at, trim_at;
    bool trimming, stopped;
};

static void on_written(Run *run, const Problem *failure, void *context) {
    Monitor *monitor = context;
    ledger_note_write(monitor->rig, run != NULL, failure);
    /* A run is shown only now, so that it comes with its id. One that was not stored counts all the same. */
    if (run) {
        monitor->runs_in_writing--;
        announcer_take_run(monitor->rig, run);
    }
    monitor_advance(monitor);
}

static void on_saved(Run *run, const Problem *failure, void *context) {
    Monitor *monitor = context;
    if (failure) {
        ledger_restore(monitor->rig, monitor->saving);
        monitor->save_from = clock_monotonic_ns() + SAVE_RETRY_NS;
    }
    while (!failure && !monitor->stopped && monitor->spent_markers.count)
        chores_remove_marker(monitor->chores, monitor->spent_markers.items[--monitor->spent_markers.count]);
    /* Also after a failure: a full disk must not silence the rig. */
    monitor->rig->outbox.cleared_to_send = monitor->rig->outbox.being_stored;
    json_decref(monitor->saving);
    monitor->saving = NULL;
    on_written(run, failure, context);
}

static void save_changes(Monitor *monitor, int64_t now) {
    json_t *changes = monitor->saving || now < monitor->save_from ? NULL : ledger_collect(monitor->rig);
    if (!changes)
        return;
    monitor->saving = json_deep_copy(changes);
    database_store_changes(monitor->parts.database, changes, on_saved, monitor);
}

bool monitor_is_saved(const Monitor *monitor) {
    return !monitor->saving;
}

static void store_run(Monitor *monitor, Run *run) {
    monitor->runs_in_writing++;
    database_store_run(monitor->parts.database, run, on_written, monitor);
}

static void on_run(Run *run, pid_t stuck_worker, void *context) {
    Monitor *monitor = context;
    RigDevice *device = rig_find(monitor->rig, run->device.id);
    runner_close(device->runner);
    device->runner = NULL;
    device->dossier.stuck_worker = stuck_worker;
    chores_remove_marker(monitor->chores, device->marker);
    device->marker = NULL;
    errand_label(device, run);
    store_run(monitor, run);
    monitor_advance(monitor);
}

static void offer_turns(Rig *rig, int64_t now) {
    for (size_t i = 0; i < rig->device_count; i++)
        if (rig_is_testable(&rig->devices[i]) && !rig->devices[i].awaited)
            schedule_offer_turn(&rig->schedule, &rig->devices[i].turn, rig->devices[i].place, now);
}

static void store_sightings(Monitor *monitor) {
    const Rig *rig = monitor->rig;
    Sighting *sightings = NULL;
    size_t count = 0;
    for (size_t i = 0; i < rig->device_count; i++)
        if (rig->devices[i].presence == PRESENCE_FOUND)
            *APPEND(sightings, count) = rig->devices[i].sighting;
    if (count)
        database_store_sightings(monitor->parts.database, sightings, count, on_written, monitor);
}

static void end_survey(Monitor *monitor, int64_t now) {
    survey_close(monitor->survey);
    monitor->survey = NULL;
    schedule_end_survey(&monitor->rig->schedule, now);
}

static void on_survey(const Inventory *inventory, void *context) {
    Monitor *monitor = context;
    Moment now = moment_now();
    rig_apply_survey(monitor->rig, inventory, now.wall);
    if (inventory->complete) {
        size_t count;
        UnlistedCard *cards = bus_find_unlisted(inventory, &count);
        rig_apply_bus(monitor->rig, cards, count);
        end_survey(monitor, now.monotonic_ns);
    }
    store_sightings(monitor);
    offer_turns(monitor->rig, now.monotonic_ns);
    monitor_advance(monitor);
}

/* A hold on the whole rig keeps every driver unloaded, as an upgrade needs. */
static void tend_rounds(Monitor *monitor, int64_t now) {
    Schedule *schedule = &monitor->rig->schedule;
    bool held = holds_find(&monitor->rig->holds, NULL);
    if (held && monitor->survey)
        end_survey(monitor, now);
    if (held)
        schedule_await_fresh_survey(schedule, now);
    if (held || monitor->trimming || !schedule_begin_round(schedule, now))
        return;
    /* A round with a survey gives out its turns as the drivers answer. */
    if (schedule_begin_survey(schedule, now))
        monitor->survey = survey_open_sparing(monitor->loop, monitor->parts.setup->config.driver_timeout_ns,
                                              &monitor->stuck_listers, on_survey, monitor);
    else
        offer_turns(monitor->rig, now);
}

static void tend_device(Monitor *monitor, RigDevice *device, Moment now) {
    Dossier *dossier = &device->dossier;
    if (dossier->stuck_worker && !stuck_worker_exists((pid_t)dossier->stuck_worker)) {
        dossier->stuck_worker = 0;
        dossier->unsaved = true;
    }
    const Hold *hold = holds_find(&monitor->rig->holds, &device->sighting.device);
    if (hold && device->runner && !device->pausing) {
        char *reason = xasprintf("paused by the hold '%s'", hold->name);
        device->pausing = true;
        runner_interrupt(device->runner, reason);
        free(reason);
    }
    if (!monitor->trimming && dispatch_assign(monitor->rig, device, random_fresh_seed(), now))
        errand_start(monitor->loop, monitor->parts.setup, &monitor->markers, device, on_run, monitor);
}

static void on_trimmed(void *context) {
    Monitor *monitor = context;
    monitor->trimming = false;
    monitor_advance(monitor);
}

static bool is_idle(const Monitor *monitor) {
    for (size_t i = 0; i < monitor->rig->device_count; i++)
        if (monitor->rig->devices[i].task.kind)
            return false;
    return !monitor->survey && !monitor->saving;
}

static void tend_storage(Monitor *monitor, Moment now) {
    save_changes(monitor, now.monotonic_ns);
    if (now.monotonic_ns >= monitor->tidy_at) {
        monitor->tidy_at = now.monotonic_ns + TIDY_INTERVAL_NS;
        database_tidy(monitor->parts.database, now.wall, on_written, monitor);
    }
    if (!is_idle(monitor))
        return;
    /* A run's results are many small blocks, which free() alone would keep. */
    malloc_trim(0);
    if (now.monotonic_ns >= monitor->trim_at) {
        monitor->trim_at = now.monotonic_ns + TIDY_INTERVAL_NS;
        monitor->trimming = true;
        chores_trim_caches(monitor->chores, monitor->parts.cache_dir,
                           monitor->parts.setup->config.cache_mib << 20, on_trimmed, monitor);
    }
}

void monitor_advance(Monitor *monitor) {
    Rig *rig = monitor->rig;
    Moment now = moment_now();
    rig->revision++;
    if (monitor->stopped)
        return;
    dispatch_settle(rig, now);
    tend_rounds(monitor, now.monotonic_ns);
    /* Each time from another device, so that two of one card take turns. */
    for (size_t i = 0; i < rig->device_count; i++)
        tend_device(monitor, &rig->devices[(rig->schedule.round + i) % rig->device_count], now);
    bulletin_update(rig, random_fresh_seed(), now);
    tend_storage(monitor, now);
    announcer_update(&monitor->announcer, rig);

    int64_t retry = courier_advance(monitor->courier, now.monotonic_ns), look = dispatch_next_look(rig, now);
    look = MIN(look, retry);
    if (monitor->save_from > now.monotonic_ns && monitor->save_from < look)
        look = monitor->save_from;
    sd_event_source_set_time(monitor->timer, (uint64_t)look / 1000 + 1);
    sd_event_source_set_enabled(monitor->timer, SD_EVENT_ONESHOT);
    monitor->parts.on_change(monitor->parts.context);
}

static int on_timer(sd_event_source *source, uint64_t due, void *context) {
    (void)source, (void)due;
    monitor_advance(context);
    return 0;
}

static void on_attempt(void *context) {
    monitor_advance(context);
}

static void quarantine_casualties(Monitor *monitor) {
    size_t count;
    Casualty *casualties = markers_find_casualties(&monitor->markers, &count);
    for (const Casualty *casualty = casualties; casualty < casualties + count; casualty++) {
        RigDevice *device = rig_find(monitor->rig, casualty->device);
        *APPEND(monitor->spent_markers.items, monitor->spent_markers.count) = casualty->path;
        if (!device || dossier_find_quarantine(&device->dossier, casualty->check))
            continue;
        dossier_quarantine(&device->dossier, casualty->check, &device->sighting.device, casualty->at);
        device->task.kind = TASK_TRIGGER;
        store_run(monitor,
                  errand_obituary(device, casualty, monitor->parts.setup->checks[PROFILE_QUICK].items[0]));
    }
    free(casualties);
}

Monitor *monitor_open(sd_event *loop, const MonitorParts *parts, Problem *problem) {
    Monitor *monitor = xmalloc(sizeof *monitor);
    int64_t first_tidy = clock_monotonic_ns() + FIRST_TIDY_NS;
    *monitor = (Monitor){.parts = *parts,
                         .rig = parts->rig,
                         .loop = loop,
                         .courier = courier_open(loop, parts->rig, on_attempt, monitor),
                         .markers = markers_open(parts->state_dir),
                         .chores = job_queue_open(loop, problem),
                         .tidy_at = first_tidy,
                         .trim_at = first_tidy};
    int error =
        sd_event_add_time(loop, &monitor->timer, CLOCK_MONOTONIC, 0, TIMER_ACCURACY_US, on_timer, monitor);
    if (error < 0)
        problem_set(problem, "cannot start a timer: %s; raise the limit on open files", strerror(-error));
    if (error >= 0 && monitor->chores) {
        quarantine_casualties(monitor);
        return monitor;
    }
    monitor_stop(monitor);
    monitor_close(monitor);
    return NULL;
}

/* A fault that was found just now must reach its incident, and that the disk. */
static void finish_writes(Monitor *monitor) {
    for (int attempt = 0; attempt < 2; attempt++) {
        while ((monitor->runs_in_writing || monitor->saving) && sd_event_run(monitor->loop, UINT64_MAX) >= 0)
            continue;
        if (!attempt)
            save_changes(monitor, INT64_MAX);
    }
}

void monitor_stop(Monitor *monitor) {
    if (!monitor)
        return;
    monitor->stopped = true;
    monitor->timer = sd_event_source_disable_unref(monitor->timer);
    survey_close(monitor->survey);
    monitor->survey = NULL;
    for (RigDevice *device = monitor->rig->devices;
         device < monitor->rig->devices + monitor->rig->device_count; device++) {
        runner_close(device->runner);
        device->runner = NULL;
        if (device->marker)
            markers_remove(device->marker);
    }
    courier_close(monitor->courier);
    finish_writes(monitor);
    job_queue_close(monitor->chores);
}

void monitor_close(Monitor *monitor) {
    if (!monitor)
        return;
    announcer_clear(&monitor->announcer);
    markers_close(&monitor->markers);
    text_list_clear(&monitor->spent_markers);
    free(monitor->stuck_listers.items);
    free(monitor);
}
