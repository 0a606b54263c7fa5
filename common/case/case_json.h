/* A case as JSON: all that is needed to run it and compare its output. Its models, rates and metrics are left
 * out. */
#pragma once

#include "common/case/case.h"
#include "common/util/json.h"
#include "common/util/problem.h"

json_t *case_to_json(const Case *test);
/* The case owns all of its strings. Returns NULL if the JSON is no valid case, as when a step leaves its
 * buffer or its plain bytes would take more than 512 MiB. */
Case *case_from_json(const json_t *json, Problem *problem);

/* The names of the enumerations' values. */
extern const char *const origin_names[ORIGIN_ALLOCATED + 1];
extern const char *const buffer_kind_names[BUFFER_KIND_COUNT];
extern const char *const queue_names[QUEUE_KIND_COUNT];
extern const char *const step_kind_names[STEP_KIND_COUNT];
extern const char *const comparison_kind_names[COMPARE_STREAMS + 1];
