#include "web/status_metrics.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/model/action.h"
#include "common/model/speed_metrics.h"
#include "common/util/clock.h"

static const char *const states[] = {"failing", "missing", "stale", "untested", "slow", "ok", NULL};
static const char *const activities[] = {"idle", "running", "busy", "paused", NULL};
static const char *const rig_severities[] = {"unknown", "critical", "warning", "ok", NULL};
static const char *const device_severities[] = {"critical", "warning", "ok", NULL};

/* One member of the status or of a device, as a sample. A row with no `name` adds to the metric above it. */
typedef struct {
    const char *name, *help;
    const char *path[3];
    const char *label, *label_value;
    const char *const *choices; /* a series for each as the label's value: 1 for the member's, else 0 */
    double scale;               /* to the base unit; 0 for none */
} Reading;

static const Reading rig_readings[] = {
    {"gpuvet_rig_state", "1 for the state of the rig.", .path = {"state"}, .label = "state",
     .choices = states},
    {"gpuvet_rig_health", "1 for the severity that gpuvet health gives.", .path = {"health", "severity"},
     .label = "severity", .choices = rig_severities},
    {"gpuvet_gpus", "The cards that the rig knows of, missing ones included.", .path = {"gpus"}},
    {"gpuvet_expected_gpus", "The setting expected_gpus; 0 if there is none.", .path = {"expected_gpus"}},
    {"gpuvet_holds", "Holds in force.", .path = {"holds"}},
    {"gpuvet_daemon_problem", "Above 0 while the daemon itself has this problem.",
     .path = {"daemon", "storage_failing"}, .label = "problem", .label_value = "storage_failing"},
    {.path = {"daemon", "database_set_aside"}, .label = "problem", .label_value = "database_set_aside"},
    {.path = {"daemon", "reload_failed"}, .label = "problem", .label_value = "reload_failed"},
    {.path = {"daemon", "unmatched_selector"}, .label = "problem", .label_value = "unmatched_selector"},
    {.path = {"daemon", "kernel_log_unread"}, .label = "problem", .label_value = "kernel_log_unread"},
    {.path = {"daemon", "counters_unread"}, .label = "problem", .label_value = "counters_unread"},
    {.path = {"daemon", "broken_drivers"}, .label = "problem", .label_value = "broken_drivers"},
    {.path = {"daemon", "stuck_workers"}, .label = "problem", .label_value = "stuck_workers"},
    {.path = {"daemon", "failing_notifiers"}, .label = "problem", .label_value = "failing_notifiers"},
    {"gpuvet_waiting_notifications", "Messages that have yet to reach the command or the webhook.",
     .path = {"daemon", "waiting_notifications"}},
    {"gpuvet_lost_runs", "Runs that could not be stored since storage began to fail.",
     .path = {"daemon", "lost_runs"}},
};

static const Reading device_readings[] = {
    {"gpuvet_device_state", "1 for the state of the device.", .path = {"state"}, .label = "state",
     .choices = states},
    {"gpuvet_device_activity", "1 for what the device is doing.", .path = {"activity"}, .label = "activity",
     .choices = activities},
    {"gpuvet_device_health", "1 for the severity that gpuvet health gives the device.", .path = {"severity"},
     .label = "severity", .choices = device_severities},
    {"gpuvet_device_missing", "1 if no driver lists the device any more, even if it is failing too.",
     .path = {"missing"}},
    {"gpuvet_device_incidents", "Open incidents.", .path = {"incident_count"}},
    {"gpuvet_device_quarantines", "Checks that are left out because the machine went down in them.",
     .path = {"quarantines"}},
    {"gpuvet_last_run_timestamp_seconds", "When the last run ended, even if it was put off.",
     .path = {"last_run", "finished"}},
    {"gpuvet_last_run_duration_seconds", "How long the last run took.", .path = {"last_run", "wall_ns"},
     .scale = 1e-9},
    {"gpuvet_last_tested_timestamp_seconds", "When a whole run last tested the device.",
     .path = {"last_tested"}},
    {"gpuvet_last_read_timestamp_seconds", "When the card's sensors were last read.", .path = {"last_read"}},
    {"gpuvet_verified_operations_total", "Operations that were verified by comparing compute units.",
     .path = {"verified_operations"}},
};

/* A flag is 0 or 1, a list is its length, and a time is seconds since 1970. */
static bool read_number(const json_t *member, double *number) {
    int64_t seconds;
    if (json_is_number(member) || json_is_boolean(member))
        *number = json_is_true(member) ? 1 : json_number_value(member);
    else if (json_is_array(member))
        *number = (double)json_array_size(member);
    else if (json_is_string(member) && clock_parse(json_string_value(member), &seconds))
        *number = (double)seconds;
    else
        return false;
    return true;
}

