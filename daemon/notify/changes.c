#include "daemon/notify/changes.h"

#include <stdlib.h>

#include "common/util/clock.h"
#include "daemon/health/rig_verdict.h"

enum { CHANGES_IN_TEXT = 8 };

/* A device is briefly stale or untested after a long stop, a cleared incident or its own return. */
static bool run_may_end_state(const Scheduler *scheduler, const DeviceVerdict *entry, int64_t now_ns) {
    const RigDevice *device = entry->known;
    State state = entry->verdict.state;
    bool round_begins = scheduler->rounds.discovering || scheduler->rounds.next_round_at <= now_ns;
    return device && (state == STATE_STALE || state == STATE_UNTESTED) &&
           (round_begins || scheduler_of(scheduler, device)->task.kind ||
            scheduler_of(scheduler, device)->turn.waiting) &&
           !rig_hold_on(scheduler->rig, device) && !device->record.stuck_worker;
}

static bool is_held_back(const Scheduler *scheduler, NotifyQueue *queue, const DeviceVerdict *entry,
                         int64_t now_ns) {
    json_t *held_since = queue->held_since;
    const char *id = entry->device->id;
    if (!run_may_end_state(scheduler, entry, now_ns) ||
        text_equal(json_get_text(queue->told, id), verdict_state_name(entry->verdict.state))) {
        json_object_del(held_since, id);
        return false;
    }
    int64_t since = json_get_integer(held_since, id, now_ns);
    json_object_set_new(held_since, id, json_integer(since));
    return now_ns - since < CHANGES_DELAY_SECONDS * NS_PER_SECOND;
}

static bool awaits_first_chance(const Rig *rig, const DeviceVerdict *entry) {
    const RigDevice *device = entry->known;
    return device && entry->verdict.state == STATE_UNTESTED && !device->record.tested_at &&
           !device->record.tested_nothing && (*device->record.busy || rig_hold_on(rig, device));
}

/* A device that no message has named yet is announced only if it is not ok. */
static void note_device(const Rig *rig, NotifyQueue *queue, const DeviceVerdict *entry, json_t *changes) {
    const Device *device = entry->device;
    const char *state = verdict_state_name(entry->verdict.state);
    const char *previous = json_get_text(queue->told, device->id);
    if (text_equal(previous, state) || (!previous && awaits_first_chance(rig, entry)))
        return;
    if (previous || entry->verdict.state != STATE_OK)
        json_array_append_new(
            changes, json_pack("{ss so so so ss ss? so}", "id", device->id, "name", json_text(device->name),
                               "driver", json_text(entry->known ? device_driver(device).text : NULL), "pci",
                               json_text_or_null(device->pci), "state", state, "previous", previous, "reason",
                               json_text(entry->verdict.reason)));
    json_object_set_new(queue->told, device->id, json_string(state));
    queue->unsaved = true;
}

/* A device that leaves the list is announced if the last message about it was not ok. */
static void note_departures(NotifyQueue *queue, const DeviceVerdict *list, size_t count, json_t *changes) {
    const char *id;
    json_t *previous;
    void *next;
    json_object_foreach_safe(queue->told, next, id, previous) {
        size_t at = 0;
        while (at < count && !text_equal(list[at].device->id, id))
            at++;
        if (at < count)
            continue;
        if (!text_equal(json_string_value(previous), verdict_state_name(STATE_OK)))
            json_array_append_new(changes, json_pack("{ss sn sn sn sn sO ss}", "id", id, "name", "driver",
                                                     "pci", "state", "previous", previous, "reason",
                                                     "it was forgotten or left out, or has a new id"));
        json_object_del(queue->held_since, id);
        json_object_del(queue->told, id);
        queue->unsaved = true;
    }
}

static void add_states(Text *text, const char *state, const char *previous) {
    text_printf(text, " is %s", !state ? "no longer watched" : state);
    if (previous && !text_equal(previous, state))
        text_printf(text, " (was %s)", previous);
}

static char *describe(const Verdict *verdict, const char *previous, const json_t *changes) {
    Text text = {0};
    size_t count = json_array_size(changes);
    text_add(&text, "the rig");
    add_states(&text, verdict_state_name(verdict->state), previous);
    if (!count)
        text_printf(&text, ": %s", verdict->reason);
    for (size_t i = 0; i < count && i < CHANGES_IN_TEXT; i++) {
        const json_t *change = json_array_get(changes, i);
        text_printf(&text, "\n%s", json_get_text_or_empty(change, "id"));
        if (json_get_text(change, "name"))
            text_printf(&text, " (%s)", json_get_text(change, "name"));
        add_states(&text, json_get_text(change, "state"), json_get_text(change, "previous"));
        text_printf(&text, ": %s", json_get_text_or_empty(change, "reason"));
    }
    if (count > CHANGES_IN_TEXT)
        text_printf(&text, "\nand %zu more", count - CHANGES_IN_TEXT);
    return text_take(&text);
}

static void tell(NotifyQueue *queue, const Verdict *verdict, size_t device_count, json_t *changes,
                 uint64_t id, int64_t now) {
    const char *state = verdict_state_name(verdict->state);
    const char *previous = *queue->told_rig ? queue->told_rig : NULL;
    /* The rig's first state is announced only if no device's state explains it. */
    bool is_news = json_array_size(changes) || (previous ? !text_equal(previous, state)
                                                         : !device_count || verdict->state == STATE_MISSING);
    if (is_news) {
        char *text = describe(verdict, previous, changes);
        json_t *message = delivery_new_message("change", text, id, now);
        json_object_update_new(message, json_pack("{ss ss? so sO}", "state", state, "previous", previous,
                                                  "reason", json_text(verdict->reason), "changes", changes));
        notify_queue_post(queue, message);
        free(text);
    }
    if (is_news || (!previous && verdict->state == STATE_OK)) {
        text_copy_line(queue->told_rig, sizeof queue->told_rig, state);
        queue->unsaved = true;
    }
}

void changes_notify(const Scheduler *scheduler, NotifyQueue *queue, uint64_t id, Moment now) {
    const Rig *rig = scheduler->rig;
    /* Until every driver has answered, a missing card looks present and a card with no driver absent. */
    if (!rig->discovered || (!rig->config->notify.command && !rig->config->notify.webhook))
        return;
    size_t count;
    DeviceVerdict *list = rig_verdict_list_devices(rig, now.wall, &count);
    Verdict verdict = rig_verdict(rig, now.wall);
    /* Every message names the rig's state, so none is sent while that state is held back. */
    bool *held = xcalloc(count, sizeof *held), waits = false;
    for (size_t i = 0; i < count; i++) {
        held[i] = is_held_back(scheduler, queue, &list[i], now.monotonic_ns);
        waits |= held[i] && list[i].verdict.state == verdict.state;
    }
    if (!waits) {
        json_t *changes = json_array();
        for (size_t i = 0; i < count; i++)
            if (!held[i])
                note_device(rig, queue, &list[i], changes);
        note_departures(queue, list, count, changes);
        tell(queue, &verdict, count, changes, id, now.wall);
        json_decref(changes);
    }
    free(held);
    free(list);
}
