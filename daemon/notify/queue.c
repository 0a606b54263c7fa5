#include "daemon/notify/queue.h"

#include <inttypes.h>
#include <sys/param.h>

#include "common/util/clock.h"
#include "common/util/json_fields.h"

static const Field queue_fields[] = {FIELD("told_rig", NotifyQueue, told_rig, TEXT),
                                     FIELD("told_loss", NotifyQueue, told_loss, TIME),
                                     FIELD("newest", NotifyQueue, newest, INTEGER),
                                     {0}};
static const Field target_fields[] = {FIELD("failures", TargetQueue, failures, INTEGER),
                                      FIELD("failing_since", TargetQueue, failing_since, TIME),
                                      FIELD("refusals", TargetQueue, refusals, INTEGER),
                                      FIELD("dropped", TargetQueue, dropped, INTEGER),
                                      FIELD("why", TargetQueue, why, TEXT),
                                      {0}};

NotifyQueue notify_queue_new(const json_t *json, const NotifySettings *settings, LogLines *log) {
    const json_t *told = json_object_get(json, "told");
    NotifyQueue queue = {.settings = settings,
                         .log = log,
                         .told = json_is_object(told) ? json_deep_copy(told) : json_object(),
                         .held = json_object()};
    fields_from_json(queue_fields, json, &queue);
    queue.being_stored = queue.cleared_to_send = queue.newest;
    for (Target target = 0; target < TARGET_COUNT; target++) {
        const json_t *waiting = json_object_get(json, notify_target_name(target));
        const json_t *messages = json_object_get(waiting, "messages");
        fields_from_json(target_fields, waiting, &queue.targets[target]);
        queue.targets[target].messages = json_is_array(messages) ? json_deep_copy(messages) : json_array();
    }
    notify_queue_reconfigure(&queue);
    return queue;
}

void notify_queue_end_storing(NotifyQueue *queue) {
    queue->cleared_to_send = queue->being_stored;
}

json_t *notify_queue_begin_storing(NotifyQueue *queue) {
    queue->being_stored = queue->newest;
    queue->unsaved = false;
    json_t *json = fields_to_json(queue_fields, queue);
    json_object_set_new(json, "told", json_deep_copy(queue->told));
    for (Target target = 0; target < TARGET_COUNT; target++) {
        json_t *waiting = fields_to_json(target_fields, &queue->targets[target]);
        json_object_set_new(waiting, "messages", json_deep_copy(queue->targets[target].messages));
        json_object_set_new(json, notify_target_name(target), waiting);
    }
    return json;
}

void notify_queue_clear(NotifyQueue *queue) {
    json_decref(queue->told);
    json_decref(queue->held);
    for (Target target = 0; target < TARGET_COUNT; target++)
        json_decref(queue->targets[target].messages);
    *queue = (NotifyQueue){0};
}

void notify_queue_reconfigure(NotifyQueue *queue) {
    queue->reloads++;
    for (Target target = 0; target < TARGET_COUNT; target++) {
        TargetQueue *waiting = &queue->targets[target];
        waiting->retry_at_ns = 0;
        if (notify_settings_has(queue->settings, target) || !json_array_size(waiting->messages))
            continue;
        log_lines_add(queue->log, (LogFields){0},
                      "no %s is configured any more, so what waited for it is dropped (messages: %zu)",
                      notify_target_name(target), json_array_size(waiting->messages));
        json_array_clear(waiting->messages);
        *waiting = (TargetQueue){.messages = waiting->messages};
        queue->unsaved = true;
    }
    if (queue->settings->command || queue->settings->webhook ||
        (!*queue->told_rig && !json_object_size(queue->told)))
        return;
    json_object_clear(queue->told);
    json_object_clear(queue->held);
    *queue->told_rig = '\0';
    queue->unsaved = true;
}

