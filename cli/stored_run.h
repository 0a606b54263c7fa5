/* A run that the daemon gave as JSON, as a record again, so that it prints as `gpuvet run` prints its own. */
#pragma once

#include "common/model/run.h"

/* With all that a report shows; NULL if it is no run with results. The caller frees it. */
Run *stored_run_read(const json_t *json);
