/* An incident of the API in words. Any member may be missing or of the wrong type. The caller frees each. */
#pragma once

#include "common/util/json.h"

/* "fail in memory.patterns (walking_ones), 3 times" */
NEVER_NULL char *incident_text_summary(const json_t *incident);
/* "likely cause: ..."; empty while there is none. */
NEVER_NULL char *incident_text_cause(const json_t *incident);
