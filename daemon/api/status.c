#include "daemon/api/status.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/util/clock.h"
#include "daemon/api/device_status.h"
#include "daemon/health/rig_verdict.h"
#include "daemon/schedule/qualifying.h"

static json_t *problems_to_json(const Rig *rig, const NotifyQueue *queue) {
    json_t *problems = json_text_list(&rig->driver_problems);
    if (*rig->storage.text)
        json_array_append_new(problems,
                              json_sprintf("%s (runs not stored: %zu)", rig->storage.text, rig->lost_runs));
    if (rig->set_aside)
        json_array_append_new(problems, json_text(rig->set_aside));
    if (*rig->selector_problem.text)
        json_array_append_new(problems, json_text(rig->selector_problem.text));
    if (*rig->wrong_checks.text)
        json_array_append_new(problems, json_text(rig->wrong_checks.text));
    if (*rig->log_problem.text)
        json_array_append_new(problems, json_text(rig->log_problem.text));
    if (*rig->reading_problem.text)
        json_array_append_new(problems, json_text(rig->reading_problem.text));
    if (*rig->reloading.text)
        json_array_append_new(problems, json_text(rig->reloading.text));
    for (size_t i = 0; i < rig->device_count; i++)
        if (rig->devices[i].record.stuck_worker)
            json_array_append_new(problems,
                                  json_sprintf("%s is not tested while its worker (pid %d) is stuck in the "
                                               "driver; reset the GPU or reboot",
                                               device_label(&rig->devices[i].identity.device).text,
                                               (int)rig->devices[i].record.stuck_worker));
    notify_queue_add_problems(queue, problems);
    return problems;
}

/* What `problems` says in words, for programs. */
static json_t *daemon_to_json(const Rig *rig, const NotifyQueue *queue) {
    json_int_t stuck_workers = 0, messages = 0, failing_notifiers = 0;
    for (const TargetQueue *waiting = queue->targets; waiting < queue->targets + TARGET_COUNT; waiting++) {
        messages += (json_int_t)json_array_size(waiting->messages);
        failing_notifiers += waiting->failures >= NOTIFY_FAILURES_TO_SHOW;
    }
    for (size_t i = 0; i < rig->device_count; i++)
        stuck_workers += rig->devices[i].record.stuck_worker != 0;
    return json_pack("{sb sI sb sb sb sb sb sI sI sI sI}",                      //
                     "storage_failing", *rig->storage.text != '\0',             //
                     "lost_runs", (json_int_t)rig->lost_runs,                   //
                     "database_set_aside", rig->set_aside != NULL,              //
                     "reload_failed", *rig->reloading.text != '\0',             //
                     "unmatched_selector", *rig->selector_problem.text != '\0', //
                     "kernel_log_unread", *rig->log_problem.text != '\0',       //
                     "counters_unread", *rig->reading_problem.text != '\0',     //
                     "broken_drivers", (json_int_t)rig->driver_problems.count,  //
                     "stuck_workers", stuck_workers,                            //
                     "waiting_notifications", messages,                         //
                     "failing_notifiers", failing_notifiers);
}

static json_t *health_to_json(const Rig *rig, const DeviceVerdict *list, size_t count) {
    Health health = health_of_rig(rig, list, count);
    json_t *json = json_pack("{ss so}", "severity", severity_name(health.severity), "summary",
                             json_text(health.summary));
    json_object_update_new(json, next_step_to_json(&health.next));
    return json;
}

static json_t *accepted_to_json(const Rig *rig, const Setup *setup) {
    json_t *list = known_defects_list_accepted(setup->defects), *entry;
    size_t i;
    json_array_foreach(list, i, entry) {
        json_object_update_new(entry, json_pack("{sn sn s[]}", "incident", "at", "devices"));
        json_object_update(entry, json_object_get(rig->accepted, json_get_text(entry, "id")));
    }
    return list;
}