/* `id` is NULL for the rig. */
static void add_reading(PrometheusPage *page, const Reading *reading, const json_t *member, const char *id) {
    for (size_t i = 0; i < COUNT_OF(reading->path) && reading->path[i]; i++)
        member = json_object_get(member, reading->path[i]);
    for (const char *const *choice = reading->choices; choice && *choice; choice++)
        prometheus_add(page, text_equal(json_string_value(member), *choice),
                       LABELS("device", id, reading->label, *choice));
    double number;
    if (!reading->choices && read_number(member, &number))
        prometheus_add(page, reading->scale > 0 ? number * reading->scale : number,
                       LABELS("device", id, reading->label, reading->label_value));
}

static const char *id_of(const json_t *device) {
    return json_get_text(device, "id");
}

static void add_identity(PrometheusPage *page, const json_t *device) {
    Device record = device_from_brief_json(device);
    const CardIdentity *card = &record.card;
    char index[24] = "";
    if (card->has_index)
        snprintf(index, sizeof index, "%" PRId64, card->index);
    prometheus_add(page, 1,
                   LABELS("device", id_of(device), "model", json_get_text(device, "name"), "type",
                          json_get_text(device, "type"), "driver", json_get_text(device, "driver"), "pci",
                          json_get_text(device, "pci"), "uuid", json_get_text(device, "uuid"), "index", index,
                          "serial", card->serial, "slot", card->slot, "board", card->board, "vbios",
                          card->vbios));
}

static void add_action(PrometheusPage *page, const json_t *device) {
    for (Action action = 0; action < ACTION_COUNT; action++)
        prometheus_add(page, text_equal(json_get_text(device, "action"), action_names[action]),
                       LABELS("device", id_of(device), "action", action_names[action]));
}

static const char *cause_of(const json_t *incident) {
    const char *kind = json_get_text(json_object_get(incident, "cause"), "kind");
    return kind ? kind : "undiagnosed";
}

static bool is_on(const json_t *symptom, const char *id) {
    TextList ids = json_get_text_list(symptom, "devices");
    bool found = text_list_has(&ids, id);
    text_list_clear(&ids);
    return found;
}

/* A dying card fails every check, and each series costs the fleet's Prometheus memory. */
enum { MOST_FAULTS = 10 };

static void add_faults(PrometheusPage *page, const json_t *device) {
    const json_t *incidents = json_object_get(device, "incidents");
    TextList added = {0};
    for (size_t i = 0; i < json_array_size(incidents); i++) {
        const json_t *symptoms = json_object_get(json_array_get(incidents, i), "symptoms");
        const char *cause = cause_of(json_array_get(incidents, i)),
                   *severity = json_get_text(json_array_get(incidents, i), "severity");
        for (size_t at = 0; at < json_array_size(symptoms) && added.count < MOST_FAULTS; at++) {
            const char *check = json_get_text_or_empty(json_array_get(symptoms, at), "check");
            char *series = xasprintf("%s %s", check, cause);
            if (is_on(json_array_get(symptoms, at), id_of(device)) && !text_list_has(&added, series)) {
                text_list_add(&added, series);
                prometheus_add(
                    page, 1,
                    LABELS("device", id_of(device), "check", check, "cause", cause, "severity", severity));
            }
            free(series);
        }
    }
    text_list_clear(&added);
}

static void add_findings(PrometheusPage *page, const json_t *device) {
    const json_t *findings = json_object_get(device, "findings");
    double open = 0;
    for (size_t i = 0; i < json_array_size(findings); i++)
        open += text_equal(json_get_text(json_array_get(findings, i), "state"), "open");
    prometheus_add(page, open, LABELS("device", id_of(device)));
}

static void add_signs(PrometheusPage *page, const json_t *device) {
    const char *kind;
    json_t *count;
    json_object_foreach(json_object_get(device, "sign_counts"), kind, count) {
        prometheus_add(page, json_number_value(count), LABELS("device", id_of(device), "kind", kind));
    }
}

static void add_outcomes(PrometheusPage *page, const json_t *device) {
    const char *family;
    json_t *counts;
    json_object_foreach(json_object_get(device, "families"), family, counts) {
        for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            prometheus_add(
                page, (double)json_get_integer(counts, outcome_name(outcome), 0),
                LABELS("device", id_of(device), "family", family, "outcome", outcome_name(outcome)));
    }
}

static void add_known_defects(PrometheusPage *page, const json_t *device) {
    const char *family;
    json_t *counts;
    json_object_foreach(json_object_get(device, "families"), family, counts) {
        prometheus_add(page, (double)json_get_integer(counts, "known", 0),
                       LABELS("device", id_of(device), "family", family));
    }
}

