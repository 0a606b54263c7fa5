#include "daemon/schedule/run_task.h"

#include <stdlib.h>

#include "common/model/protocol.h"
#include "daemon/state/fuzz_cases.h"
#include "runner/run/check_list.h"

static json_t *list_quarantines(const DeviceRecord *record) {
    json_t *avoid = json_array();
    for (const Quarantine *each = record->quarantines; each < record->quarantines + record->quarantine_count;
         each++)
        json_array_append_new(avoid,
                              json_pack("[ss o]", each->check, "*",
                                        json_sprintf("quarantined: the machine went down in it on %s; to try "
                                                     "it again, run 'gpuvet trigger --check %s'",
                                                     clock_format(each->since).text, each->check)));
    return avoid;
}

/* The checks that the worker builds, of which a rerun runs only one. The caller clears the list. */
static TextList list_checks(const Setup *setup, const DeviceRecord *record, const Task *task) {
    const TextList *configured = &setup->checks[task->profile];
    const RerunTarget *target = task_target(task);
    TextList checks = {0};
    Problem ignored; /* the globs were checked when the trigger was taken */
    if (task->kind == TASK_TRIGGER && task->trigger.globs.count)
        check_list_select(setup->catalogue, task->profile, &task->trigger.globs, &checks, &ignored);
    else if (task->kind == TASK_QUALIFY)
        checks = text_list_copy(&task->qualify.checks);
    else if (task->kind == TASK_SLICE || task->kind == TASK_RESUME)
        checks = slices_remaining(&record->slices, configured);
    else if (task->kind == TASK_REPLAY && task->replay.built_with.count)
        checks = text_list_copy(&task->replay.built_with);
    else if (target && !text_list_has(configured, target->check))
        text_list_add(&checks, target->check);
    return checks.count ? checks : text_list_copy(configured);
}

void run_task_start(DeviceSchedule *schedule, const RigDevice *device, const Setup *setup,
                    CrashMarkers *markers, sd_event *events, RunCallback *callback, void *context) {
    Task *task = &schedule->task;
    const RerunTarget *target = task_target(task);
    /* The run that stands for a crash of the machine always says quick, which may lack its check. */
    if (task->kind == TASK_INCIDENT && target && task->profile == PROFILE_QUICK)
        task->profile = setup_first_profile(setup, target->check);
    const FuzzSettings *fuzz = &setup->config.fuzz;
    TextList checks = list_checks(setup, &device->record, task);
    json_t *avoid = list_quarantines(&device->record);
    char *case_folder = fuzz_cases_folder(setup->config.state_dir);
    schedule->findings_fail = fuzz->findings_fail;
    schedule->marker = crash_markers_next_path(markers, device->identity.device.id);
    RunRequest request = {
        .device = &device->identity.device,
        .profile = task->profile,
        .seed = task->seed,
        .checks = &checks,
        .timeout_ns = setup->config.timeout_ns,
        .named = task->kind == TASK_TRIGGER && task->trigger.globs.count ? &task->trigger.globs
                                                                         : &setup->config.checks,
        .duration_ns = task->duration_ns,
        .defects = setup->defects,
        .files = setup->check_files,
        .label = setup->config.label,
        .only_check = target ? target->check : NULL,
        .only_variant = target && *target->variant ? target->variant : NULL,
        .unoptimised = task_rerun_kind(task) == RERUN_UNOPTIMISED,
        .ignore_use = task->kind == TASK_TRIGGER && task->trigger.force,
        .share = task->kind == TASK_SLICE ? setup->config.share : SHARE_NEVER,
        .thorough = task->kind == TASK_REPLAY,
        .max_timeouts = MAX_TIMEOUTS_IN_RUN,
        .units = task->kind == TASK_INCIDENT  ? task->incident.units
                 : task->kind == TASK_QUALIFY ? task->qualify.units
                                              : (UnitSet){.count = 0},
        .repeats = task->kind == TASK_QUALIFY && task->qualify.repeats,
        .takes_all_memory = task->kind == TASK_QUALIFY && task->qualify.takes_all_memory,
        .marker = schedule->marker,
        .fuzz = {fuzz->jobs, 0, case_folder, target ? target->case_hash : 0, fuzz->reduces_hangs},
        .avoid = avoid};
    schedule->runner = runner_open(events, &request, callback, context);
    json_decref(avoid);
    free(case_folder);
    text_list_clear(&checks);
}

void run_task_interrupt(DeviceSchedule *schedule, const char *reason) {
    if (!schedule->runner || schedule->pausing)
        return;
    schedule->pausing = true;
    runner_interrupt(schedule->runner, reason);
}

char *run_task_end(DeviceSchedule *schedule, Run *run) {
    char *marker = schedule->marker;
    runner_close(schedule->runner);
    schedule->runner = NULL;
    schedule->marker = NULL;
    if (run) {
        task_label_run(&schedule->task, &run->details);
        run->details.findings_fail = run->profile == PROFILE_FUZZ && schedule->findings_fail;
        run->details.paused = schedule->pausing && run_was_put_off(run);
    }
    return marker;
}

Run *run_task_from_crash_marker(DeviceSchedule *schedule, const RigDevice *device, const Setup *setup,
                                const InterruptedCheck *interrupted) {
    bool at_opening = text_equal(interrupted->check, QUARANTINE_OPEN);
    schedule->task.kind = TASK_MACHINE_DOWN;
    Run *run = run_new();
    run->device = device->identity.device;
    run->started = run->finished = interrupted->at;
    run->details = (RunDetails){.reason = RUN_REASON_MACHINE_DOWN, .partial = true};
    Result *result = APPEND(run->results, run->result_count);
    *result = result_new(at_opening ? setup->checks[PROFILE_QUICK].items[0] : interrupted->check, NULL);
    result_set(result, OUTCOME_CRASH, at_opening ? PHASE_OPEN : NULL, SIGNATURE_MACHINE_DOWN,
               "the machine went down while %s, which is now quarantined",
               at_opening ? "opening the device" : "running this check");
    run_summarise(run);
    return run;
}
