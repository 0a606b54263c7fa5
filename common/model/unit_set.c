#include "common/model/unit_set.h"

bool unit_set_has(const UnitSet *set, uint64_t number) {
    for (size_t i = 0; i < set->count; i++)
        if (set->numbers[i] == number)
            return true;
    return false;
}

void unit_set_add(UnitSet *set, uint64_t number) {
    if (number >= UNIT_NUMBER_LIMIT || set->count == UNIT_SET_CAPACITY || unit_set_has(set, number))
        return;
    size_t at = set->count++;
    for (; at && set->numbers[at - 1] > number; at--)
        set->numbers[at] = set->numbers[at - 1];
    set->numbers[at] = (uint16_t)number;
}

void unit_set_add_all(UnitSet *set, const UnitSet *others) {
    for (size_t i = 0; i < others->count; i++)
        unit_set_add(set, others->numbers[i]);
}

void unit_set_describe(const UnitSet *set, Text *out) {
    text_add(out, set->count == 1 ? "unit" : "units");
    for (size_t i = 0; i < set->count; i++)
        text_printf(out, "%s%u", !i ? " " : i + 1 == set->count ? " and " : ", ", set->numbers[i]);
}

json_t *unit_set_to_json(const UnitSet *set) {
    json_t *json = set->count ? json_array() : json_null();
    for (size_t i = 0; i < set->count; i++)
        json_array_append_new(json, json_integer(set->numbers[i]));
    return json;
}

UnitSet unit_set_from_json(const json_t *json) {
    UnitSet set = {0};
    for (size_t i = 0; i < json_array_size(json); i++)
        if (json_is_integer(json_array_get(json, i)))
            unit_set_add(&set, (uint64_t)json_integer_value(json_array_get(json, i)));
    return set;
}
