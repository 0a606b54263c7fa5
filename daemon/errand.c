#include "daemon/errand.h"

#include <stdlib.h>

#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "daemon/replay.h"
#include "daemon/shelf_keeping.h"
#include "runner/run/catalogue.h"

Profile errand_first_profile(const Setup *setup, const char *check) {
    TextList name = {0}, found = {0};
    Problem ignored;
    Profile profile = 0;
    text_list_add(&name, check);
    while (profile < PROFILE_COUNT && !catalogue_select(setup->catalogue, profile, &name, &found, &ignored))
        profile++;
    text_list_clear(&name);
    text_list_clear(&found);
    return profile < PROFILE_COUNT ? profile : PROFILE_QUICK;
}

static json_t *list_quarantines(const RigDevice *device) {
    json_t *avoid = json_array();
    for (size_t i = 0; i < device->dossier.quarantine_count; i++) {
        const Quarantine *quarantine = &device->dossier.quarantines[i];
        json_array_append_new(
            avoid, json_pack("[ss o]", quarantine->check, "*",
                             json_sprintf("quarantined: the machine went down in it on %s; to try it again, "
                                          "run 'gpuvet trigger --check %s'",
                                          clock_format(quarantine->since).text, quarantine->check)));
    }
    return avoid;
}

static bool is_a_rerun(const Task *task) {
    return task->incident || task->replayed || task->kind == TASK_FINDING;
}

void errand_start(sd_event *loop, const Setup *setup, Markers *markers, RigDevice *device,
                  RunCallback *callback, void *context) {
    Task *task = &device->task;
    /* The record of a check that the machine did not survive says quick, whose timeout may be too short. */
    if (task->incident && task->profile == PROFILE_QUICK)
        task->profile = errand_first_profile(setup, task->check);
    const TextList *configured = &setup->checks[task->profile];
    TextList own = {0};
    Problem ignored; /* the globs were tried when the trigger was taken */
    bool is_rerun = is_a_rerun(task);
    if (task->replayed)
        replay_list_companions(setup, task, &own);
    else if (task->globs.count)
        catalogue_select(setup->catalogue, task->profile, &task->globs, &own, &ignored);
    if (is_rerun && !own.count && !text_list_has(configured, task->check))
        text_list_add(&own, task->check);

    json_t *avoid = list_quarantines(device);
    char *case_files = shelf_folder(setup->config.state_dir);
    const FuzzSettings *fuzz = &setup->config.fuzz;
    task->findings_fail = fuzz->findings_fail;
    device->marker = markers_next_path(markers, device->sighting.device.id);
    RunRequest request = {
        .device = &device->sighting.device,
        .profile = task->profile,
        .seed = task->seed,
        .checks = own.count ? &own : configured,
        .timeout_ns = setup->config.timeout_ns,
        .named = task->globs.count && !task->replayed ? &task->globs : &setup->config.checks,
        .duration_ns = task->incident ? TASK_RERUN_NS : task->duration_ns,
        .defects = setup->defects,
        .only_check = is_rerun ? task->check : NULL,
        .only_variant = *task->variant ? task->variant : NULL,
        .unoptimised = task->unoptimised || (task->kind == TASK_DIAGNOSIS && task->step == STEP_UNOPTIMISED),
        .thorough = task->replayed != 0,
        .max_timeouts = DOSSIER_MAX_TIMEOUTS,
        .marker = device->marker,
        .fuzz = {.jobs = fuzz->jobs,
                 .case_files = case_files,
                 .case_hash = task->case_hash,
                 .reduces_hangs = fuzz->reduces_hangs},
        .avoid = avoid};
    device->runner = runner_open(loop, &request, callback, context);
    json_decref(avoid);
    free(case_files);
    text_list_clear(&own);
}

void errand_label(const RigDevice *device, Run *run) {
    const Task *task = &device->task;
    RunDetails *details = &run->details;
    details->reason = is_a_rerun(task)                   ? RUN_REASON_RERUN
                      : task->kind == TASK_TRIGGER       ? RUN_REASON_TRIGGER
                      : task->kind == TASK_DRIVER_CHANGE ? RUN_REASON_DRIVER_CHANGE
                                                         : RUN_REASON_SCHEDULE;
    details->incident = task->incident;
    details->replayed = task->replayed;
    if (task->incident || task->kind == TASK_FINDING)
        details->rerun = task->kind == TASK_DIAGNOSIS ? RERUN_REPEAT + task->step
                         : task->kind == TASK_RETRY   ? RERUN_RETRY
                                                      : RERUN_NEW_DRIVER;
    if (task->replayed)
        details->rerun = task->unoptimised ? RERUN_UNOPTIMISED : RERUN_REPLAY;
    details->partial = !is_a_rerun(task) && (task->globs.count || profile_has_duration(task->profile));
    details->findings_fail = task->profile == PROFILE_FUZZ && task->findings_fail;
    details->paused = device->pausing && run_was_put_off(run);
}

Run *errand_obituary(const RigDevice *device, const Casualty *casualty, const char *first_check) {
    bool at_opening = text_equal(casualty->check, QUARANTINE_OPEN);
    Run *run = run_new();
    run->device = device->sighting.device;
    run->started = run->finished = casualty->at;
    run->details = (RunDetails){.reason = RUN_REASON_MACHINE_DOWN, .partial = true};
    Result *result = APPEND(run->results, run->result_count);
    *result = result_new(at_opening ? first_check : casualty->check, NULL);
    result_set(result, OUTCOME_CRASH, at_opening ? PHASE_OPEN : NULL, "crash:machine",
               "the machine went down while %s, which is now quarantined",
               at_opening ? "opening the device" : "running this check");
    run_summarise(run);
    return run;
}
