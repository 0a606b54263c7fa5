#include "daemon/device_status.h"

#include <inttypes.h>

#include "common/util/clock.h"
#include "daemon/dispatch.h"
#include "daemon/health.h"

/* The rest are at /api/v1/incidents. */
enum { MAX_INCIDENTS_SHOWN = 10 };

/* A card that no driver lists has the same members, with nothing in them. */
static const RigDevice *record_of(const Standing *standing) {
    static const RigDevice nothing;
    return standing->known ? standing->known : &nothing;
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

static int64_t next_run(const Rig *rig, const RigDevice *device, int64_t now) {
    if (!rig_is_testable(device) || device->dossier.stuck_worker ||
        holds_find(&rig->holds, &device->sighting.device) ||
        dossier_find_quarantine(&device->dossier, QUARANTINE_OPEN))
        return 0;
    int64_t monotonic = clock_monotonic_ns();
    int64_t wait_ns = schedule_next_turn(&rig->schedule, &device->turn, device->place, monotonic) -
                      monotonic + device->turns_to_sit_out * rig->schedule.timing.interval_ns;
    return now + (wait_ns > 0 ? (wait_ns - 1) / NS_PER_SECOND + 1 : 0);
}

static json_t *activity_to_json(const Rig *rig, const Standing *standing) {
    const RigDevice *device = record_of(standing);
    const Hold *hold = holds_find(&rig->holds, standing->device);
    const char *activity = "idle";
    json_t *reason = json_null();
    if (device->runner || (device->task.kind && !hold)) {
        activity = "running";
        reason = device->task.incident ? json_sprintf("a rerun for incident %" PRId64, device->task.incident)
                                       : json_sprintf("a %s run", profile_name(device->task.profile));
    } else if (hold) {
        activity = "paused";
        reason = json_sprintf("by the hold '%s'%s%s", hold->name, *hold->reason ? ": " : "", hold->reason);
    } else if (*device->dossier.busy && device->presence != PRESENCE_ABSENT) {
        activity = "busy";
        reason = json_text(device->dossier.busy);
    }
    return json_pack("{ss so}", "activity", activity, "activity_reason", reason);
}

static json_t *notices_to_json(const Rig *rig, const RigDevice *device) {
    const Dossier *dossier = &device->dossier;
    json_t *notices = json_array();
    for (const Quarantine *each = dossier->quarantines;
         each < dossier->quarantines + dossier->quarantine_count; each++) {
        bool whole = text_equal(each->check, QUARANTINE_OPEN);
        json_array_append_new(notices,
                              json_sprintf("%s is quarantined, since the machine went down in it on %s; to "
                                           "try again, run 'gpuvet trigger --devices %s%s%s'",
                                           whole ? "opening the device" : each->check,
                                           clock_format(each->since).text, device->sighting.device.id,
                                           whole ? "" : " --check ", whole ? "" : each->check));
    }
    if (dossier->hang_streak)
        json_array_append_new(notices,
                              json_string("it keeps hanging, so its runs are cut short and made less often"));
    if (*dossier->caveat && device->sighting.device.type != DEVICE_CPU)
        json_array_append_new(notices, json_sprintf("%s%s", dossier->caveat,
                                                    rig->config->deep.mode == DEEP_AUTO
                                                        ? "; deep is scheduled only with 'deep = always'"
                                                        : ""));
    if (*dossier->fixed)
        json_array_append_new(notices, json_sprintf("known defects that are fixed here: %s", dossier->fixed));
    return notices;
}

static json_t *incidents_to_json(const Casebook *casebook) {
    json_t *list = json_array();
    for (size_t i = 0; i < casebook->count && i < MAX_INCIDENTS_SHOWN; i++)
        json_array_append_new(list, incident_to_json(&casebook->incidents[i], INCIDENT_BRIEF));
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

json_t *device_status_settled(const Rig *rig, const Standing *standing) {
    const RigDevice *device = record_of(standing);
    const Dossier *dossier = &device->dossier;
    json_t *json = device_to_brief_json(standing->device);
    if (!standing->known)
        json_object_set_new(json, "driver", json_null());
    json_object_update_new(json, json_pack("{ss so so}", "type", device_type_name(standing->device->type),
                                           "pci", json_text_or_null(standing->device->pci), "uuid",
                                           json_text_or_null(standing->device->uuid)));
    json_object_set_new(json, "missing", json_boolean(device->presence == PRESENCE_ABSENT));
    json_object_update_new(json, activity_to_json(rig, standing));
    json_object_set_new(json, "queued", json_integer((json_int_t)device->trigger_count));
    json_object_set_new(json, "notices", notices_to_json(rig, device));
    json_object_set_new(json, "incident_count", json_integer((json_int_t)dossier->casebook.count));
    json_object_set_new(json, "incidents", incidents_to_json(&dossier->casebook));
    json_object_set_new(json, "quarantines", dossier_quarantines_to_json(dossier));
    json_object_set_new(json, "findings", finding_list_describe(&dossier->findings));
    json_object_set_new(json, "baselines", baselines_in_force(&dossier->baselines));
    json_object_update_new(json, scorecard_to_json(&dossier->scorecard));
    json_object_set_new(json, "last_seen", time_to_json(device->sighting.last_seen));
    json_object_set_new(json, "last_tested", time_to_json(dossier->tested_at));
    json_object_set_new(json, "last_run",
                        device->last_run ? run_to_json(device->last_run, RUN_WITHOUT_RESULTS) : json_null());
    return json;
}

json_t *device_status_live(const Rig *rig, const Standing *standing, int64_t now) {
    const RigDevice *device = record_of(standing);
    json_t *json = verdict_to_json(&standing->verdict);
    json_object_set_new(json, "severity",
                        json_string(health_severity_name(health_of_device(standing, now).severity)));
    json_object_set_new(json, "progress", progress_to_json(device->runner));
    json_object_set_new(json, "next_run", time_to_json(next_run(rig, device, now)));
    json_object_set_new(json, "next_deep", time_to_json(dispatch_next_deep(rig, device, now)));
    return json;
}
