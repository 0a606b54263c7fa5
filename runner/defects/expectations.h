/* Writes the faults of runs as entries of known defects, for `gpuvet run --expect`. */
#pragma once

#include "common/model/run.h"

/* Warns of each fault that no entry may cover. The caller frees the text. */
char *expectations_write(Run *const *runs, size_t run_count);
