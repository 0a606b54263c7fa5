/* A comparison from compare_devices, for people. */
#pragma once

#include "common/display.h"
#include "common/json.h"

void compare_report_add(Text *out, Display display, const json_t *comparison);
