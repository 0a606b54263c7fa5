#include "daemon/bulletin.h"

#include <stdlib.h>

#include "common/util/clock.h"
#include "daemon/standing.h"

enum { CHANGES_IN_TEXT = 8 };

static bool is_paused(const Rig *rig, const RigDevice *device) {
    return holds_find(&rig->holds, &device->sighting.device);
}

/* As after a long stop or sleep, a cleared incident, or the return of a missing card. */
static bool run_may_end_state(const Rig *rig, const Standing *standing, int64_t now_ns) {
    const RigDevice *device = standing->known;
    State state = standing->verdict.state;
    bool round_begins = rig->schedule.surveying || rig->schedule.next_round_at <= now_ns;
    return device && (state == STATE_STALE || state == STATE_UNTESTED) &&
           (round_begins || device->task.kind || device->turn.waiting) && !is_paused(rig, device) &&
           !device->dossier.stuck_worker;
}

static bool is_held_back(Rig *rig, const Standing *standing, int64_t now_ns) {
    json_t *held_since = rig->outbox.held_since;
    const char *id = standing->device->id;
    if (!run_may_end_state(rig, standing, now_ns) ||
        text_equal(json_get_text(rig->outbox.told, id), verdict_state_name(standing->verdict.state))) {
        json_object_del(held_since, id);
        return false;
    }
    int64_t since = json_get_integer(held_since, id, now_ns);
    json_object_set_new(held_since, id, json_integer(since));
    return now_ns - since < BULLETIN_PATIENCE_SECONDS * NS_PER_SECOND;
}

static bool awaits_first_chance(const Rig *rig, const Standing *standing) {
    const RigDevice *device = standing->known;
    return device && standing->verdict.state == STATE_UNTESTED && !device->dossier.tested_at &&
           !device->dossier.tested_nothing && (*device->dossier.busy || is_paused(rig, device));
}

/* Of a device that nothing has been told of, only bad news is news. */
static void note_device(Rig *rig, const Standing *standing, json_t *changes) {
    const Device *device = standing->device;
    const char *state = verdict_state_name(standing->verdict.state);
    const char *previous = json_get_text(rig->outbox.told, device->id);
    if (text_equal(previous, state) || (!previous && awaits_first_chance(rig, standing)))
        return;
    if (previous || standing->verdict.state != STATE_OK)
        json_array_append_new(
            changes, json_pack("{ss so so so ss ss? so}", "id", device->id, "name", json_text(device->name),
                               "driver", json_text(standing->known ? device_driver(device).text : NULL),
                               "pci", json_text_or_null(device->pci), "state", state, "previous", previous,
                               "reason", json_text(standing->verdict.reason)));
    json_object_set_new(rig->outbox.told, device->id, json_string(state));
    rig->outbox.unsaved = true;
}

/* Whoever has heard of a device's trouble must hear that it is over. */
static void note_departures(Outbox *outbox, const Standing *list, size_t count, json_t *changes) {
    const char *id;
    json_t *previous;
    void *next;
    json_object_foreach_safe(outbox->told, next, id, previous) {
        size_t at = 0;
        while (at < count && !text_equal(list[at].device->id, id))
            at++;
        if (at < count)
            continue;
        if (!text_equal(json_string_value(previous), verdict_state_name(STATE_OK)))
            json_array_append_new(changes, json_pack("{ss sn sn sn sn sO ss}", "id", id, "name", "driver",
                                                     "pci", "state", "previous", previous, "reason",
                                                     "it was forgotten or left out, or has a new id"));
        json_object_del(outbox->held_since, id);
        json_object_del(outbox->told, id);
        outbox->unsaved = true;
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

static void tell(Rig *rig, const Verdict *verdict, size_t device_count, json_t *changes, uint64_t id,
                 int64_t now) {
    Outbox *outbox = &rig->outbox;
    const char *state = verdict_state_name(verdict->state);
    const char *previous = *outbox->told_rig ? outbox->told_rig : NULL;
    /* At first sight, other trouble is a device's, and is told or kept quiet as that. */
    bool is_news = json_array_size(changes) || (previous ? !text_equal(previous, state)
                                                         : !device_count || verdict->state == STATE_MISSING);
    if (is_news) {
        char *text = describe(verdict, previous, changes);
        json_t *message = delivery_new_message("change", text, id, now);
        json_object_update_new(message, json_pack("{ss ss? so sO}", "state", state, "previous", previous,
                                                  "reason", json_text(verdict->reason), "changes", changes));
        outbox_post(outbox, &rig->config->notify, message, &rig->journal);
        free(text);
    }
    if (is_news || (!previous && verdict->state == STATE_OK)) {
        text_copy_line(outbox->told_rig, sizeof outbox->told_rig, state);
        outbox->unsaved = true;
    }
}

void bulletin_update(Rig *rig, uint64_t id, Moment now) {
    /* Until every driver has answered, a missing card looks present and a card with no driver absent. */
    if (!rig->surveyed || (!rig->config->notify.command && !rig->config->notify.webhook))
        return;
    size_t count;
    Standing *list = standing_list(rig, now.wall, &count);
    Verdict verdict = standing_of_rig(rig, now.wall);
    /* A message names the rig's state, so it waits while that is one that is held back. Nothing is then
     * failing or missing. */
    bool *held = xcalloc(count, sizeof *held), waits = false;
    for (size_t i = 0; i < count; i++) {
        held[i] = is_held_back(rig, &list[i], now.monotonic_ns);
        waits |= held[i] && list[i].verdict.state == verdict.state;
    }
    if (!waits) {
        json_t *changes = json_array();
        for (size_t i = 0; i < count; i++)
            if (!held[i])
                note_device(rig, &list[i], changes);
        note_departures(&rig->outbox, list, count, changes);
        tell(rig, &verdict, count, changes, id, now.wall);
        json_decref(changes);
    }
    free(held);
    free(list);
}
