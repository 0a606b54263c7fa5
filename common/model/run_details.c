#include "common/model/run_details.h"

static const char *const reason_names[RUN_REASON_COUNT] = {NULL,      "schedule", "driver_change",
                                                           "trigger", "rerun",    "machine_down"};
static const char *const rerun_names[RERUN_KIND_COUNT] = {NULL,         "repeat", "unoptimised", "sibling",
                                                          "new_driver", "retry",  "replay"};

static void set_if(json_t *json, const char *key, bool is_set, json_t *value) {
    if (is_set)
        json_object_set(json, key, value);
    json_decref(value);
}

json_t *run_details_to_json(const RunDetails *details) {
    const Sharing *sharing = &details->sharing;
    json_t *json = json_object(), *sensors = sensors_to_json(&details->sensors);
    set_if(json, "kernel", *details->kernel, json_text(details->kernel));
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
                          .findings_fail = json_get_flag(json, "findings_fail")};
    text_copy_line(details.kernel, sizeof details.kernel, json_get_text_or_empty(json, "kernel"));
    text_copy_line(details.interrupted, sizeof details.interrupted,
                   json_get_text_or_empty(json, "interrupted"));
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
