#include "daemon/monitor.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/model/fuzz_result.h"
#include "common/util/clock.h"
#include "daemon/announcer.h"
#include "daemon/bulletin.h"
#include "daemon/chores.h"
#include "daemon/courier.h"
#include "daemon/dispatch.h"
#include "daemon/errand.h"
#include "daemon/scribe.h"
#include "daemon/shelf_keeping.h"
#include "runner/discovery/pci.h"

enum { TIMER_ACCURACY_US = 1000 };
#define FIRST_TIDY_NS (60 * NS_PER_SECOND)
#define TIDY_INTERVAL_NS (3600 * NS_PER_SECOND)
#define STOPPING_GRACE_NS (3 * NS_PER_SECOND)

struct Monitor {
    MonitorParts parts;
    Rig *rig;
    sd_event *loop;
    sd_event_source *timer;
    Discovery *survey;
    StuckDrivers stuck_drivers;
    Announcer announcer;
    Courier *courier;
    Markers markers;
    TextList spent_markers; /* of earlier boots, to be removed once their quarantines are stored */
    JobQueue *chores;
    Scribe scribe;
    int64_t tidy_at, trim_at, slept_ns;
    bool trimming, stopped;
};

/* After a write, or an attempt to deliver a message. */
static void on_event(void *context) {
    Monitor *monitor = context;
    while (monitor->scribe.has_saved && !monitor->stopped && monitor->spent_markers.count)
        chores_remove_marker(monitor->chores, monitor->spent_markers.items[--monitor->spent_markers.count]);
    monitor_advance(monitor);
}

bool monitor_is_saved(const Monitor *monitor) {
    return !monitor->scribe.saving;
}

/* A shutdown may kill a worker before it signals the daemon, but it cannot make an answer wrong, nor a
 * generated kernel fail again and again. */
static bool has_sure_fault(const Run *run) {
    for (size_t i = 0; i < run->result_count; i++)
        if (result_is_of_finding(&run->results[i]) && outcome_is_fault(run->results[i].outcome))
            return true;
    const Result *worst = run_worst_fault(run);
    return worst && worst->outcome == OUTCOME_FAIL;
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
    if (monitor->stopped && run_was_put_off(run) && !has_sure_fault(run))
        run_free(run);
    else
        scribe_store_run(&monitor->scribe, run);
    monitor_advance(monitor);
}

static void offer_turns(Rig *rig, int64_t now) {
    for (size_t i = 0; i < rig->device_count; i++)
        if (rig_is_testable(&rig->devices[i]) && !rig->devices[i].awaited)
            schedule_offer_turn(&rig->schedule, &rig->devices[i].turn, rig->devices[i].place, now);
}

static void end_survey(Monitor *monitor, int64_t now) {
    discovery_close(monitor->survey);
    monitor->survey = NULL;
    schedule_end_survey(&monitor->rig->schedule, now);
}

static void look_for_guests(Rig *rig) {
    for (RigDevice *device = rig->devices; device < rig->devices + rig->device_count; device++)
        if (device->presence == PRESENCE_ABSENT)
            rig_note_guest(rig, device, pci_is_kept_for_guests(device->sighting.device.pci));
}

static void on_survey(const Inventory *inventory, void *context) {
    Monitor *monitor = context;
    Moment now = moment_now();
    rig_apply_survey(monitor->rig, inventory, now.wall);
    look_for_guests(monitor->rig);
    if (inventory->complete) {
        size_t count;
        UnlistedGpu *cards = unlisted_find_gpus(inventory, &count);
        rig_apply_bus(monitor->rig, cards, count);
        end_survey(monitor, now.monotonic_ns);
    }
    scribe_store_sightings(&monitor->scribe);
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
        monitor->survey =
            discovery_open_skipping_stuck(monitor->loop, monitor->parts.setup->config.driver_timeout_ns,
                                          &monitor->stuck_drivers, on_survey, monitor);
    else
        offer_turns(monitor->rig, now);
}

static void interrupt(RigDevice *device, const char *reason) {
    if (!device->runner || device->pausing)
        return;
    device->pausing = true;
    runner_interrupt(device->runner, reason);
}

