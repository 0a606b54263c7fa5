#include "daemon/loop.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/model/fuzz_result.h"
#include "daemon/cleanup.h"
#include "daemon/notify/changes.h"
#include "daemon/notify/log_changes.h"
#include "daemon/notify/sender.h"
#include "daemon/persist.h"
#include "daemon/schedule/next_task.h"
#include "daemon/schedule/qualifying.h"
#include "daemon/schedule/run_task.h"
#include "daemon/state/fuzz_cases.h"
#include "daemon/watcher.h"
#include "runner/discovery/pci.h"
#include "runner/qualify/monitor.h"

enum { TIMER_ACCURACY_US = 1000 };
#define FIRST_CLEANUP_NS (60 * NS_PER_SECOND)
#define CLEANUP_INTERVAL_NS (3600 * NS_PER_SECOND)
#define STOPPING_GRACE_NS (3 * NS_PER_SECOND)

struct Loop {
    LoopParts parts;
    Rig *rig;
    Scheduler *scheduler;
    sd_event *events;
    sd_event_source *timer;
    Discovery *discovery;
    StuckDrivers stuck_drivers;
    LoggedState logged;
    Sender *sender;
    Watcher *watcher;
    QualifyMonitor *monitor; /* while a qualification is under way */
    CrashMarkers markers;
    TextList old_markers; /* of earlier boots, to be removed once their quarantines are stored */
    WorkQueue *cleanup;
    Persister persister;
    int64_t expire_at, trim_at, slept_ns;
    Moment started;
    bool trimming, stopped;
};

static void on_event(void *context) {
    loop_advance(context);
}

/* A run is shown only once it is written, so that it comes with its id. One that was not stored counts too.
 */
static void on_write(Run *run, void *context) {
    Loop *loop = context;
    if (run) {
        const RigDevice *device = rig_find(loop->rig, run->device.id);
        if (scheduler_of(loop->scheduler, device)->task.kind == TASK_QUALIFY)
            qualifying_take_run(loop->scheduler, device, run, moment_now());
        scheduler_take_run(loop->scheduler, run, moment_now());
        log_changes_run(loop->rig, run);
        run_free(run);
    }
    while (loop->persister.has_saved && !loop->stopped && loop->old_markers.count)
        cleanup_remove_marker(loop->cleanup, loop->old_markers.items[--loop->old_markers.count]);
    loop_advance(loop);
}

uint64_t loop_saved_revision(const Loop *loop) {
    return loop->persister.saving ? loop->persister.saved_revision : loop->rig->revision;
}

/* A shutdown may kill a worker before it signals the daemon, but it cannot cause a wrong answer or a finding.
 */
static bool has_sure_fault(const Run *run) {
    for (const Result *result = run->results; result < run->results + run->result_count; result++)
        if (result_is_of_finding(result) ? outcome_is_fault(result->outcome)
                                         : result->outcome == OUTCOME_FAIL && !result->known_id)
            return true;
    return false;
}

static void on_run(Run *run, pid_t stuck_worker, void *context) {
    Loop *loop = context;
    RigDevice *device = rig_find(loop->rig, run->device.id);
    device_record_set_stuck_worker(&device->record, stuck_worker);
    cleanup_remove_marker(loop->cleanup, run_task_end(scheduler_of(loop->scheduler, device), run));
    if (loop->stopped && run_was_put_off(run) && !has_sure_fault(run)) {
        scheduler_requeue_task(loop->scheduler, device);
        run_free(run);
    } else {
        persist_run(&loop->persister, run);
    }
    loop_advance(loop);
}

static void end_discovery(Loop *loop, int64_t now_ns) {
    discovery_close(loop->discovery);
    loop->discovery = NULL;
    rounds_end_discovery(&loop->scheduler->rounds, now_ns);
}

static void on_inventory(const Inventory *inventory, void *context) {
    Loop *loop = context;
    Moment now = moment_now();
    scheduler_take_inventory(loop->scheduler, inventory, now.wall);
    FOR_EACH_DEVICE(device, loop->rig) {
        if (device->presence == PRESENCE_ABSENT)
            rig_note_virtual_machine(loop->rig, device, pci_is_kept_for_guests(device->identity.device.pci));
    }
    if (inventory->complete) {
        size_t count;
        UnlistedGpu *gpus = unlisted_find_gpus(inventory, &count);
        rig_take_unlisted(loop->rig, gpus, count);
        end_discovery(loop, now.monotonic_ns);
        rounds_plan_retry(&loop->scheduler->rounds, rig_lacks_card(loop->rig), now.monotonic_ns);
    }
    persist_devices(&loop->persister, false);
    scheduler_offer_turns(loop->scheduler, now.monotonic_ns);
    loop_advance(loop);
}

