#include "daemon/schedule/scheduler.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define PROOF_DELAY_NS (3 * NS_PER_SECOND)
/* A process whose memory changes by more may be starting up, and about to take the rest. */
#define STEADY_MEMORY (INT64_C(64) << 20)

Scheduler scheduler_new(Rig *rig, const json_t *queued, uint64_t seed, Moment now) {
    Scheduler scheduler = {rig, rounds_new(rig->config->timing, seed, now.monotonic_ns),
                           .devices = xcalloc(rig->device_count, sizeof(DeviceSchedule))};
    for (size_t i = 0; i < rig->device_count; i++) {
        const json_t *tasks = json_object_get(queued, rig->devices[i].identity.device.id);
        for (size_t at = 0; at < json_array_size(tasks); at++)
            *APPEND(scheduler.devices[i].queued, scheduler.devices[i].queued_count) =
                task_from_json(json_array_get(tasks, at));
    }
    return scheduler;
}

json_t *scheduler_queues_to_json(const Scheduler *scheduler) {
    json_t *queued = json_object();
    FOR_EACH_DEVICE(device, scheduler->rig) {
        const DeviceSchedule *schedule = scheduler_of(scheduler, device);
        json_t *tasks = json_array();
        for (size_t i = 0; i < schedule->queued_count; i++)
            json_array_append_new(tasks, task_to_json(&schedule->queued[i]));
        json_object_set_new(queued, device->identity.device.id, tasks);
    }
    return queued;
}

static void clear_device(DeviceSchedule *schedule) {
    for (size_t i = 0; i < schedule->queued_count; i++)
        task_clear(&schedule->queued[i]);
    free(schedule->queued);
    task_clear(&schedule->task);
    free(schedule->marker);
    pass_history_clear(&schedule->qualifying_passes);
}

void scheduler_clear(Scheduler *scheduler) {
    for (size_t i = 0; scheduler->rig && i < scheduler->rig->device_count; i++)
        clear_device(&scheduler->devices[i]);
    free(scheduler->devices);
    qualification_close(scheduler->qualification);
    *scheduler = (Scheduler){0};
}

DeviceSchedule *scheduler_of(const Scheduler *scheduler, const RigDevice *device) {
    return &scheduler->devices[device - scheduler->rig->devices];
}

void scheduler_reconfigure(Scheduler *scheduler, Moment now) {
    Rig *rig = scheduler->rig;
    bool *was_selected = xcalloc(rig->device_count, sizeof *was_selected);
    for (size_t i = 0; i < rig->device_count; i++)
        was_selected[i] = rig->devices[i].selected;
    rig_take_reload(rig, NULL);
    for (size_t i = 0; i < rig->device_count; i++)
        if (rig->devices[i].selected && !was_selected[i])
            rounds_hasten_turn(&scheduler->devices[i].turn, now.monotonic_ns);
    free(was_selected);
    rounds_change_timing(&scheduler->rounds, rig->config->timing, now.monotonic_ns);
}

void scheduler_take_inventory(Scheduler *scheduler, const Inventory *inventory, int64_t now) {
    size_t count = scheduler->rig->device_count;
    rig_take_inventory(scheduler->rig, inventory, now);
    while (count < scheduler->rig->device_count)
        *APPEND(scheduler->devices, count) = (DeviceSchedule){0};
}

void scheduler_forget(Scheduler *scheduler, RigDevice *device, int64_t now) {
    DeviceSchedule *schedule = scheduler_of(scheduler, device);
    clear_device(schedule);
    rig_forget(scheduler->rig, device, now);
    memmove(schedule, schedule + 1,
            (scheduler->rig->device_count - (size_t)(schedule - scheduler->devices)) * sizeof *schedule);
}

static StaggerSlot slot_of(const Rig *rig, const RigDevice *device) {
    StaggerSlot slot = {0};
    FOR_EACH_DEVICE(other, rig) {
        slot.index += other < device && rig_is_testable(other);
        slot.count += rig_is_testable(other);
    }
    return slot;
}

void scheduler_offer_turns(Scheduler *scheduler, int64_t now_ns) {
    FOR_EACH_DEVICE(device, scheduler->rig) {
        if (rig_is_testable(device) && !device->awaited)
            rounds_offer_turn(&scheduler->rounds, &scheduler_of(scheduler, device)->turn,
                              slot_of(scheduler->rig, device), now_ns);
    }
}

