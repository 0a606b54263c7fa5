/* The answer of /api/v1/status as text, for curl and for `gpuvet status`. */
#pragma once

#include "common/format/display.h"
#include "common/util/json.h"

/* Any member may be missing or of the wrong type. The caller frees the text. */
NEVER_NULL char *status_table_render(const json_t *status, bool colour);
/* The same, wrapped to a terminal. */
void status_table_add(Text *out, Display display, const json_t *status);
