/* The pieces that a bug report and a card's report share. */
#pragma once

#include "common/util/json.h"

/* Adds `before`, the value as text, and `after`; or nothing, without a value. */
void markdown_add_between(Text *out, const char *before, const char *value, const char *after);
/* A row of a table with two columns; or nothing, without a value. */
void markdown_add_row(Text *out, const char *label, const char *value);
/* The rows that identify a device, from its JSON. */
void markdown_add_device(Text *out, const json_t *device);