static void drop_oldest(TargetQueue *waiting, Target target, const char *why, LogLines *log) {
    log_lines_add(log, (LogFields){0}, "a message for the %s is dropped, since %s: %s",
                  notify_target_name(target), why,
                  json_get_text_or_empty(json_array_get(waiting->messages, 0), "text"));
    json_array_remove(waiting->messages, 0);
    waiting->refusals = 0;
    waiting->dropped++;
}

void notify_queue_post(NotifyQueue *queue, json_t *message) {
    json_object_set_new(message, "sequence", json_integer(++queue->newest));
    for (Target target = 0; target < TARGET_COUNT; target++) {
        TargetQueue *waiting = &queue->targets[target];
        if (!notify_settings_has(queue->settings, target))
            continue;
        if (json_array_size(waiting->messages) >= NOTIFY_MAX_MESSAGES)
            drop_oldest(waiting, target, "too many wait", queue->log);
        json_array_append(waiting->messages, message);
    }
    json_decref(message);
    queue->unsaved = true;
}

static int64_t oldest_sequence(const TargetQueue *waiting) {
    return json_get_integer(json_array_get(waiting->messages, 0), "sequence", 0);
}

const json_t *notify_queue_due(const NotifyQueue *queue, Target target, int64_t now_ns) {
    const TargetQueue *waiting = &queue->targets[target];
    return now_ns >= waiting->retry_at_ns && oldest_sequence(waiting) <= queue->cleared_to_send
               ? json_array_get(waiting->messages, 0)
               : NULL;
}

static int64_t wait_after(int64_t failures, int64_t first_ns) {
    int64_t longest_ns = MAX(first_ns, NOTIFY_LONGEST_WAIT_SECONDS * NS_PER_SECOND), wait_ns = first_ns;
    while (--failures > 0 && wait_ns < longest_ns)
        wait_ns *= 2;
    return MIN(wait_ns, longest_ns);
}

void notify_queue_take_attempt(NotifyQueue *queue, DeliveryAttempt attempt) {
    TargetQueue *waiting = &queue->targets[attempt.target];
    if (!json_array_size(waiting->messages))
        return;
    /* The message may have been dropped while it was on its way. */
    bool still_waits = oldest_sequence(waiting) == attempt.sequence;
    queue->unsaved = true;
    if (attempt.end->outcome == DELIVERY_DONE) {
        if (still_waits)
            json_array_remove(waiting->messages, 0);
        *waiting = (TargetQueue){.messages = waiting->messages};
        return;
    }
    if (!waiting->failures++)
        waiting->failing_since = attempt.ended_wall;
    text_copy_line(waiting->why, sizeof waiting->why, attempt.end->how.text);
    /* A failure of the old settings is no reason to wait with the new ones. */
    if (attempt.reloads != queue->reloads)
        return;
    waiting->retry_at_ns = attempt.ended_ns + wait_after(waiting->failures, queue->settings->first_retry_ns);
    waiting->refusals += still_waits && attempt.end->outcome == DELIVERY_REFUSED;
    /* A script that fails on "ok" must not keep the next "failing" from its reader for ever. */
    if (waiting->refusals >= NOTIFY_MAX_REFUSALS && json_array_size(waiting->messages) > 1) {
        drop_oldest(waiting, attempt.target, "it keeps being refused and a newer one waits", queue->log);
        waiting->retry_at_ns = 0;
    }
}

void notify_queue_add_problems(const NotifyQueue *queue, json_t *problems) {
    for (Target target = 0; target < TARGET_COUNT; target++) {
        const TargetQueue *waiting = &queue->targets[target];
        if (waiting->failures >= NOTIFY_FAILURES_TO_SHOW)
            json_array_append_new(
                problems,
                json_sprintf("notifications have not reached the %s since %s: it %s (attempts: %" PRId64
                             ", messages waiting: %zu, dropped: %" PRId64 "); try 'gpuvet notify-test'",
                             notify_target_name(target), clock_format(waiting->failing_since).text,
                             waiting->why, waiting->failures, json_array_size(waiting->messages),
                             waiting->dropped));
    }
}
