/* A comparison from compare_devices, for people. */
#pragma once

#include "common/format/display.h"
#include "common/util/json.h"

void compare_text_add(Text *out, Display display, const json_t *comparison);
