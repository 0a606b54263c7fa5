/* Describes an incident from the API in words. Any member may be missing or of the wrong type. The caller
 * frees each text. */
#pragma once

#include "common/util/json.h"

/* "fail in memory.patterns (walking_ones), 3 times" */
NEVER_NULL char *incident_text_summary(const json_t *incident);
/* "likely cause: ...", or "" if no cause is known yet. */
NEVER_NULL char *incident_text_cause(const json_t *incident);
