/* Pairs the devices of two sets of runs, and sums up what has changed. Pure functions. */
#pragma once

#include "common/util/json.h"

/* The arrays are from compare_input_read. Gives {"verdict", "regressions", "fixes", "compared", "devices"}.
 */
json_t *compare_devices(const json_t *before, const json_t *after);
