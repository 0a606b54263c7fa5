/* Running ranges of named figures, in a form that is short to store: {NAME: [count, min, mean, max, unit]}.
 */
#pragma once

#include "common/util/json.h"

/* Later names are left out, so that a driver cannot make a row grow without end. */
enum { RANGES_MAX_NAMES = 64 };

/* Adds each member that is a number, or a {"value", "unit"}. */
void ranges_add(json_t *ranges, json_t *figures);
/* {NAME: {"min", "mean", "max", "unit"}}, with a unit only where there is one. Takes NULL. */
json_t *ranges_to_json(json_t *ranges);
