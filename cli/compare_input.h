/* Reads saved runs: what `gpuvet run --json` or /api/v1/runs/ID gave, in UTF-8. */
#pragma once

#include "common/util/json.h"
#include "common/util/problem.h"

enum { COMPARE_MAX_RUNS = 256 };

/* Gives {"runs"}, with the file's "untested" and "selection" if it has them. run_from_json accepts each run,
 * and each has a device id of its own. NULL after a problem. */
json_t *compare_input_read(const char *path, Problem *problem);
