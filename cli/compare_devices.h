/* Pairs the devices of two sets of runs, and sums up what has changed. Pure functions. */
#pragma once

#include "common/util/json.h"

/* Both are from compare_input_read. Gives {"verdict", "regressions", "fixes", "compared", "untested",
 * "devices"}.
 */
json_t *compare_devices(const json_t *old_file, const json_t *new_file);
