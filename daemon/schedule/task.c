#include "daemon/schedule/task.h"

const RerunTarget *task_target(const Task *task) {
    switch (task->kind) {
    case TASK_REPLAY:
        return &task->replay.target;
    case TASK_INCIDENT:
        return &task->incident.target;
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
                      : task->kind == TASK_DRIVER_CHANGE ? RUN_REASON_DRIVER_CHANGE
                                                         : RUN_REASON_SCHEDULE;
    details->incident = task->kind == TASK_INCIDENT ? task->incident.incident : 0;
    details->replayed = task->kind == TASK_REPLAY ? task->replay.result : 0;
    details->partial = (task->kind == TASK_TRIGGER && task->trigger.globs.count) ||
                       (!details->rerun && profile_has_duration(task->profile));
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
    *task = (Task){0};
}
