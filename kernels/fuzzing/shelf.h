/* Where the case of each fault waits to be tried again: a file for each seed, variant and device. */
#pragma once

#include "common/case.h"
#include "common/result.h"

/* Keeps the fault's case and whether it repeated. A failure is ignored: the result has the case too. */
void shelf_store(const char *folder, uint64_t seed, const char *device, const Result *fault);
/* The evidence as it was stored, for this device or else for any. NULL if there is none. */
json_t *shelf_load(const char *folder, uint64_t seed, const char *device, const char *variant);
