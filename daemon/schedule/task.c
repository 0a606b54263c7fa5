#include "daemon/schedule/task.h"

#include "common/util/json_fields.h"

const RerunTarget *task_target(const Task *task) {
    switch (task->kind) {
    case TASK_REPLAY:
        return &task->replay.target;
    case TASK_INCIDENT:
        return *task->incident.target.check ? &task->incident.target : NULL;
    case TASK_FINDING:
        return &task->finding;
    default:
        return NULL;
    }
}

RerunKind task_rerun_kind(const Task *task) {
    switch (task->kind) {
    case TASK_REPLAY:
        return task->replay.unoptimised ? RERUN_UNOPTIMISED : RERUN_REPLAY;
    case TASK_INCIDENT:
        return task->incident.kind;
    case TASK_FINDING:
        return RERUN_NEW_DRIVER;
    default:
        return RERUN_NONE;
    }
}

void task_label_run(const Task *task, RunDetails *details) {
    details->rerun = task_rerun_kind(task);
    details->reason = details->rerun                     ? RUN_REASON_RERUN
                      : task->kind == TASK_TRIGGER       ? RUN_REASON_TRIGGER
                      : task->kind == TASK_QUALIFY       ? RUN_REASON_QUALIFICATION
                      : task->kind == TASK_PROOF         ? RUN_REASON_SIGN
                      : task->kind == TASK_DRIVER_CHANGE ? RUN_REASON_DRIVER_CHANGE
                                                         : RUN_REASON_SCHEDULE;
    details->incident = task->kind == TASK_INCIDENT ? task->incident.incident : 0;
    details->replayed = task->kind == TASK_REPLAY ? task->replay.result : 0;
    details->resumed = task->kind == TASK_RESUME;
    details->partial = task->kind == TASK_SLICE || task->kind == TASK_RESUME ||
                       (task->kind == TASK_QUALIFY && !task->qualify.is_whole) ||
                       (task->kind == TASK_TRIGGER && task->trigger.globs.count) ||
                       (!details->rerun && profile_has_duration(task->profile));
}

static const Field fields[] = {
    FIELD("seed", Task, seed, SEED), FIELD("duration_ns", Task, duration_ns, INTEGER), {0}};
static const Field replay_fields[] = {FIELD("replayed", Task, replay.result, INTEGER),
                                      FIELD("check", Task, replay.target.check, TEXT),
                                      FIELD("variant", Task, replay.target.variant, TEXT),
                                      FIELD("case_hash", Task, replay.target.case_hash, SEED),
                                      FIELD("unoptimised", Task, replay.unoptimised, FLAG),
                                      {0}};

json_t *task_to_json(const Task *task) {
    bool is_replay = task->kind == TASK_REPLAY;
    json_t *json = json_pack("{ss so}", "profile", profile_name(task->profile), "checks",
                             json_text_list(is_replay ? &task->replay.built_with : &task->trigger.globs));
    json_object_update_new(json, fields_to_json(fields, task));
    if (is_replay)
        json_object_update_new(json, fields_to_json(replay_fields, task));
    else
        json_object_set_new(json, "force", json_boolean(task->trigger.force));
    return json;
}

Task task_from_json(const json_t *json) {
    Task task = {.kind = json_object_get(json, "replayed") ? TASK_REPLAY : TASK_TRIGGER};
    Problem ignored;
    profile_parse(json_get_text_or_empty(json, "profile"), &task.profile, &ignored);
    fields_from_json(fields, json, &task);
    if (task.kind == TASK_REPLAY)
        fields_from_json(replay_fields, json, &task);
    else
        task.trigger.force = json_get_flag(json, "force");
    *(task.kind == TASK_REPLAY ? &task.replay.built_with : &task.trigger.globs) =
        json_get_text_list(json, "checks");
    return task;
}

Task task_copy(const Task *task) {
    Task copy = *task;
    if (task->kind == TASK_TRIGGER)
        copy.trigger.globs = text_list_copy(&task->trigger.globs);
    if (task->kind == TASK_REPLAY)
        copy.replay.built_with = text_list_copy(&task->replay.built_with);
    return copy;
}

void task_clear(Task *task) {
    if (task->kind == TASK_TRIGGER)
        text_list_clear(&task->trigger.globs);
    if (task->kind == TASK_REPLAY)
        text_list_clear(&task->replay.built_with);
    if (task->kind == TASK_QUALIFY)
        text_list_clear(&task->qualify.checks);
    *task = (Task){0};
}
