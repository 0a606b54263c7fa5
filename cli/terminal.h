/* What standard output and standard error can show. */
#pragma once

#include "common/format/display.h"
#include "common/util/json.h"

/* Whether it is a terminal that understands escape sequences. */
bool terminal_is_capable(int descriptor);
/* A pipe or a file gets no colour and no width. */
Display terminal_display(int descriptor);
/* The same for prose, which is wrapped everywhere and reads badly in long lines. */
Display terminal_prose_display(int descriptor);
/* 0 if unknown. */
size_t terminal_height(int descriptor);
/* Adds indented JSON and a newline, and releases `value`. */
void terminal_add_json(Text *out, json_t *value);
