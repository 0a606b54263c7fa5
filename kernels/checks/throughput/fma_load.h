/* Launches of fused multiply-adds that keep every compute unit busy, and whose results the host knows. */
#pragma once

#include "kernels/harness/check.h"

#define FMA_SOURCE "throughput/fma.cl"

void fma_load_define(Variant *variant, const Device *device, Type type);
/* Sizes a launch by calibration cases to 4 to 16 ms, and adds `count` of them. All but the first `warm_up`
 * are timed as `metric`. Returns false if a calibration case failed. */
bool fma_load_add(Case *test, CaseContext *context, unsigned count, unsigned warm_up, const char *metric);