/* All but the devices. */
static json_t *rig_to_json(const StatusSources *sources, const DeviceVerdict *list, size_t count,
                           int64_t now) {
    const Rig *rig = sources->scheduler->rig;
    const NotifyQueue *queue = sources->queue;
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host);
    Verdict verdict = rig_verdict(rig, now);
    json_t *json = verdict_to_json(&verdict);
    json_object_set_new(json, "host", json_text(host));
    json_object_set_new(json, "version", json_string(PACKAGE_VERSION));
    json_object_set_new(json, "now", json_string(clock_format(now).text));
    json_object_set_new(json, "problems", problems_to_json(rig, queue));
    json_object_set_new(json, "holds", holds_to_json(&rig->holds));
    json_object_set_new(json, "accepted", accepted_to_json(rig, sources->setup));
    json_object_set_new(json, "lost_records",
                        rig->lost.at ? fields_to_json(lost_records_fields, &rig->lost) : json_null());
    json_object_set_new(json, "qualification", qualifying_summary(sources->scheduler, moment_now()));
    json_object_set_new(json, "starting", json_boolean(!rig->discovered && !holds_find(&rig->holds, NULL)));
    json_object_set(json, "drivers", rig->drivers);
    json_object_set_new(json, "daemon", daemon_to_json(rig, queue));
    json_object_set_new(json, "health", health_to_json(rig, list, count));
    json_object_set_new(json, "gpus", json_integer(device_verdicts_count_gpus(list, count)));
    json_object_set_new(json, "expected_gpus", json_integer(rig->config->expected_gpus));
    return json;
}

json_t *status_to_json(const StatusSources *sources) {
    const Scheduler *scheduler = sources->scheduler;
    const Rig *rig = scheduler->rig;
    int64_t now = clock_wall_seconds();
    size_t count;
    DeviceVerdict *list = device_verdicts_list(rig, now, &count);
    json_t *json = rig_to_json(sources, list, count, now), *devices = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *device = device_status_cached(scheduler, &list[i]);
        json_object_update_new(device, device_status_live(scheduler, &list[i], now));
        json_array_append_new(devices, device);
    }
    json_object_set_new(json, "devices", devices);
    free(list);
    return json;
}

/* Takes the object, and gives its text without the braces. */
static char *members_of(json_t *object) {
    char *line = json_to_line(object), *members = xasprintf("%.*s", (int)strlen(line) - 2, line + 1);
    free(line);
    json_decref(object);
    return members;
}

static void add_members(Text *text, json_t *object) {
    char *members = members_of(object);
    text_add(text, members);
    free(members);
}

static void add_cached(Text *text, const Scheduler *scheduler, const DeviceVerdict *entry,
                       StatusCache *cache) {
    if (!entry->known) {
        add_members(text, device_status_cached(scheduler, entry));
        return;
    }
    char **kept = &cache->devices.items[entry->known - scheduler->rig->devices];
    if (!*kept)
        *kept = members_of(device_status_cached(scheduler, entry));
    text_add(text, *kept);
}

char *status_to_line(const StatusSources *sources, StatusCache *cache) {
    const Scheduler *scheduler = sources->scheduler;
    const Rig *rig = scheduler->rig;
    if (cache->revision != rig->revision || cache->devices.count != rig->device_count) {
        status_cache_clear(cache);
        *cache =
            (StatusCache){rig->revision, {xcalloc(rig->device_count, sizeof(char *)), rig->device_count}};
    }
    int64_t now = clock_wall_seconds();
    size_t count;
    DeviceVerdict *list = device_verdicts_list(rig, now, &count);
    Text text = {0};
    text_add(&text, "{");
    add_members(&text, rig_to_json(sources, list, count, now));
    text_add(&text, ",\"devices\":[");
    for (size_t i = 0; i < count; i++) {
        text_add(&text, i ? ",{" : "{");
        add_cached(&text, scheduler, &list[i], cache);
        text_add(&text, ",");
        add_members(&text, device_status_live(scheduler, &list[i], now));
        text_add(&text, "}");
    }
    text_add(&text, "]}\n");
    free(list);
    return text_take(&text);
}

void status_cache_clear(StatusCache *cache) {
    text_list_clear(&cache->devices);
}

json_t *status_health_to_json(const Rig *rig, bool *healthy) {
    Verdict verdict = rig_verdict(rig, clock_wall_seconds());
    *healthy = verdict_is_healthy(verdict.state);
    return verdict_to_json(&verdict);
}

json_t *status_incident_to_json(const Rig *rig, int64_t id) {
    const Incident *incident = incident_list_find(rig->incidents, id);
    if (!incident)
        return NULL;
    json_t *stored = incident_to_stored(incident);
    json_object_del(stored, "state");
    json_t *copy = json_deep_copy(stored);
    json_decref(stored);
    return copy;
}
