/* The buffer in which kernels count the comparisons that they make; kernels/harness/device_tally.cl is the
 * device's side. The host passes a tally only if it has the right count, no mismatch, and the one
 * mismatch that was planted for it. */
#pragma once

#include "common/case/case.h"

/* Each counter is an array of TALLY_LANES, so that items seldom contend for one atomic. */
enum { TALLY_LANES = 4096, TALLY_RECORDS = 32 };

/* The fault models that the device tests on every mismatch. */
enum { TALLY_SIGN_EXTENDED_32 = 1, TALLY_TRUNCATED_32 = 2 };

typedef struct {
    uint64_t where, expected, actual;
} TallyRecord;

typedef struct {
    uint64_t planted_bits;
    uint32_t planted_count, record_count;
    TallyRecord records[TALLY_RECORDS];
    uint32_t compared[TALLY_LANES], mismatched[TALLY_LANES], refuted[TALLY_LANES];
    uint32_t low_bits[TALLY_LANES], high_bits[TALLY_LANES];
} Tally;

/* Adds a tally that must count `count` comparisons of `what`, and see `planted_bits` differ at one. */
Comparison *case_tally(Case *test, const char *what, uint64_t count, uint64_t planted_bits);

/* A 64-bit value that passed through 32 bits. Both explain tallies as well as buffers. */
extern const FaultModel model_sign_extended_32, model_truncated_32;
