#include "daemon/api/device_status.h"

#include <inttypes.h>

#include "common/util/clock.h"
#include "daemon/schedule/next_task.h"

/* The rest are at /api/v1/incidents. */
enum { MAX_INCIDENTS_SHOWN = 10 };

/* A card that no driver lists has the same members, with nothing in them. */
static const DeviceSchedule *schedule_of(const Scheduler *scheduler, const DeviceVerdict *entry) {
    static const DeviceSchedule nothing;
    return entry->known ? scheduler_of(scheduler, entry->known) : &nothing;
}

static const RigDevice *device_of(const DeviceVerdict *entry) {
    static const RigDevice nothing;
    return entry->known ? entry->known : &nothing;
}

static json_t *progress_to_json(const Runner *runner) {
    if (!runner)
        return json_null();
    RunProgress progress = runner_progress(runner);
    return json_pack("{sI sI so so}", "done", (json_int_t)progress.done, "total", (json_int_t)progress.total,
                     "check", json_text(progress.check), "phase", json_text(progress.phase));
}

static json_t *time_to_json(int64_t seconds) {
    return seconds ? json_string(clock_format(seconds).text) : json_null();
}

static int64_t next_run(const Scheduler *scheduler, const RigDevice *device, int64_t now) {
    const Rig *rig = scheduler->rig;
    if (!rig_is_testable(device) || device->record.stuck_worker ||
        holds_find(&rig->holds, &device->identity.device) ||
        device_record_find_quarantine(&device->record, QUARANTINE_OPEN))
        return 0;
    int64_t monotonic = clock_monotonic_ns();
    int64_t wait_ns = scheduler_next_quick(scheduler, device, monotonic) - monotonic;
    return now + (wait_ns > 0 ? (wait_ns - 1) / NS_PER_SECOND + 1 : 0);
}

static json_t *activity_to_json(const Scheduler *scheduler, const DeviceVerdict *entry) {
    const Rig *rig = scheduler->rig;
    const RigDevice *device = device_of(entry);
    const DeviceSchedule *schedule = schedule_of(scheduler, entry);
    const Hold *hold = holds_find(&rig->holds, entry->device);
    const char *activity = "idle";
    json_t *reason = json_null();
    if (schedule->runner || (schedule->task.kind && !hold)) {
        activity = "running";
        reason = schedule->task.kind == TASK_INCIDENT
                     ? json_sprintf("a rerun for incident %" PRId64, schedule->task.incident.incident)
                 : schedule->task.kind == TASK_QUALIFY
                     ? json_sprintf("the step %s of a qualification", schedule->task.qualify.step)
                 : schedule->task.kind == TASK_SLICE
                     ? json_string("a slice beside another process")
                     : json_sprintf("a %s run", profile_name(schedule->task.profile));
    } else if (hold) {
        activity = "paused";
        reason = json_sprintf("by the hold '%s'%s%s", hold->name, *hold->reason ? ": " : "", hold->reason);
    } else if (*device->record.busy && device->presence != PRESENCE_ABSENT) {
        activity = "busy";
        reason = json_text(device->record.busy);
    }
    return json_pack("{ss so}", "activity", activity, "activity_reason", reason);
}

static json_t *reports_to_notices(const Rig *rig, const DeviceRecord *record, const CardUse *use) {
    TextList notices = {0};
    sign_history_add_notices(&record->signs, clock_wall_seconds(), &notices);
    counters_add_notices(&record->counters, &notices);
    if (rig->config->share && record->slices.are_wanted && use->in_use && share_obstacle(SHARE_ALWAYS, use))
        *APPEND(notices.items, notices.count) =
            xasprintf("it cannot be tested beside another process: %s", share_obstacle(SHARE_ALWAYS, use));
    json_t *json = json_text_list(&notices);
    text_list_clear(&notices);
    return json;
}

