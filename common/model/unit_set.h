/* A few of a card's compute units, by the vendor's numbers. It holds no pointers, and a zeroed one is empty.
 */
#pragma once

#include "common/util/json.h"

/* Every unit's number is below UNIT_NUMBER_LIMIT. */
enum { UNIT_SET_CAPACITY = 64, UNIT_NUMBER_LIMIT = 4096 };

typedef struct {
    uint16_t numbers[UNIT_SET_CAPACITY]; /* in rising order */
    size_t count;
} UnitSet;

bool unit_set_has(const UnitSet *set, uint64_t number);
/* Does nothing if the set is full, or if the number is too large to be a unit's. */
void unit_set_add(UnitSet *set, uint64_t number);
void unit_set_add_all(UnitSet *set, const UnitSet *others);
/* Adds "unit 77" or "units 3, 4 and 77". */
void unit_set_describe(const UnitSet *set, Text *out);

/* An array, or null for an empty set. */
json_t *unit_set_to_json(const UnitSet *set);
/* Empty unless it is an array. Items that are no unit's number are left out. */
UnitSet unit_set_from_json(const json_t *json);
