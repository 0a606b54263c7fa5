#include "common/model/run_details.h"

#include <stdio.h>
#include <string.h>

static const char *const reason_names[RUN_REASON_COUNT] = {
    NULL, "schedule", "driver_change", "trigger", "rerun", "machine_down", "sign", "qualification"};
static const char *const rerun_names[RERUN_KIND_COUNT] = {NULL,         "repeat", "unoptimised", "sibling",
                                                          "new_driver", "retry",  "replay",      "hunt"};

static void set_if(json_t *json, const char *key, bool is_set, json_t *value) {
    if (is_set)
        json_object_set(json, key, value);
    json_decref(value);
}

void run_details_set_environment(RunDetails *details, const json_t *variables) {
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)variables, name, value) {
        char line[256];
        size_t length = strlen(details->environment);
        text_copy_line(line, sizeof line, json_get_text_or_empty(variables, name));
        if (length + strlen(name) + strlen(line) + strlen("=\n") < sizeof details->environment)
            snprintf(details->environment + length, sizeof details->environment - length, "%s=%s\n", name,
                     line);
    }
}

static json_t *environment_to_json(const RunDetails *details) {
    json_t *variables = json_object();
    TextList lines = {0};
    text_list_split(&lines, details->environment, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        char *value = lines.items[i], *name = strsep(&value, "=");
        json_object_set_new(variables, name, json_text(value ? value : ""));
    }
    text_list_clear(&lines);
    return variables;
}

bool run_details_check_label(const char *label, Problem *problem) {
    return strlen(label) < LABEL_SIZE ||
           problem_set(problem, "a label may have at most %d bytes", LABEL_SIZE - 1);
}

json_t *run_details_to_json(const RunDetails *details) {
    const Sharing *sharing = &details->sharing;
    json_t *json = json_object(), *sensors = sensors_to_json(&details->sensors);
    set_if(json, "kernel", *details->kernel, json_text(details->kernel));
    set_if(json, "label", *details->label, json_text(details->label));
    set_if(json, "build_options", *details->build_options, json_text(details->build_options));
    set_if(json, "environment", *details->environment, environment_to_json(details));
    set_if(json, "sensors", json_object_size(sensors), sensors);
    set_if(json, "sharing", sharing->is_known,
           json_pack("{sb sb sb}", "use_visible", sharing->use_visible, "exclusive", sharing->exclusive,
                     "display", sharing->display));
    set_if(json, "contended", details->contended, json_true());
    set_if(json, "interrupted", *details->interrupted, json_text(details->interrupted));
    set_if(json, "cause", details->reason, json_text(reason_names[details->reason]));
    set_if(json, "incident", details->incident, json_integer(details->incident));
    set_if(json, "replayed", details->replayed, json_integer(details->replayed));
    set_if(json, "step", details->rerun, json_text(rerun_names[details->rerun]));
    set_if(json, "partial", details->partial, json_true());
    set_if(json, "slice", details->slice, json_true());
    set_if(json, "resumed", details->resumed, json_true());
    set_if(json, "findings_fail", details->findings_fail, json_true());
    set_if(json, "paused", details->paused, json_true());
    return json;
}

RunDetails run_details_from_json(const json_t *json) {
    RunDetails details = {.paused = json_get_flag(json, "paused"),
                          .reason = json_get_choice(json, "cause", reason_names, RUN_REASON_COUNT),
                          .rerun = json_get_choice(json, "step", rerun_names, RERUN_KIND_COUNT),
                          .incident = json_get_integer(json, "incident", 0),
                          .replayed = json_get_integer(json, "replayed", 0),
                          .partial = json_get_flag(json, "partial"),
                          .slice = json_get_flag(json, "slice"),
                          .resumed = json_get_flag(json, "resumed"),
                          .findings_fail = json_get_flag(json, "findings_fail")};
    text_copy_line(details.kernel, sizeof details.kernel, json_get_text_or_empty(json, "kernel"));
    text_copy_line(details.interrupted, sizeof details.interrupted,
                   json_get_text_or_empty(json, "interrupted"));
    text_copy_line(details.label, sizeof details.label, json_get_text_or_empty(json, "label"));
    text_copy_line(details.build_options, sizeof details.build_options,
                   json_get_text_or_empty(json, "build_options"));
    run_details_set_environment(&details, json_object_get(json, "environment"));
    run_details_update_card(&details, json);
    return details;
}

void run_details_update_card(RunDetails *details, const json_t *json) {
    const json_t *sharing = json_object_get(json, "sharing");
    sensors_update_from_json(&details->sensors, json_object_get(json, "sensors"));
    if (sharing)
        details->sharing = (Sharing){true, json_get_flag(sharing, "use_visible"),
                                     json_get_flag(sharing, "exclusive"), json_get_flag(sharing, "display")};
    details->contended |= json_get_flag(json, "contended");
}
