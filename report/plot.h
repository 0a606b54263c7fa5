/* A chart of one sensor during a qualification, as SVG. */
#pragma once

#include "common/util/json.h"

enum { PLOT_COLOURS = 8 };

/* One line for each of the record's cards, in the classes "c0" to "c7". Adds nothing if none has the sensor.
 */
void plot_add(Text *out, const json_t *record, const char *sensor, const char *title);
