#include "daemon/notify/changes.h"

#include <stdlib.h>
#include <sys/param.h>

#include "daemon/health/rig_verdict.h"

enum { CHANGES_IN_TEXT = 8 };

/* A device is briefly stale or untested after a long stop, a cleared incident or its own return. */
static bool run_may_end_state(const Scheduler *scheduler, const DeviceVerdict *entry, int64_t now_ns) {
    const RigDevice *device = entry->known;
    State state = entry->verdict.state;
    if (!device || (state != STATE_STALE && state != STATE_UNTESTED))
        return false;
    const DeviceSchedule *schedule = scheduler_of(scheduler, device);
    bool round_begins = scheduler->rounds.discovering || scheduler->rounds.next_round_at <= now_ns;
    return (round_begins || schedule->task.kind || schedule->turn.waiting) &&
           !rig_hold_on(scheduler->rig, device) && !device->record.stuck_worker;
}

static const Cause *cause_of(const Verdict *verdict) {
    const Cause *cause = verdict->incident ? &incident_summary(verdict->incident)->cause : NULL;
    return cause && cause->is_settled ? cause : NULL;
}

/* A message is sent whenever one of these changes. */
static json_t *essentials_of(const Verdict *verdict) {
    json_t *cause = cause_of(verdict) ? cause_to_json(cause_of(verdict)) : NULL;
    bool is_fault = verdict->state == STATE_FAILING;
    json_t *json = json_pack("{ss ss sO? ss?}", "state", verdict_state_name(verdict->state), "severity",
                             severity_name(verdict->severity), "cause", json_object_get(cause, "kind"),
                             "action", is_fault ? action_names[verdict->next.action] : NULL);
    json_decref(cause);
    return json;
}

static bool is_as_told(const NotifyQueue *queue, const DeviceVerdict *entry) {
    json_t *essentials = essentials_of(&entry->verdict);
    bool is_same = json_equal(essentials, json_object_get(queue->told, entry->device->id));
    json_decref(essentials);
    return is_same;
}

/* The monotonic time until which the device's change is held back, or 0. */
static int64_t held_until(const Scheduler *scheduler, NotifyQueue *queue, const DeviceVerdict *entry,
                          int64_t now_ns) {
    const char *id = entry->device->id;
    int64_t seconds = entry->verdict.incident && !cause_of(&entry->verdict) ? CHANGES_CAUSE_SECONDS
                      : run_may_end_state(scheduler, entry, now_ns)         ? CHANGES_DELAY_SECONDS
                                                                            : 0;
    if (!seconds || is_as_told(queue, entry)) {
        json_object_del(queue->held, id);
        return 0;
    }
    if (json_get_integer(json_object_get(queue->held, id), "seconds", 0) != seconds)
        json_object_set_new(queue->held, id,
                            json_pack("{sI sI}", "seconds", (json_int_t)seconds, "until",
                                      (json_int_t)now_ns + seconds * NS_PER_SECOND));
    int64_t until = json_get_integer(json_object_get(queue->held, id), "until", 0);
    return until > now_ns ? until : 0;
}

static bool awaits_first_chance(const Rig *rig, const DeviceVerdict *entry) {
    const RigDevice *device = entry->known;
    return device && entry->verdict.state == STATE_UNTESTED && !device->record.tested_at &&
           !device->record.tested_nothing && (*device->record.busy || rig_hold_on(rig, device));
}

/* Takes `json`, and adds the members that the rig and each device have alike. */
static json_t *with_verdict(json_t *json, const Verdict *verdict, const char *previous) {
    const Cause *cause = cause_of(verdict);
    json_object_update_new(json, verdict_to_json(verdict));
    json_object_update_new(
        json, json_pack("{ss? so? so?}", "previous", previous, "cause", cause ? cause_to_json(cause) : NULL,
                        "incident",
                        verdict->incident ? json_integer(incident_summary(verdict->incident)->id) : NULL));
    return json;
}

/* A device that no message has named yet is announced only if it is not ok. */
static void note_device(const Rig *rig, NotifyQueue *queue, const DeviceVerdict *entry, json_t *changes) {
    const char *id = entry->device->id, *previous = json_get_text(json_object_get(queue->told, id), "state");
    if (is_as_told(queue, entry) || (!previous && awaits_first_chance(rig, entry)))
        return;
    /* An entry that was migrated from format 3 has only the state, and an upgrade is no news. */
    bool is_news = json_object_size(json_object_get(queue->told, id)) == 1
                       ? !text_equal(previous, verdict_state_name(entry->verdict.state))
                       : previous || entry->verdict.state != STATE_OK;
    if (is_news) {
        json_t *change = with_verdict(device_to_brief_json(entry->device), &entry->verdict, previous);
        if (!entry->known)
            json_object_set_new(change, "driver", json_null());
        json_array_append_new(changes, change);
    }
    json_object_set_new(queue->told, id, essentials_of(&entry->verdict));
    queue->unsaved = true;
}

