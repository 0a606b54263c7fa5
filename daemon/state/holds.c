#include "daemon/state/holds.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/model/selector.h"
#include "common/util/json_fields.h"

static const Field fields[] = {FIELD("name", Hold, name, TEXT),     FIELD("devices", Hold, devices, TEXT),
                               FIELD("since", Hold, since, TIME),   FIELD("until", Hold, until, TIME),
                               FIELD("reason", Hold, reason, TEXT), {0}};

static void remove_at(Holds *holds, size_t at) {
    memmove(holds->items + at, holds->items + at + 1, (--holds->count - at) * sizeof(Hold));
    holds->unsaved = true;
}

bool holds_lift(Holds *holds, const char *name) {
    for (size_t i = 0; i < holds->count; i++)
        if (text_equal(holds->items[i].name, name)) {
            remove_at(holds, i);
            return true;
        }
    return false;
}

bool holds_put(Holds *holds, const Hold *hold) {
    if (!holds_lift(holds, hold->name) && holds->count >= MAX_HOLDS)
        return false;
    *APPEND(holds->items, holds->count) = *hold;
    holds->unsaved = true;
    return true;
}

static int64_t since_boot_ns(Moment now) {
    return now.monotonic_ns + now.slept_ns;
}

static int64_t wall_time_of(int64_t deadline_ns, Moment now) {
    return now.wall + (deadline_ns - since_boot_ns(now) + NS_PER_SECOND - 1) / NS_PER_SECOND;
}

void hold_set_duration(Hold *hold, int64_t duration_ns, Moment now) {
    hold->deadline_ns = since_boot_ns(now) + duration_ns;
    hold->until = wall_time_of(hold->deadline_ns, now);
}

void holds_expire(Holds *holds, Moment now) {
    for (size_t i = holds->count; i-- > 0;) {
        Hold *hold = &holds->items[i];
        int64_t jump = wall_time_of(hold->deadline_ns, now) - hold->until;
        if (hold->until && hold->deadline_ns <= since_boot_ns(now)) {
            remove_at(holds, i);
        } else if (hold->until && llabs(jump) > 2) {
            hold->since += jump;
            hold->until += jump;
            holds->unsaved = true;
        }
    }
}

bool hold_covers(const Hold *hold, const Device *device) {
    return !*hold->devices || (device && selector_matches(hold->devices, device));
}

const Hold *holds_find(const Holds *holds, const Device *device) {
    for (size_t i = 0; i < holds->count; i++)
        if (hold_covers(&holds->items[i], device))
            return &holds->items[i];
    return NULL;
}

void holds_clear(Holds *holds) {
    free(holds->items);
    *holds = (Holds){0};
}

json_t *hold_to_json(const Hold *hold) {
    return fields_to_json(fields, hold);
}

json_t *holds_to_json(const Holds *holds) {
    json_t *list = json_array();
    for (size_t i = 0; i < holds->count; i++)
        json_array_append_new(list, hold_to_json(&holds->items[i]));
    return list;
}

json_t *holds_to_stored(const Holds *holds, const char *boot) {
    json_t *list = holds_to_json(holds);
    for (size_t i = 0; i < holds->count; i++)
        json_object_update_new(json_array_get(list, i), json_pack("{ss sI}", "boot", boot, "deadline_ns",
                                                                  (json_int_t)holds->items[i].deadline_ns));
    return list;
}

Holds holds_from_stored(const json_t *json, const char *boot, Moment now) {
    Holds holds = {0};
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *stored = json_array_get(json, i);
        Hold *hold = APPEND(holds.items, holds.count);
        fields_from_json(fields, stored, hold);
        /* After a reboot only the wall clock is left, but a hold never gets longer than it was asked for. */
        int64_t left = MAX(hold->until - MAX(now.wall, hold->since), 0);
        hold->deadline_ns = *boot && text_equal(json_get_text(stored, "boot"), boot)
                                ? json_get_integer(stored, "deadline_ns", 0)
                                : since_boot_ns(now) + left * NS_PER_SECOND;
    }
    return holds;
}