static void advance_rounds(Loop *loop, int64_t now_ns) {
    Rounds *rounds = &loop->scheduler->rounds;
    /* A hold on the whole rig keeps every driver unloaded, as an upgrade needs. */
    bool held = holds_find(&loop->rig->holds, NULL);
    if (held && loop->discovery)
        end_discovery(loop, now_ns);
    if (held) {
        rounds_await_discovery(rounds, now_ns);
        watcher_stop_reading(loop->watcher);
    }
    if (held || loop->trimming || !(rounds_begin(rounds, now_ns) || rounds_take_retry(rounds, now_ns)))
        return;
    /* A round with a discovery gives out its turns as the drivers answer. */
    if (rounds_begin_discovery(rounds, now_ns))
        loop->discovery = discovery_open_skipping_stuck(loop->events, loop->rig->config->driver_timeout_ns,
                                                        &loop->stuck_drivers, on_inventory, loop);
    else
        scheduler_offer_turns(loop->scheduler, now_ns);
}

static void advance_device(Loop *loop, RigDevice *device, Moment now) {
    DeviceSchedule *schedule = scheduler_of(loop->scheduler, device);
    if (device->record.stuck_worker && !stuck_worker_exists((pid_t)device->record.stuck_worker))
        device_record_set_stuck_worker(&device->record, 0);
    const Hold *hold = rig_hold_on(loop->rig, device);
    if (hold) {
        char *reason = xasprintf("paused by the hold '%s'", hold->name);
        run_task_interrupt(schedule, reason);
        free(reason);
    } else if (qualifying_interruption(loop->scheduler, device)) {
        run_task_interrupt(schedule, qualifying_interruption(loop->scheduler, device));
    }
    if (!loop->trimming && next_task_assign(loop->scheduler, device, random_fresh_seed(), now))
        run_task_start(schedule, device, loop->parts.setup, &loop->markers, loop->events, on_run, loop);
}

static void advance_qualification(Loop *loop, Moment now) {
    Qualification *qualification = loop->scheduler->qualification;
    if (qualification && !loop->monitor)
        loop->monitor =
            qualify_monitor_open(loop->events, qualification, loop->parts.qualifying_log, on_event, loop);
    if (!qualifying_advance(loop->scheduler, now))
        return;
    qualify_monitor_close(loop->monitor);
    loop->monitor = NULL;
    qualifying_end(loop->scheduler, now);
}

static void on_trimmed(void *context) {
    Loop *loop = context;
    loop->trimming = false;
    loop_advance(loop);
}

static bool is_idle(const Loop *loop) {
    for (size_t i = 0; i < loop->rig->device_count; i++)
        if (loop->scheduler->devices[i].task.kind)
            return false;
    return !loop->discovery && !loop->persister.saving && !loop->monitor;
}

static void advance_storage(Loop *loop, Moment now) {
    persist_changes(&loop->persister, now.monotonic_ns);
    if (now.monotonic_ns >= loop->expire_at) {
        loop->expire_at = now.monotonic_ns + CLEANUP_INTERVAL_NS;
        /* A clock that jumps ahead must not make the history expire. */
        int64_t elapsed =
            (now.monotonic_ns + now.slept_ns - loop->started.monotonic_ns - loop->started.slept_ns) /
            NS_PER_SECOND;
        persist_delete_expired(&loop->persister, MIN(now.wall, loop->started.wall + elapsed));
    }
    if (!is_idle(loop))
        return;
    malloc_trim(0);
    if (now.monotonic_ns >= loop->trim_at) {
        loop->trim_at = now.monotonic_ns + CLEANUP_INTERVAL_NS;
        loop->trimming = true;
        cleanup_prune_fuzz_cases(loop->cleanup, loop->parts.state_dir, fuzz_cases_list_needed(loop->rig));
        cleanup_trim_caches(loop->cleanup, loop->parts.cache_dir, loop->rig->config->cache_mib << 20,
                            on_trimmed, loop);
    }
}

/* The monotonic clock stands still while the machine is suspended, but results get older. */
static void catch_up_on_suspend(Loop *loop) {
    int64_t more_ns = clock_slept_ns() - loop->slept_ns;
    if (more_ns < NS_PER_SECOND)
        return;
    loop->slept_ns += more_ns;
    rounds_skip(&loop->scheduler->rounds, more_ns);
}

void loop_advance(Loop *loop) {
    Rig *rig = loop->rig;
    Moment now = moment_now();
    rig->revision++;
    if (loop->stopped)
        return;
    catch_up_on_suspend(loop);
    next_task_prepare(loop->scheduler, now);
    advance_qualification(loop, now);
    advance_rounds(loop, now.monotonic_ns);
    /* Each round starts at another device, so that two devices of one card take turns. */
    for (size_t i = 0; i < rig->device_count; i++)
        advance_device(loop, &rig->devices[(loop->scheduler->rounds.round + i) % rig->device_count], now);
    int64_t held = changes_notify(loop->scheduler, loop->parts.queue, random_fresh_seed(), now);
    advance_storage(loop, now);
    log_changes(&loop->logged, rig);

    int64_t retry = sender_advance(loop->sender, now.monotonic_ns),
            wake = next_task_wake_time(loop->scheduler, now);
    wake = MIN(wake, MIN(retry, held));
    if (loop->persister.retry_at > now.monotonic_ns)
        wake = MIN(wake, loop->persister.retry_at);
    sd_event_source_set_time(loop->timer, (uint64_t)wake / 1000 + 1);
    sd_event_source_set_enabled(loop->timer, SD_EVENT_ONESHOT);
    loop->parts.on_change(loop->parts.context);
}