/* A device that leaves the list is announced if the last message about it was not ok. */
static void note_departures(NotifyQueue *queue, const DeviceVerdict *list, size_t count, json_t *changes) {
    const char *id;
    json_t *told;
    void *next;
    json_object_foreach_safe(queue->told, next, id, told) {
        size_t at = 0;
        while (at < count && !text_equal(list[at].device->id, id))
            at++;
        if (at < count)
            continue;
        if (!text_equal(json_get_text(told, "state"), verdict_state_name(STATE_OK)))
            json_array_append_new(changes,
                                  json_pack("{ss sn sn sn sn sO ss}", "id", id, "name", "driver", "pci",
                                            "state", "previous", json_object_get(told, "state"), "reason",
                                            "it was forgotten or left out, or has a new id"));
        json_object_del(queue->held, id);
        json_object_del(queue->told, id);
        queue->unsaved = true;
    }
}

static void add_states(Text *text, const json_t *subject) {
    const char *state = json_get_text(subject, "state"), *previous = json_get_text(subject, "previous");
    text_printf(text, " is %s", !state ? "no longer watched" : state);
    if (previous && !text_equal(previous, state))
        text_printf(text, " (was %s)", previous);
}

static void add_next_step(Text *text, const json_t *subject) {
    if (!json_get_text(subject, "advice"))
        return;
    text_printf(text, "\n%s, %s: %s", json_get_text(subject, "severity"), json_get_text(subject, "action"),
                json_get_text(subject, "advice"));
    if (json_get_text(subject, "command"))
        text_printf(text, " Run: %s", json_get_text(subject, "command"));
}

static char *describe(const json_t *message) {
    const json_t *changes = json_object_get(message, "changes");
    Text text = {0};
    size_t count = json_array_size(changes);
    text_add(&text, "the rig");
    add_states(&text, message);
    if (!count)
        text_printf(&text, ": %s", json_get_text_or_empty(message, "reason"));
    add_next_step(&text, message);
    for (size_t i = 0; i < count && i < CHANGES_IN_TEXT; i++) {
        const json_t *change = json_array_get(changes, i);
        Device device = device_from_brief_json(change);
        text_printf(&text, "\n%s", device_label(&device).text);
        if (*device.name)
            text_printf(&text, ", %s,", device.name);
        add_states(&text, change);
        text_printf(&text, ": %s", json_get_text_or_empty(change, "reason"));
    }
    if (count > CHANGES_IN_TEXT)
        text_printf(&text, "\nand %zu more", count - CHANGES_IN_TEXT);
    return text_take(&text);
}

static void tell(const Rig *rig, NotifyQueue *queue, const Verdict *verdict, size_t device_count,
                 json_t *changes, uint64_t id, int64_t now) {
    const char *state = verdict_state_name(verdict->state),
               *previous = *queue->told_rig ? queue->told_rig : NULL;
    bool has_lost_records = rig->lost.at && rig->lost.at != queue->told_loss;
    /* The rig's first state is announced only if no device's state explains it. */
    bool is_news =
        json_array_size(changes) || has_lost_records ||
        (previous ? !text_equal(previous, state) : !device_count || verdict->state == STATE_MISSING);
    if (is_news) {
        json_t *members = with_verdict(json_pack("{sO}", "changes", changes), verdict, previous);
        char *body = describe(members),
             *text = xasprintf("%s%s%s", body, has_lost_records ? "\nrecords were lost: " : "",
                               has_lost_records ? rig->lost.reason : "");
        json_t *message = delivery_new_message("change", text, id, now);
        json_object_update_new(message, members);
        notify_queue_post(queue, message);
        free(text);
        free(body);
    }
    if (is_news || (!previous && verdict->state == STATE_OK)) {
        text_copy_line(queue->told_rig, sizeof queue->told_rig, state);
        queue->told_loss = rig->lost.at;
        queue->unsaved = true;
    }
}

int64_t changes_notify(const Scheduler *scheduler, NotifyQueue *queue, uint64_t id, Moment now) {
    const Rig *rig = scheduler->rig;
    int64_t wake = INT64_MAX;
    /* Until every driver has answered, a missing card looks present and a card with no driver absent. With
     * the whole rig on hold none is asked, and lost records cannot wait for that. */
    bool is_ready = rig->discovered || (rig->lost.at != queue->told_loss && holds_find(&rig->holds, NULL));
    if (!is_ready || (!rig->config->notify.command && !rig->config->notify.webhook))
        return wake;
    size_t count;
    DeviceVerdict *list = device_verdicts_list(rig, now.wall, &count);
    Verdict verdict = rig_verdict(rig, now.wall);
    /* Every message gives the rig's verdict, so none is sent while a device that sets it is held back. */
    bool *held = xcalloc(count, sizeof *held), waits = false;
    for (size_t i = 0; i < count; i++) {
        int64_t until = held_until(scheduler, queue, &list[i], now.monotonic_ns);
        held[i] = until;
        wake = until ? MIN(wake, until) : wake;
        waits |= held[i] && list[i].verdict.state == verdict.state &&
                 list[i].verdict.severity >= list->verdict.severity;
    }
    if (!waits) {
        json_t *changes = json_array();
        for (size_t i = 0; i < count; i++)
            if (!held[i])
                note_device(rig, queue, &list[i], changes);
        note_departures(queue, list, count, changes);
        tell(rig, queue, &verdict, count, changes, id, now.wall);
        json_decref(changes);
    }
    free(held);
    free(list);
    return wake;
}
