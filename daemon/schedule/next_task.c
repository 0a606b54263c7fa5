#include "daemon/schedule/next_task.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/model/fuzz_result.h"
#include "daemon/schedule/qualifying.h"
#include "daemon/state/card_reports.h"

/* The wall clock may jump, and a device may go stale, with no event to say so. */
#define LONGEST_SLEEP_NS (30 * NS_PER_SECOND)

static bool may_work(const Rig *rig, const RigDevice *device) {
    return rig_is_testable(device) && !device->record.stuck_worker && !rig_hold_on(rig, device);
}

/* A device that is busy or hanging gets only scheduled quick runs, which find out when that is over. */
static bool may_do_extra_work(const Rig *rig, const RigDevice *device) {
    return may_work(rig, device) && !*device->record.busy && !device->record.hung_runs &&
           !device_record_find_quarantine(&device->record, QUARANTINE_OPEN);
}

typedef bool Condition(const RigDevice *device, const Task *task);

static bool is_stuck(const RigDevice *device, const Task *task) {
    (void)task;
    return device->record.stuck_worker;
}

static bool is_in_use(const RigDevice *device, const Task *task) {
    return task->kind || device->record.stuck_worker;
}

/* A timed run lasts as long as it was asked to, which may be many intervals. */
static bool is_in_long_run(const RigDevice *device, const Task *task) {
    (void)device;
    return task->kind && task->kind != TASK_INCIDENT && task->kind != TASK_FINDING &&
           profile_has_duration(task->profile);
}

/* One card is several devices if several drivers list it. */
static bool card_is(const Scheduler *scheduler, const RigDevice *device, Condition *condition) {
    FOR_EACH_DEVICE(other, scheduler->rig) {
        if (condition(other, &scheduler_of(scheduler, other)->task) &&
            (other == device || device_may_be_one_card(&other->identity.device, &device->identity.device)))
            return true;
    }
    return false;
}

static bool is_running(const Scheduler *scheduler, Profile profile) {
    for (size_t i = 0; i < scheduler->rig->device_count; i++)
        if (scheduler->devices[i].task.kind && scheduler->devices[i].task.profile == profile)
            return true;
    return false;
}

/* Deep runs never overlap, since each needs much of the host's memory and time. */
static bool must_wait(const Scheduler *scheduler, Profile profile) {
    return profile == PROFILE_DEEP && is_running(scheduler, PROFILE_DEEP);
}

/* A card with a stuck worker gets no run that could find it free again, so it is not taken for busy. */
static bool is_excused(const Scheduler *scheduler, const RigDevice *device) {
    return (*device->record.busy && !card_is(scheduler, device, is_stuck)) ||
           rig_hold_on(scheduler->rig, device) || card_is(scheduler, device, is_in_long_run) ||
           qualifying_includes(scheduler, device);
}

void next_task_prepare(Scheduler *scheduler, Moment now) {
    holds_expire(&scheduler->rig->holds, now);
    FOR_EACH_DEVICE(device, scheduler->rig) {
        device_record_pause_stale_clock(&device->record, is_excused(scheduler, device), now.wall);
    }
    rig_judge_incidents(scheduler->rig, now.wall);
}

static Task take_queued(Scheduler *scheduler, RigDevice *device) {
    DeviceSchedule *schedule = scheduler_of(scheduler, device);
    if (!schedule->queued_count || must_wait(scheduler, schedule->queued->profile))
        return (Task){0};
    Task task = *schedule->queued;
    memmove(schedule->queued, schedule->queued + 1, --schedule->queued_count * sizeof task);
    scheduler->unsaved = true;
    char *replayed = task.replay.target.check;
    device_record_lift_quarantines(&device->record, &device->identity.device,
                                   task.kind == TASK_REPLAY ? &(TextList){&replayed, 1} : &task.trigger.globs,
                                   &scheduler->rig->log);
    return task;
}

static Task take_quick(Scheduler *scheduler, const RigDevice *device, uint64_t seed, Moment now) {
    DeviceSchedule *schedule = scheduler_of(scheduler, device);
    if (!rounds_take_turn(&schedule->turn, now.monotonic_ns) ||
        device_record_find_quarantine(&device->record, QUARANTINE_OPEN))
        return (Task){0};
    if (slices_want_resuming(&device->record.slices))
        return (Task){.kind = TASK_RESUME, .seed = seed};
    const RunSnapshot *snapshot = &device->record.snapshot;
    if (snapshot_is_outdated(snapshot, &device->identity.device, scheduler->rig->system.kernel))
        return (Task){.kind = TASK_DRIVER_CHANGE, .seed = snapshot->seed};
    if (!schedule->backoff_rounds)
        return (Task){.kind = TASK_SCHEDULED, .seed = seed};
    schedule->backoff_rounds--;
    return (Task){0};
}

