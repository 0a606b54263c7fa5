/* Reads saved runs: what `gpuvet run --json` or /api/v1/runs/ID gave, as any shell has stored it. */
#pragma once

#include "common/util/json.h"
#include "common/util/problem.h"

enum { COMPARE_MAX_MIB = 64, COMPARE_MAX_RUNS = 256 };

/* An array of runs, each with a device id of its own and with results that have a check and an outcome. */
json_t *compare_input_read(const char *path, Problem *problem);