static void tend_device(Monitor *monitor, RigDevice *device, Moment now) {
    Dossier *dossier = &device->dossier;
    if (dossier->stuck_worker && !stuck_worker_exists((pid_t)dossier->stuck_worker)) {
        dossier->stuck_worker = 0;
        dossier->unsaved = true;
    }
    const Hold *hold = holds_find(&monitor->rig->holds, &device->sighting.device);
    if (hold) {
        char *reason = xasprintf("paused by the hold '%s'", hold->name);
        interrupt(device, reason);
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
    return !monitor->survey && !monitor->scribe.saving;
}

static void tend_storage(Monitor *monitor, Moment now) {
    scribe_save_changes(&monitor->scribe, now.monotonic_ns);
    if (now.monotonic_ns >= monitor->tidy_at) {
        monitor->tidy_at = now.monotonic_ns + TIDY_INTERVAL_NS;
        scribe_tidy(&monitor->scribe, now.wall);
    }
    if (!is_idle(monitor))
        return;
    malloc_trim(0);
    if (now.monotonic_ns >= monitor->trim_at) {
        monitor->trim_at = now.monotonic_ns + TIDY_INTERVAL_NS;
        monitor->trimming = true;
        TextList needed = {0};
        shelf_list_needed(monitor->rig, &needed);
        chores_prune_shelf(monitor->chores, monitor->parts.state_dir, needed);
        chores_trim_caches(monitor->chores, monitor->parts.cache_dir,
                           monitor->parts.setup->config.cache_mib << 20, on_trimmed, monitor);
    }
}

/* The monotonic clock stands still while the machine sleeps, but its devices go stale. */
static void catch_up_on_sleep(Monitor *monitor) {
    int64_t more_ns = clock_slept_ns() - monitor->slept_ns;
    if (more_ns < NS_PER_SECOND)
        return;
    monitor->slept_ns += more_ns;
    schedule_skip(&monitor->rig->schedule, more_ns);
}

void monitor_advance(Monitor *monitor) {
    Rig *rig = monitor->rig;
    Moment now = moment_now();
    rig->revision++;
    if (monitor->stopped)
        return;
    catch_up_on_sleep(monitor);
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
    if (monitor->scribe.save_from > now.monotonic_ns && monitor->scribe.save_from < look)
        look = monitor->scribe.save_from;
    sd_event_source_set_time(monitor->timer, (uint64_t)look / 1000 + 1);
    sd_event_source_set_enabled(monitor->timer, SD_EVENT_ONESHOT);
    monitor->parts.on_change(monitor->parts.context);
}

static int on_timer(sd_event_source *source, uint64_t due, void *context) {
    (void)source, (void)due;
    monitor_advance(context);
    return 0;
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
        /* An obituary ends the device's task when it is written, so a second would end another. */
        if (device->task.kind)
            continue;
        device->task.kind = TASK_TRIGGER;
        scribe_store_run(
            &monitor->scribe,
            errand_obituary(device, casualty, monitor->parts.setup->checks[PROFILE_QUICK].items[0]));
    }
    free(casualties);
}

Monitor *monitor_open(sd_event *loop, const MonitorParts *parts, Problem *problem) {
    Monitor *monitor = xmalloc(sizeof *monitor);
    int64_t first_tidy = clock_monotonic_ns() + FIRST_TIDY_NS;
    *monitor = (Monitor){
        .parts = *parts,
        .rig = parts->rig,
        .loop = loop,
        .courier = courier_open(loop, parts->rig, on_event, monitor),
        .markers = markers_open(parts->state_dir),
        .chores = job_queue_open(loop, problem),
        .scribe = {.rig = parts->rig, .database = parts->database, .on_write = on_event, .context = monitor},
        .slept_ns = clock_slept_ns(),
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

static void await_runners(Monitor *monitor) {
    int64_t end = clock_monotonic_ns() + STOPPING_GRACE_NS;
    for (size_t i = 0; i < monitor->rig->device_count; i++)
        interrupt(&monitor->rig->devices[i], "gpuvetd was stopped");
    for (size_t i = 0; i < monitor->rig->device_count; i++)
        for (int64_t left; monitor->rig->devices[i].runner && (left = end - clock_monotonic_ns()) > 0;)
            if (sd_event_run(monitor->loop, (uint64_t)left / 1000) < 0)
                return;
}

void monitor_stop(Monitor *monitor) {
    if (!monitor)
        return;
    monitor->stopped = true;
    monitor->timer = sd_event_source_disable_unref(monitor->timer);
    discovery_close(monitor->survey);
    monitor->survey = NULL;
    await_runners(monitor);
    for (RigDevice *device = monitor->rig->devices;
         device < monitor->rig->devices + monitor->rig->device_count; device++) {
        runner_close(device->runner);
        device->runner = NULL;
        if (device->marker)
            markers_remove(device->marker);
    }
    courier_close(monitor->courier);
    scribe_finish(&monitor->scribe, monitor->loop);
    job_queue_close(monitor->chores);
}

void monitor_close(Monitor *monitor) {
    if (!monitor)
        return;
    announcer_clear(&monitor->announcer);
    markers_close(&monitor->markers);
    text_list_clear(&monitor->spent_markers);
    free(monitor->stuck_drivers.items);
    free(monitor);
}
