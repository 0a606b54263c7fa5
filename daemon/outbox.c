#include "daemon/outbox.h"

#include <inttypes.h>
#include <sys/param.h>

#include "common/util/clock.h"
#include "common/util/json_fields.h"

static const Field outbox_fields[] = {FIELD(Outbox, told_rig, TEXT), FIELD(Outbox, newest, INTEGER), {0}};
static const Field mailbox_fields[] = {FIELD(Mailbox, failures, INTEGER), FIELD(Mailbox, failing_since, TIME),
                                       FIELD(Mailbox, refusals, INTEGER), FIELD(Mailbox, dropped, INTEGER),
                                       FIELD(Mailbox, why, TEXT),         {0}};

Outbox outbox_from_json(const json_t *json) {
    const json_t *told = json_object_get(json, "told");
    Outbox outbox = {.told = json_is_object(told) ? json_deep_copy(told) : json_object(),
                     .held_since = json_object()};
    fields_from_json(outbox_fields, json, &outbox);
    outbox.being_stored = outbox.cleared_to_send = outbox.newest;
    for (Target target = 0; target < TARGET_COUNT; target++) {
        const json_t *box = json_object_get(json, notify_target_name(target));
        const json_t *messages = json_object_get(box, "messages");
        fields_from_json(mailbox_fields, box, &outbox.boxes[target]);
        outbox.boxes[target].messages = json_is_array(messages) ? json_deep_copy(messages) : json_array();
    }
    return outbox;
}

json_t *outbox_to_json(const Outbox *outbox) {
    json_t *json = fields_to_json(outbox_fields, outbox);
    json_object_set_new(json, "told", json_deep_copy(outbox->told));
    for (Target target = 0; target < TARGET_COUNT; target++) {
        json_t *box = fields_to_json(mailbox_fields, &outbox->boxes[target]);
        json_object_set_new(box, "messages", json_deep_copy(outbox->boxes[target].messages));
        json_object_set_new(json, notify_target_name(target), box);
    }
    return json;
}

void outbox_clear(Outbox *outbox) {
    json_decref(outbox->told);
    json_decref(outbox->held_since);
    for (Target target = 0; target < TARGET_COUNT; target++)
        json_decref(outbox->boxes[target].messages);
    *outbox = (Outbox){0};
}

void outbox_reconfigure(Outbox *outbox, const NotifySettings *settings, Journal *journal) {
    outbox->reloads++;
    for (Target target = 0; target < TARGET_COUNT; target++) {
        Mailbox *box = &outbox->boxes[target];
        box->retry_at_ns = 0;
        if (notify_settings_has(settings, target) || !json_array_size(box->messages))
            continue;
        journal_tell(journal,
                     "no %s is configured any more, so what waited for it is dropped (messages: %zu)",
                     notify_target_name(target), json_array_size(box->messages));
        json_array_clear(box->messages);
        *box = (Mailbox){.messages = box->messages};
        outbox->unsaved = true;
    }
    if (settings->command || settings->webhook || (!*outbox->told_rig && !json_object_size(outbox->told)))
        return;
    json_object_clear(outbox->told);
    json_object_clear(outbox->held_since);
    *outbox->told_rig = '\0';
    outbox->unsaved = true;
}

static void drop_oldest(Mailbox *box, Target target, const char *why, Journal *journal) {
    journal_tell(journal, "a message for the %s is dropped, since %s: %s", notify_target_name(target), why,
                 json_get_text_or_empty(json_array_get(box->messages, 0), "text"));
    json_array_remove(box->messages, 0);
    box->refusals = 0;
    box->dropped++;
}

void outbox_post(Outbox *outbox, const NotifySettings *settings, json_t *message, Journal *journal) {
    json_object_set_new(message, "sequence", json_integer(++outbox->newest));
    for (Target target = 0; target < TARGET_COUNT; target++) {
        Mailbox *box = &outbox->boxes[target];
        if (!notify_settings_has(settings, target))
            continue;
        if (json_array_size(box->messages) >= OUTBOX_MAX_MESSAGES)
            drop_oldest(box, target, "too many wait", journal);
        json_array_append(box->messages, message);
    }
    json_decref(message);
    outbox->unsaved = true;
}

static int64_t oldest_sequence(const Mailbox *box) {
    return json_get_integer(json_array_get(box->messages, 0), "sequence", 0);
}

const json_t *outbox_due(const Outbox *outbox, Target target, int64_t now_ns) {
    const Mailbox *box = &outbox->boxes[target];
    return now_ns >= box->retry_at_ns && oldest_sequence(box) <= outbox->cleared_to_send
               ? json_array_get(box->messages, 0)
               : NULL;
}

static int64_t wait_after(int64_t failures, int64_t first_ns) {
    int64_t longest_ns = MAX(first_ns, OUTBOX_LONGEST_WAIT_SECONDS * NS_PER_SECOND), wait_ns = first_ns;
    while (--failures > 0 && wait_ns < longest_ns)
        wait_ns *= 2;
    return MIN(wait_ns, longest_ns);
}

void outbox_take_attempt(Outbox *outbox, const NotifySettings *settings, Attempt attempt, Journal *journal) {
    Mailbox *box = &outbox->boxes[attempt.target];
    if (!json_array_size(box->messages))
        return;
    /* The message may have been dropped while it was on its way. */
    bool still_waits = oldest_sequence(box) == attempt.sequence;
    outbox->unsaved = true;
    if (attempt.end->fate == DELIVERY_DONE) {
        if (still_waits)
            json_array_remove(box->messages, 0);
        *box = (Mailbox){.messages = box->messages};
        return;
    }
    if (!box->failures++)
        box->failing_since = attempt.ended_wall;
    text_copy_line(box->why, sizeof box->why, attempt.end->how.text);
    /* A failure of the old settings is no reason to wait with the new ones. */
    if (attempt.reloads != outbox->reloads)
        return;
    box->retry_at_ns = attempt.ended_ns + wait_after(box->failures, settings->first_retry_ns);
    box->refusals += still_waits && attempt.end->fate == DELIVERY_REFUSED;
    /* A script that fails on "ok" must not keep the next "failing" from its reader for ever. */
    if (box->refusals >= OUTBOX_MAX_REFUSALS && json_array_size(box->messages) > 1) {
        drop_oldest(box, attempt.target, "it keeps being refused and a newer one waits", journal);
        box->retry_at_ns = 0;
    }
}

void outbox_add_problems(const Outbox *outbox, json_t *problems) {
    for (Target target = 0; target < TARGET_COUNT; target++) {
        const Mailbox *box = &outbox->boxes[target];
        if (box->failures >= OUTBOX_FAILURES_TO_SHOW)
            json_array_append_new(
                problems,
                json_sprintf("notifications have not reached the %s since %s: it %s (attempts: %" PRId64
                             ", messages waiting: %zu, dropped: %" PRId64 "); try 'gpuvet notify-test'",
                             notify_target_name(target), clock_format(box->failing_since).text, box->why,
                             box->failures, json_array_size(box->messages), box->dropped));
    }
}