static Task take_rerun(Scheduler *scheduler, const RigDevice *device, int64_t now) {
    const Rig *rig = scheduler->rig;
    size_t count;
    for (const Rerun *rerun = incident_list_reruns(rig->incidents, &count); count; rerun++, count--)
        if (text_equal(rerun->device, device->identity.device.id) &&
            !device_record_find_quarantine(&device->record, rerun->target.check) &&
            !must_wait(scheduler, rerun->profile) &&
            (!rerun->is_costly || window_is_open(rig->config->deep.window, now))) {
            incident_list_begin_rerun(rig->incidents, rerun);
            int64_t duration_ns = rerun->kind == RERUN_HUNT
                                      ? MIN(TASK_FOLLOW_UP_HUNT_NS, rig->config->hunt.duration_ns)
                                      : TASK_RERUN_NS;
            return (Task){TASK_INCIDENT, rerun->profile, rerun->seed, duration_ns, .incident = *rerun};
        }
    return (Task){0};
}

static bool allows_deep(const Config *config, const DeviceRecord *record) {
    return record->tested_at &&
           (config->deep.mode == DEEP_ALWAYS || (config->deep.mode == DEEP_AUTO && !*record->deep_risk));
}

/* Quick has checks of every part, and deep tests all the memory. */
static Task take_proof(Scheduler *scheduler, const RigDevice *device, uint64_t seed, Moment now) {
    const Config *config = scheduler->rig->config;
    DeviceSchedule *schedule = scheduler_of(scheduler, device);
    Profile profile = device->record.wants_deep_proof && allows_deep(config, &device->record) &&
                              window_is_open(config->deep.window, now.wall)
                          ? PROFILE_DEEP
                          : PROFILE_QUICK;
    if (!device->record.wants_proof || now.monotonic_ns < schedule->proof_at || must_wait(scheduler, profile))
        return (Task){0};
    /* A flood of signs must not keep the card under test. */
    schedule->proof_at =
        now.monotonic_ns + (config->watch_ns ? config->watch_ns : config->timing.interval_ns);
    return (Task){TASK_PROOF, profile, .seed = seed};
}

/* A check that crashes or hangs the driver could take the other process with it. */
static Task take_slice(Scheduler *scheduler, const RigDevice *device, uint64_t seed) {
    const Rig *rig = scheduler->rig;
    DeviceSchedule *schedule = scheduler_of(scheduler, device);
    if (!schedule->may_slice || !rig->config->share || !device->record.slices.are_wanted ||
        device->record.hung_runs || device_record_find_quarantine(&device->record, QUARANTINE_OPEN) ||
        incident_list_has_crash(rig->incidents, device->identity.device.id))
        return (Task){0};
    schedule->may_slice = false;
    return (Task){TASK_SLICE, PROFILE_QUICK, .seed = seed};
}

int64_t next_task_deep_time(const Rig *rig, const RigDevice *device, int64_t now) {
    const Config *config = rig->config;
    const DeviceRecord *record = &device->record;
    if (!allows_deep(config, record) || !rig_is_testable(device))
        return 0;
    uint64_t delay = hash_text((uint64_t)record->deep_at, device->identity.device.id) %
                     (uint64_t)(config->timing.jitter_ns / NS_PER_SECOND + 1);
    return deep_plan_next(&config->deep, record->deep_at, (int64_t)delay, now);
}

static int64_t fuzz_time(const Rig *rig, const RigDevice *device, int64_t now) {
    const Config *config = rig->config;
    const DeviceRecord *record = &device->record;
    if (!config->fuzz.interval_ns || !record->tested_at || device_record_find_quarantine(record, FUZZ_CHECK))
        return 0;
    DeepSettings plan = {.interval_ns = config->fuzz.interval_ns, .window = config->deep.window};
    return deep_plan_next(&plan, record->fuzzed_at, 0, now);
}

static int64_t hunt_time(const Rig *rig, const RigDevice *device, int64_t now) {
    DeepSettings plan = {.interval_ns = rig->config->hunt.interval_ns, .window = rig->config->deep.window};
    return plan.interval_ns && device->record.tested_at
               ? deep_plan_next(&plan, device->record.hunted_at, 0, now)
               : 0;
}

/* After a start or a pause, a quick run comes first. */
static bool has_had_quick(const DeviceSchedule *schedule) {
    return schedule->turn.round && (!schedule->turn.waiting || schedule->last_was_quick);
}

/* These run on one card at a time, since they keep the host busy too, or draw much power. */
static Task take_long_run(const Scheduler *scheduler, const RigDevice *device, Task task, int64_t due,
                          int64_t now) {
    return due == now && has_had_quick(scheduler_of(scheduler, device)) &&
                   !is_running(scheduler, task.profile)
               ? task
               : (Task){0};
}