static void add_baseline_ratios(PrometheusPage *page, const json_t *device) {
    for (const SpeedMetric *speed = speed_metrics; speed < speed_metrics + JUDGED_SPEED_COUNT; speed++) {
        double value = speed_in_list(speed, json_object_get(device, "figures")),
               usual = speed_in_list(speed, json_object_get(device, "baselines"));
        if (value > 0 && usual > 0)
            prometheus_add(page, value / usual,
                           LABELS("device", id_of(device), "figure", speed->exported.label_value));
    }
}

/* The sensors and then the speeds, as one list. */
enum { MEASURE_COUNT = SENSOR_COUNT + SPEED_METRIC_COUNT };

static const ExportedMetric *measure_metric(size_t measure) {
    return measure < SENSOR_COUNT ? &sensor_table[measure].exported
                                  : &speed_metrics[measure - SENSOR_COUNT].exported;
}

static bool read_measure(size_t measure, const json_t *device, double *value) {
    if (measure < SENSOR_COUNT)
        return read_number(json_object_get(json_object_get(device, "sensors"), sensor_table[measure].name),
                           value);
    *value = speed_in_list(&speed_metrics[measure - SENSOR_COUNT], json_object_get(device, "figures"));
    return *value > 0;
}

static void add_measures_named(PrometheusPage *page, const char *name, const json_t *devices) {
    for (size_t measure = 0; measure < MEASURE_COUNT; measure++) {
        const ExportedMetric *metric = measure_metric(measure);
        for (size_t i = 0; text_equal(metric->name, name) && i < json_array_size(devices); i++) {
            const json_t *device = json_array_get(devices, i);
            double value;
            if (read_measure(measure, device, &value))
                prometheus_add(page, metric->scale > 0 ? value * metric->scale : value,
                               LABELS("device", id_of(device), metric->label, metric->label_value));
        }
    }
}

static void add_measures(PrometheusPage *page, const json_t *devices) {
    TextList begun = {0};
    for (size_t measure = 0; measure < MEASURE_COUNT; measure++) {
        const ExportedMetric *metric = measure_metric(measure);
        if (text_list_has(&begun, metric->name))
            continue;
        text_list_add(&begun, metric->name);
        prometheus_begin(page, metric->name, metric->help);
        add_measures_named(page, metric->name, devices);
    }
    text_list_clear(&begun);
}

static const struct {
    const char *name, *help;
    void (*add)(PrometheusPage *page, const json_t *device);
} device_lists[] = {
    {"gpuvet_device_info", "1, with what the driver says of the device and of itself.", add_identity},
    {"gpuvet_device_action", "1 for what should be done about the device.", add_action},
    {"gpuvet_device_fault", "1 for the check and likely cause of each of the first ten symptoms.",
     add_faults},
    {"gpuvet_device_findings", "Driver bugs that generated kernels have found, and that are not fixed.",
     add_findings},
    {"gpuvet_log_lines_total", "Lines of the kernel's log about the device, by their kind.", add_signs},
    {"gpuvet_checks", "Checks by their outcome in the last whole quick run.", add_outcomes},
    {"gpuvet_known_defects", "How many of the faults in gpuvet_checks are known defects.", add_known_defects},
    {"gpuvet_baseline_ratio", "The latest figure over the device's own baseline.", add_baseline_ratios},
};

/* The format wants all of a metric's samples together, so each goes through every device. */
static void add_devices(PrometheusPage *page, const json_t *devices) {
    size_t count = json_array_size(devices);
    for (const Reading *each = device_readings; each < device_readings + COUNT_OF(device_readings); each++) {
        if (each->name)
            prometheus_begin(page, each->name, each->help);
        for (size_t i = 0; i < count; i++)
            add_reading(page, each, json_array_get(devices, i), id_of(json_array_get(devices, i)));
    }
    add_measures(page, devices);
    for (size_t list = 0; list < COUNT_OF(device_lists); list++) {
        prometheus_begin(page, device_lists[list].name, device_lists[list].help);
        for (size_t i = 0; i < count; i++)
            device_lists[list].add(page, json_array_get(devices, i));
    }
}

void status_metrics_add(PrometheusPage *page, const json_t *status) {
    prometheus_begin(page, "gpuvet_build_info", "1, with the version of gpuvet.");
    prometheus_add(page, 1, LABELS("version", json_get_text(status, "version")));
    for (const Reading *each = rig_readings; each < rig_readings + COUNT_OF(rig_readings); each++) {
        if (each->name)
            prometheus_begin(page, each->name, each->help);
        add_reading(page, each, status, NULL);
    }
    prometheus_begin(page, "gpuvet_lost_records", "1 from a loss of records until someone acknowledges it.");
    prometheus_add(page, json_is_object(json_object_get(status, "lost_records")), NO_LABELS);
    add_devices(page, json_object_get(status, "devices"));
}
