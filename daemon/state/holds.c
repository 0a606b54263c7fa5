#include "daemon/state/holds.h"

#include <stdlib.h>
#include <string.h>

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

void holds_expire(Holds *holds, int64_t now) {
    for (size_t i = holds->count; i-- > 0;)
        if (holds->items[i].until && holds->items[i].until <= now)
            remove_at(holds, i);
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

Holds holds_from_json(const json_t *json) {
    Holds holds = {0};
    for (size_t i = 0; i < json_array_size(json); i++)
        fields_from_json(fields, json_array_get(json, i), APPEND(holds.items, holds.count));
    return holds;
}
