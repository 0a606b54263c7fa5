/* Runs a float built-in over all 2^32 inputs on the device. The device measures each result against the
 * double built-in and keeps the worst, which the host then checks exactly. */
#pragma once

#include "kernels/checks/arithmetic/float/op_batch.h"

enum { MAX_WORST_RESULTS = 240 };

typedef struct {
    uint32_t error; /* the bits of a float that is not negative, so they sort as it does */
    uint32_t input, result;
} WorstResult;

typedef struct {
    uint64_t count;
    uint32_t planted; /* the input whose result the kernel damaged on purpose */
    WorstResult worst[MAX_WORST_RESULTS];
    size_t worst_count;
} SweepResult;

/* Adds the macros that the sweep's kernel needs to the preamble. */
void device_sweep_define(Variant *variant, const FloatOp *operation, uint32_t features);
/* Takes every float, or an even sample where that would take too long. Returns false if a calibration case
 * failed. */
bool device_sweep_run(const Case *test, CaseContext *context, const FloatOp *operation, SweepResult *swept);
