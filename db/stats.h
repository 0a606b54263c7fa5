/* Running statistics of named values, in a compact form for storing: {NAME: [count, min, mean, max, unit]}.
 */
#pragma once

#include "common/util/json.h"

/* Later names are left out, so that a driver cannot make a row grow without end. */
enum { STATS_MAX_NAMES = 64 };

/* Adds each member that is a number, or a {"value", "unit"}. */
void stats_add(json_t *stats, json_t *figures);
/* {NAME: {"min", "mean", "max", "unit"}}, with a unit only where there is one. Takes NULL. */
json_t *stats_to_json(json_t *stats);
