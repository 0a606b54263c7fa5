#include "daemon/monitor.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "common/clock.h"
#include "common/log.h"
#include "common/random.h"
#include "daemon/announcer.h"

enum { TIMER_ACCURACY_US = 1000 };

struct Monitor {
    MonitorParts parts;
    sd_event *loop;
    sd_event_source *timer;
    Survey *survey;
    Announcer announcer;
};

static void note_write(Rig *rig, const Run *run, const Problem *failure) {
    if (failure) {
        rig->storage = *failure;
        rig->lost_runs += run != NULL;
    } else if (*rig->storage.text && (run || !rig->lost_runs)) {
        /* A sighting may fit on a disk where a run does not, so only a run clears a run's failure. */
        log_info("the database can be written again (runs not stored: %zu)", rig->lost_runs);
        rig->storage = (Problem){0};
        rig->lost_runs = 0;
    }
}

/* A run is shown only now, so that it comes with its id. One that was not stored counts all the same. */
static void on_written(Run *run, const Problem *failure, void *context) {
    Monitor *monitor = context;
    Rig *rig = monitor->parts.rig;
    note_write(rig, run, failure);
    if (run) {
        RigDevice *device = rig_find(rig, run->device.id);
        device->running = false;
        rig_apply_run(rig, run);
        announcer_log_run(rig, device);
    }
    announcer_update(&monitor->announcer, rig);
}

static void on_run(Run *run, pid_t stuck_worker, void *context) {
    Monitor *monitor = context;
    RigDevice *device = rig_find(monitor->parts.rig, run->device.id);
    runner_close(device->runner);
    device->runner = NULL;
    device->stuck_worker = stuck_worker;
    database_store_run(monitor->parts.database, run, on_written, monitor);
}

static void start_run(Monitor *monitor, RigDevice *device) {
    RunRequest request = {.device = &device->history.sighting.device,
                          .profile = PROFILE_QUICK,
                          .seed = random_fresh_seed(),
                          .checks = monitor->parts.checks,
                          .timeout_ns = monitor->parts.config->timeout_ns,
                          .named = &monitor->parts.config->checks,
                          .defects = monitor->parts.defects};
    device->running = true;
    device->runner = runner_open(monitor->loop, &request, on_run, monitor);
}

/* A device that is not free when its turn comes loses that turn. */
static void start_due_runs(Monitor *monitor, int64_t now) {
    Rig *rig = monitor->parts.rig;
    int64_t wake_at = rig->schedule.next_round_at;
    for (size_t i = 0; i < rig->device_count; i++) {
        RigDevice *device = &rig->devices[i];
        if (device->stuck_worker && kill(device->stuck_worker, 0) < 0)
            device->stuck_worker = 0;
        if (schedule_take_turn(&device->turn, now) && rig_is_testable(device) && !device->running &&
            !device->stuck_worker)
            start_run(monitor, device);
        if (device->turn.waiting && device->turn.due_at < wake_at)
            wake_at = device->turn.due_at;
    }
    sd_event_source_set_time(monitor->timer, (uint64_t)wake_at / 1000 + 1);
    sd_event_source_set_enabled(monitor->timer, SD_EVENT_ONESHOT);
}

static void offer_turns(Rig *rig, int64_t now) {
    for (size_t i = 0; i < rig->device_count; i++)
        if (rig_is_testable(&rig->devices[i]) && !rig->devices[i].awaited)
            schedule_offer_turn(&rig->schedule, &rig->devices[i].turn, rig->devices[i].place, now);
}

static void store_sightings(Monitor *monitor) {
    const Rig *rig = monitor->parts.rig;
    Sighting *sightings = NULL;
    size_t count = 0;
    for (size_t i = 0; i < rig->device_count; i++)
        if (rig->devices[i].presence == PRESENCE_FOUND)
            *APPEND(sightings, count) = rig->devices[i].history.sighting;
    if (count)
        database_store_sightings(monitor->parts.database, sightings, count, on_written, monitor);
}

static void on_survey(const Inventory *inventory, void *context) {
    Monitor *monitor = context;
    Rig *rig = monitor->parts.rig;
    int64_t now = clock_monotonic_ns();
    rig_apply_survey(rig, inventory, clock_wall_seconds());
    if (inventory->complete) {
        survey_close(monitor->survey);
        monitor->survey = NULL;
        schedule_end_survey(&rig->schedule, now);
    }
    store_sightings(monitor);
    offer_turns(rig, now);
    start_due_runs(monitor, now);
    announcer_update(&monitor->announcer, rig);
}

static int on_timer(sd_event_source *source, uint64_t due, void *context) {
    (void)source, (void)due;
    Monitor *monitor = context;
    Rig *rig = monitor->parts.rig;
    int64_t now = clock_monotonic_ns();
    if (schedule_begin_round(&rig->schedule, now)) {
        /* A round with a survey gives out its turns as the drivers answer. */
        if (schedule_begin_survey(&rig->schedule, now))
            monitor->survey =
                survey_open(monitor->loop, monitor->parts.config->driver_timeout_ns, on_survey, monitor);
        else
            offer_turns(rig, now);
    }
    start_due_runs(monitor, now);
    announcer_update(&monitor->announcer, rig);
    return 0;
}

Monitor *monitor_open(sd_event *loop, const MonitorParts *parts, Problem *problem) {
    Monitor *monitor = xmalloc(sizeof *monitor);
    *monitor = (Monitor){.parts = *parts, .loop = loop};
    int error =
        sd_event_add_time(loop, &monitor->timer, CLOCK_MONOTONIC, 0, TIMER_ACCURACY_US, on_timer, monitor);
    if (error >= 0)
        return monitor;
    free(monitor);
    problem_set(problem, "cannot start a timer: %s; raise the limit on open files", strerror(-error));
    return NULL;
}

void monitor_stop(Monitor *monitor) {
    if (!monitor)
        return;
    monitor->timer = sd_event_source_disable_unref(monitor->timer);
    survey_close(monitor->survey);
    monitor->survey = NULL;
    Rig *rig = monitor->parts.rig;
    for (size_t i = 0; i < rig->device_count; i++) {
        runner_close(rig->devices[i].runner);
        rig->devices[i].runner = NULL;
    }
}

void monitor_close(Monitor *monitor) {
    if (monitor)
        announcer_clear(&monitor->announcer);
    free(monitor);
}
