#include "daemon/status.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/clock.h"

typedef struct {
    const RigDevice *device;
    Verdict verdict;
} Row;

static int compare_worst_first(const void *left, const void *right) {
    const Row *a = left, *b = right;
    if (a->verdict.state != b->verdict.state)
        return a->verdict.state < b->verdict.state ? -1 : 1;
    return strcmp(a->device->history.sighting.device.id, b->device->history.sighting.device.id);
}

static json_t *verdict_to_json(const Verdict *verdict) {
    return json_pack("{ss so}", "state", verdict_state_name(verdict->state), "reason",
                     json_text(verdict->reason));
}

static json_t *progress_to_json(const Runner *runner) {
    if (!runner)
        return json_null();
    RunProgress progress = runner_progress(runner);
    return json_pack("{sI sI so so}", "done", (json_int_t)progress.done, "total", (json_int_t)progress.total,
                     "check", json_text(progress.check), "phase", json_text(progress.phase));
}

static json_t *next_run_to_json(const Rig *rig, const RigDevice *device, int64_t now) {
    if (!rig_is_testable(device) || device->stuck_worker)
        return json_null();
    int64_t monotonic = clock_monotonic_ns();
    int64_t wait_ns = schedule_next_turn(&rig->schedule, &device->turn, device->place, monotonic) - monotonic;
    return json_string(clock_format(now + (wait_ns > 0 ? (wait_ns - 1) / NS_PER_SECOND + 1 : 0)).text);
}

static json_t *row_to_json(const Rig *rig, const Row *row, int64_t now) {
    const Device *device = &row->device->history.sighting.device;
    const Run *last_run = row->device->history.last_run;
    json_t *json = device_to_brief_json(device);
    json_object_set_new(json, "type", json_string(device_type_name(device->type)));
    json_object_set_new(json, "pci", json_text_or_null(device->pci));
    json_object_set_new(json, "uuid", json_text_or_null(device->uuid));
    json_object_update_new(json, verdict_to_json(&row->verdict));
    json_object_set_new(json, "activity", json_string(row->device->running ? "running" : "idle"));
    json_object_set_new(json, "progress", progress_to_json(row->device->runner));
    json_object_set_new(json, "next_run", next_run_to_json(rig, row->device, now));
    json_object_set_new(json, "last_run",
                        last_run ? run_to_json(last_run, RUN_WITHOUT_RESULTS) : json_null());
    return json;
}

static json_t *devices_to_json(const Rig *rig, int64_t now) {
    Row *rows = xcalloc(rig->device_count, sizeof *rows);
    size_t count = 0;
    for (size_t i = 0; i < rig->device_count; i++)
        if (rig->devices[i].selected)
            rows[count++] = (Row){&rig->devices[i], rig_device_verdict(rig, &rig->devices[i], now)};
    qsort(rows, count, sizeof *rows, compare_worst_first);
    json_t *devices = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(devices, row_to_json(rig, &rows[i], now));
    free(rows);
    return devices;
}

static json_t *problems_to_json(const Rig *rig) {
    json_t *problems = json_text_list(&rig->driver_problems);
    if (*rig->storage.text)
        json_array_append_new(problems,
                              json_sprintf("%s (runs not stored: %zu)", rig->storage.text, rig->lost_runs));
    for (size_t i = 0; i < rig->device_count; i++)
        if (rig->devices[i].stuck_worker)
            json_array_append_new(problems,
                                  json_sprintf("%s is not tested while its worker (pid %d) is stuck in the "
                                               "driver; reset the GPU or reboot",
                                               rig->devices[i].history.sighting.device.id,
                                               (int)rig->devices[i].stuck_worker));
    return problems;
}

json_t *status_to_json(const Rig *rig) {
    int64_t now = clock_wall_seconds();
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host);
    Verdict verdict = rig_verdict(rig, now);
    json_t *json = verdict_to_json(&verdict);
    json_object_set_new(json, "host", json_text(host));
    json_object_set_new(json, "version", json_string(PACKAGE_VERSION));
    json_object_set_new(json, "now", json_string(clock_format(now).text));
    json_object_set_new(json, "problems", problems_to_json(rig));
    json_object_set(json, "drivers", rig->drivers);
    json_object_set_new(json, "devices", devices_to_json(rig, now));
    return json;
}

json_t *status_health_to_json(const Rig *rig, bool *healthy) {
    Verdict verdict = rig_verdict(rig, clock_wall_seconds());
    *healthy = verdict_is_healthy(verdict.state);
    return verdict_to_json(&verdict);
}
