/* The worker's command `read`: the sensors and users of cards, with no OpenCL driver loaded. */
#pragma once

#include "common/util/json.h"

/* Sends a `reading` for each of the array's devices that is awake, and then `read_all`. */
void read_cards(const json_t *devices);