static int on_timer(sd_event_source *source, uint64_t due, void *context) {
    (void)source, (void)due;
    loop_advance(context);
    return 0;
}

static void quarantine_interrupted_checks(Loop *loop) {
    size_t count;
    InterruptedCheck *list = crash_markers_find_interrupted(&loop->markers, &count);
    for (const InterruptedCheck *each = list; each < list + count; each++) {
        RigDevice *device = rig_find(loop->rig, each->device);
        *APPEND(loop->old_markers.items, loop->old_markers.count) = each->path;
        if (!device || device_record_find_quarantine(&device->record, each->check))
            continue;
        /* The first time may have been a power cut. */
        if (!device_record_note_death(&device->record, each->check, &device->identity.device, each->at)) {
            log_lines_warn(&loop->rig->log, (LogFields){.device = each->device, .check = each->check},
                           "the machine went down while %s was in '%s'; a second time would quarantine that",
                           device_label(&device->identity.device).text, each->check);
            continue;
        }
        device_record_quarantine(&device->record, each->check, &device->identity.device, each->at);
        /* Storing this run ends the device's task, so store at most one for each device. */
        DeviceSchedule *schedule = scheduler_of(loop->scheduler, device);
        if (!schedule->task.kind)
            persist_run(&loop->persister,
                        run_task_from_crash_marker(schedule, device, loop->parts.setup, each));
    }
    free(list);
}

Loop *loop_open(sd_event *events, const LoopParts *parts, Problem *problem) {
    Loop *loop = xmalloc(sizeof *loop);
    Rig *rig = parts->scheduler->rig;
    int64_t first_cleanup = clock_monotonic_ns() + FIRST_CLEANUP_NS;
    *loop = (Loop){.parts = *parts,
                   .rig = rig,
                   .scheduler = parts->scheduler,
                   .events = events,
                   .sender = sender_open(events, parts->queue, on_event, loop),
                   .markers = crash_markers_open(parts->state_dir, rig->system.boot),
                   .cleanup = work_queue_open(events, problem),
                   .persister = {parts->scheduler, parts->queue, parts->database, on_write, .context = loop},
                   .started = moment_now(),
                   .slept_ns = clock_slept_ns(),
                   .expire_at = first_cleanup,
                   .trim_at = first_cleanup};
    int error =
        sd_event_add_time(events, &loop->timer, CLOCK_MONOTONIC, 0, TIMER_ACCURACY_US, on_timer, loop);
    if (error < 0)
        problem_set(problem, "cannot start a timer: %s; raise the limit on open files", strerror(-error));
    if (error >= 0 && loop->cleanup) {
        loop->watcher = watcher_open(events, parts->scheduler, parts->kernel_log, on_event, loop);
        if (parts->is_recovered)
            persist_devices(&loop->persister, true);
        quarantine_interrupted_checks(loop);
        return loop;
    }
    loop_stop(loop);
    loop_close(loop);
    return NULL;
}

static void stop_runners(Loop *loop) {
    DeviceSchedule *first = loop->scheduler->devices, *end = first + loop->rig->device_count;
    int64_t deadline = clock_monotonic_ns() + STOPPING_GRACE_NS, left;
    for (DeviceSchedule *schedule = first; schedule < end; schedule++)
        run_task_interrupt(schedule, "gpuvetd was stopped");
    for (DeviceSchedule *schedule = first; schedule < end; schedule++) {
        while (schedule->runner && (left = deadline - clock_monotonic_ns()) > 0 &&
               sd_event_run(loop->events, (uint64_t)left / 1000) >= 0)
            continue;
        char *marker = run_task_end(schedule, NULL);
        if (marker)
            crash_markers_remove(marker);
        free(marker);
    }
}

void loop_stop(Loop *loop) {
    if (!loop)
        return;
    loop->stopped = true;
    loop->timer = sd_event_source_disable_unref(loop->timer);
    discovery_close(loop->discovery);
    loop->discovery = NULL;
    watcher_close(loop->watcher);
    qualify_monitor_close(loop->monitor);
    stop_runners(loop);
    sender_close(loop->sender);
    persist_finish(&loop->persister, loop->events);
    work_queue_close(loop->cleanup);
}

void loop_close(Loop *loop) {
    if (!loop)
        return;
    log_changes_clear(&loop->logged);
    crash_markers_close(&loop->markers);
    text_list_clear(&loop->old_markers);
    free(loop->stuck_drivers.items);
    free(loop);
}