static Task take_finding(const Scheduler *scheduler, const RigDevice *device) {
    const FuzzFinding *finding =
        fuzz_findings_next_untried(&device->record.findings, &device->identity.device);
    if (!finding || !has_had_quick(scheduler_of(scheduler, device)))
        return (Task){0};
    Task task = {TASK_FINDING, PROFILE_FUZZ, finding->seed,
                 .finding = {FUZZ_CHECK, .case_hash = finding->case_hash}};
    memcpy(task.finding.variant, finding->id, sizeof task.finding.variant);
    return task;
}

static Task take_extra_work(Scheduler *scheduler, const RigDevice *device, uint64_t seed, int64_t now) {
    const Rig *rig = scheduler->rig;
    Task deep = {TASK_SCHEDULED, PROFILE_DEEP, .seed = seed},
         hunt = {TASK_SCHEDULED, PROFILE_HUNT, seed, .duration_ns = rig->config->hunt.duration_ns},
         fuzz = {TASK_SCHEDULED, PROFILE_FUZZ, seed, .duration_ns = rig->config->fuzz.duration_ns};
    Task task = take_long_run(scheduler, device, deep, next_task_deep_time(rig, device, now), now);
    if (!task.kind)
        task = take_rerun(scheduler, device, now);
    if (!task.kind)
        task = take_finding(scheduler, device);
    if (!task.kind)
        task = take_long_run(scheduler, device, hunt, hunt_time(rig, device, now), now);
    return task.kind ? task : take_long_run(scheduler, device, fuzz, fuzz_time(rig, device, now), now);
}

static Task take_usual_work(Scheduler *scheduler, RigDevice *device, uint64_t seed, Moment now) {
    const DeviceSchedule *schedule = scheduler_of(scheduler, device);
    Task task = take_queued(scheduler, device);
    /* When both are due, quick runs and the others take turns, so that neither starves. */
    if (!task.kind && !schedule->last_was_quick)
        task = take_quick(scheduler, device, seed, now);
    if (!task.kind && may_do_extra_work(scheduler->rig, device))
        task = take_proof(scheduler, device, seed, now);
    if (!task.kind && may_do_extra_work(scheduler->rig, device))
        task = take_extra_work(scheduler, device, seed, now.wall);
    if (!task.kind)
        task = take_quick(scheduler, device, seed, now);
    return task.kind ? task : take_slice(scheduler, device, seed);
}

bool next_task_assign(Scheduler *scheduler, RigDevice *device, uint64_t seed, Moment now) {
    if (!may_work(scheduler->rig, device) || card_is(scheduler, device, is_in_use))
        return false;
    Task task = qualifying_includes(scheduler, device) ? qualifying_take_task(scheduler, device)
                                                       : take_usual_work(scheduler, device, seed, now);
    if (!task.kind)
        return false;
    DeviceSchedule *schedule = scheduler_of(scheduler, device);
    schedule->last_was_quick =
        task.profile == PROFILE_QUICK &&
        (task.kind == TASK_SCHEDULED || task.kind == TASK_DRIVER_CHANGE || task.kind == TASK_RESUME);
    schedule->task = task;
    device->has_newer_driver = false;
    card_reports_begin_run(device);
    return true;
}

/* A time that has come already needs no timer: it waits for an event, such as the end of a run. */
static void wake_by(int64_t *wake, int64_t time_ns, Moment now) {
    if (time_ns > now.monotonic_ns && time_ns < *wake)
        *wake = time_ns;
}

static void wake_by_wall_time(int64_t *wake, int64_t time, Moment now) {
    if (time)
        wake_by(wake, now.monotonic_ns + MIN(time - now.wall, 3600) * NS_PER_SECOND, now);
}

int64_t next_task_wake_time(const Scheduler *scheduler, Moment now) {
    const Rig *rig = scheduler->rig;
    int64_t wake = now.monotonic_ns + LONGEST_SLEEP_NS;
    wake_by(&wake, scheduler->rounds.next_round_at, now);
    wake_by(&wake, scheduler->rounds.retry_at, now);
    for (size_t i = 0; i < rig->holds.count; i++)
        if (rig->holds.items[i].until)
            wake_by(&wake, rig->holds.items[i].deadline_ns - now.slept_ns, now);
    FOR_EACH_DEVICE(device, rig) {
        const Turn *turn = &scheduler_of(scheduler, device)->turn;
        wake_by_wall_time(&wake, next_task_deep_time(rig, device, now.wall), now);
        wake_by_wall_time(&wake, fuzz_time(rig, device, now.wall), now);
        wake_by_wall_time(&wake, hunt_time(rig, device, now.wall), now);
        if (device->record.wants_proof)
            wake_by(&wake, scheduler_of(scheduler, device)->proof_at, now);
        if (turn->waiting)
            wake_by(&wake, turn->due_at, now);
    }
    return wake;
}
