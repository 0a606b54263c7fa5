/* Sweeps floats through a built-in on the device, which measures each result against the double built-in
 * and nominates the worst. */
#pragma once

#include "kernels/floating/batch.h"

enum { MAX_NOMINEES = 240 };

typedef struct {
    uint32_t error; /* the bits of a float that is not negative, so they sort as it does */
    uint32_t input, result;
} Nominee;

typedef struct {
    uint64_t screened;
    uint32_t planted; /* the one input whose result was spoilt, and so was not screened */
    Nominee nominees[MAX_NOMINEES];
    size_t nominee_count;
} Screening;

/* Adds what the screen's kernel needs to the preamble. */
void screen_define(Variant *variant, const Operation *operation, uint32_t features);
/* Takes every float, or an even sample where that would take too long. False if a pilot failed. */
bool screen_run(const Case *test, Maker *maker, const Operation *operation, Screening *screening);
