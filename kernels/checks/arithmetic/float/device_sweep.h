/* Sweeps floats through a built-in on the device, which measures each result against the double built-in
 * and nominates the worst. */
#pragma once

#include "kernels/checks/arithmetic/float/op_batch.h"

enum { MAX_WORST_RESULTS = 240 };

typedef struct {
    uint32_t error; /* the bits of a float that is not negative, so they sort as it does */
    uint32_t input, result;
} WorstResult;

typedef struct {
    uint64_t count;
    uint32_t planted; /* the one input whose result was spoilt, and so was not screened */
    WorstResult worst[MAX_WORST_RESULTS];
    size_t worst_count;
} SweepResult;

/* Adds what the screen's kernel needs to the preamble. */
void device_sweep_define(Variant *variant, const FloatOp *operation, uint32_t features);
/* Takes every float, or an even sample where that would take too long. False if a pilot failed. */
bool device_sweep_run(const Case *test, CaseContext *context, const FloatOp *operation, SweepResult *swept);
