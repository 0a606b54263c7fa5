/* Any text, made safe for XML and HTML. */
#pragma once

#include "common/util/text.h"

/* An attribute's value must stand in double quotes. */
void markup_add(Text *out, const char *string, bool in_attribute);