static json_t *notices_to_json(const Rig *rig, const RigDevice *device, const CardUse *use) {
    const DeviceRecord *record = &device->record;
    json_t *notices = reports_to_notices(rig, record, use);
    for (const Quarantine *each = record->quarantines; each < record->quarantines + record->quarantine_count;
         each++) {
        bool whole = text_equal(each->check, QUARANTINE_OPEN);
        json_array_append_new(notices,
                              json_sprintf("%s is quarantined, since the machine went down in it on %s; to "
                                           "try again, run 'gpuvet trigger --devices %s%s%s'",
                                           whole ? "opening the device" : each->check,
                                           clock_format(each->since).text, device->identity.device.id,
                                           whole ? "" : " --check ", whole ? "" : each->check));
    }
    for (const Quarantine *each = record->first_deaths;
         each < record->first_deaths + record->first_death_count; each++)
        if (!device_record_find_quarantine(record, each->check) &&
            text_equal(each->driver, device_driver(&device->identity.device).text) &&
            clock_wall_seconds() - each->since < FIRST_DEATH_SECONDS)
            json_array_append_new(
                notices,
                json_sprintf("the machine went down on %s while %s %s; a second time would quarantine that",
                             clock_format(each->since).text,
                             text_equal(each->check, QUARANTINE_OPEN) ? "opening" : "running",
                             text_equal(each->check, QUARANTINE_OPEN) ? "the device" : each->check));
    if (record->hung_runs)
        json_array_append_new(notices,
                              json_string("it keeps hanging, so its runs are cut short and made less often"));
    if (*record->deep_risk && device->identity.device.type != DEVICE_CPU)
        json_array_append_new(notices, json_sprintf("%s%s", record->deep_risk,
                                                    rig->config->deep.mode == DEEP_AUTO
                                                        ? "; deep is scheduled only with 'deep = always'"
                                                        : ""));
    if (*record->unit_gaps)
        json_array_append_new(notices, json_text(record->unit_gaps));
    if (*record->unadvertised)
        json_array_append_new(
            notices,
            json_sprintf(
                "functions that the driver does not advertise give wrong answers, which breaks no rule: %s",
                record->unadvertised));
    if (*record->fixed)
        json_array_append_new(notices, json_sprintf("known defects that are fixed here: %s", record->fixed));
    return notices;
}

static json_t *incidents_to_json(const Rig *rig, const char *id) {
    json_t *list = json_array();
    const Incident *incident;
    for (size_t i = 0; i < MAX_INCIDENTS_SHOWN && (incident = incident_list_at(rig->incidents, id, i)); i++)
        json_array_append_new(list, incident_to_json(incident));
    return list;
}

static json_t *baselines_in_force(const Baselines *baselines) {
    json_t *list = json_array();
    for (size_t i = 0; baselines->count && i < JUDGED_SPEED_COUNT; i++) {
        const Baseline *baseline = &baselines->sets[baselines->count - 1].of[i];
        if (baseline->usual <= 0)
            continue;
        json_t *json = speed_to_json(&speed_metrics[i], baseline->usual);
        json_object_set_new(json, "low", json_real(baseline_low(baseline)));
        json_array_append_new(list, json);
    }
    return list;
}

json_t *device_status_cached(const Scheduler *scheduler, const DeviceVerdict *entry) {
    const Rig *rig = scheduler->rig;
    const RigDevice *device = device_of(entry);
    const DeviceRecord *record = &device->record;
    json_t *json = device_to_brief_json(entry->device);
    if (!entry->known)
        json_object_set_new(json, "driver", json_null());
    json_object_update_new(json, json_pack("{ss so so}", "type", device_type_name(entry->device->type), "pci",
                                           json_text_or_null(entry->device->pci), "uuid",
                                           json_text_or_null(entry->device->uuid)));
    json_object_set_new(json, "missing", json_boolean(device->presence == PRESENCE_ABSENT));
    json_object_update_new(json, activity_to_json(scheduler, entry));
    json_object_set_new(json, "queued",
                        json_integer((json_int_t)schedule_of(scheduler, entry)->queued_count));
    json_object_set_new(json, "notices", notices_to_json(rig, device, &schedule_of(scheduler, entry)->use));
    json_object_set_new(json, "incident_count", json_integer((json_int_t)rig_incident_count(rig, device)));
    json_object_set_new(json, "incidents", incidents_to_json(rig, entry->device->id));
    json_object_set_new(json, "quarantines", device_record_quarantines_to_json(record));
    json_object_set_new(json, "findings", fuzz_findings_describe(&record->findings));
    json_object_set_new(json, "baselines", baselines_in_force(&record->baselines));
    json_object_update_new(json, latest_results_to_json(&record->latest));
    json_object_set_new(json, "verified_operations", json_real(record->verified_operations));
    json_object_update_new(json, sign_history_to_json(&record->signs));
    json_object_set_new(json, "sensors", sensors_to_json(&record->counters.last));
    json_object_set_new(json, "last_read", time_to_json(record->counters.read_at));
    json_object_set_new(json, "last_seen", time_to_json(device->identity.last_seen));
    json_object_set_new(json, "last_tested", time_to_json(record->tested_at));
    json_object_set_new(json, "last_run",
                        device->last_run ? run_to_json(device->last_run, RUN_WITHOUT_RESULTS) : json_null());
    if (device->unstored_run)
        json_object_set_new(json, "unstored_run", run_to_json(device->unstored_run, RUN_WITH_RESULTS));
    return json;
}

json_t *device_status_live(const Scheduler *scheduler, const DeviceVerdict *entry, int64_t now) {
    const Rig *rig = scheduler->rig;
    const RigDevice *device = device_of(entry);
    json_t *json = verdict_to_json(&entry->verdict);
    json_object_set_new(json, "progress", progress_to_json(schedule_of(scheduler, entry)->runner));
    json_object_set_new(json, "next_run", time_to_json(next_run(scheduler, device, now)));
    json_object_set_new(json, "next_deep", time_to_json(next_task_deep_time(rig, device, now)));
    return json;
}