int64_t scheduler_next_quick(const Scheduler *scheduler, const RigDevice *device, int64_t now_ns) {
    const DeviceSchedule *schedule = scheduler_of(scheduler, device);
    return rounds_next_turn(&scheduler->rounds, &schedule->turn, slot_of(scheduler->rig, device), now_ns) +
           schedule->backoff_rounds * scheduler->rounds.timing.interval_ns;
}

void scheduler_enqueue(Scheduler *scheduler, const RigDevice *device, const Task *task) {
    DeviceSchedule *schedule = scheduler_of(scheduler, device);
    *APPEND(schedule->queued, schedule->queued_count) = task_copy(task);
    scheduler->unsaved = true;
}

void scheduler_requeue_task(Scheduler *scheduler, const RigDevice *device) {
    DeviceSchedule *schedule = scheduler_of(scheduler, device);
    if (schedule->task.kind != TASK_TRIGGER && schedule->task.kind != TASK_REPLAY)
        return;
    scheduler_enqueue(scheduler, device, &schedule->task);
    Task task = schedule->queued[schedule->queued_count - 1];
    memmove(schedule->queued + 1, schedule->queued, (schedule->queued_count - 1) * sizeof task);
    *schedule->queued = task;
}

void scheduler_start_afresh(Scheduler *scheduler, RigDevice *device, Moment now) {
    DeviceSchedule *schedule = scheduler_of(scheduler, device);
    device_record_forget_faults(&device->record);
    schedule->backoff_rounds = 0;
    rounds_hasten_turn(&schedule->turn, now.monotonic_ns);
}

void scheduler_retest_known_defects(Scheduler *scheduler, RigDevice *device, Moment now) {
    device_record_doubt_last_run(&device->record);
    rounds_hasten_turn(&scheduler_of(scheduler, device)->turn, now.monotonic_ns);
}

void scheduler_take_reading(Scheduler *scheduler, const Reading *reading, Moment now) {
    RigDevice *device = rig_find(scheduler->rig, reading->device);
    if (!device)
        return;
    rig_take_reading(scheduler->rig, device, &reading->sensors, now.wall);
    DeviceSchedule *schedule = scheduler_of(scheduler, device);
    const CardUse *before = &schedule->use, *use = &reading->use;
    ShareMode share = scheduler->rig->config->share;
    schedule->may_slice = use->in_use && !share_obstacle(share, before) && !share_obstacle(share, use) &&
                          llabs(use->free_memory - before->free_memory) <= STEADY_MEMORY;
    /* A run that a job has put off need not wait for the next round. */
    if (*device->record.busy && !schedule->task.kind && use->is_known && !use->in_use &&
        (before->in_use || device->record.wants_proof))
        rounds_hasten_turn(&schedule->turn, now.monotonic_ns);
    schedule->use = *use;
}

void scheduler_delay_proof(Scheduler *scheduler, const RigDevice *device, Moment now) {
    DeviceSchedule *schedule = scheduler_of(scheduler, device);
    schedule->proof_at = MAX(schedule->proof_at, now.monotonic_ns + PROOF_DELAY_NS);
}

/* 1, 3, 7 and then 15 turns. */
static int64_t backoff_after(int64_t hung_runs) {
    return (INT64_C(1) << (hung_runs < 4 ? hung_runs : 4)) - 1;
}

void scheduler_take_run(Scheduler *scheduler, const Run *run, Moment now) {
    Rig *rig = scheduler->rig;
    RigDevice *device = rig_find(rig, run->device.id);
    if (!device)
        abort(); /* a device with a task is never forgotten */
    DeviceSchedule *schedule = scheduler_of(scheduler, device);
    const Task *task = &schedule->task;
    rig_take_run(rig, device, run, task->kind == TASK_INCIDENT ? &task->incident : NULL);
    if (task->kind == TASK_FINDING && !run_was_put_off(run))
        fuzz_findings_note_tried(&device->record.findings, task->finding.variant, &run->device);
    if (!run_is_rerun(run))
        schedule->backoff_rounds = backoff_after(device->record.hung_runs);
    if (schedule->pausing && schedule->last_was_quick)
        rounds_hasten_turn(&schedule->turn, now.monotonic_ns);
    schedule->pausing = false;
    task_clear(&schedule->task);
}
