/* Passes over device memory that write a pattern, or verify one, in launches of their own. */
#pragma once

#include "kernels/harness/check.h"

#define SWEEP_SOURCE "memory/sweep.cl"

/* In the kernel's order. */
typedef enum { PATTERN_OWN_ADDRESS, PATTERN_SOLID, PATTERN_WALKING_BIT, PATTERN_RANDOM } PatternKind;

typedef struct {
    PatternKind kind;
    uint64_t seed; /* the solid word, the walking bit's first place, or the random pattern's seed */
    bool inverted;
} Pattern;

/* Equal buffers, with addresses that run on from one to the next. */
typedef struct {
    Case *test;
    CaseContext *context;
    Buffer **blocks;
    uint64_t block_count, block_size, local;
    Comparison *tally;
    Pattern held;     /* what the memory holds after the steps so far */
    const Rate *rate; /* for the launches that are added from now on */
} MemorySweep;

/* How much memory a run of this profile may take. */
uint64_t sweep_size(const Device *device, Profile profile);
/* Over at most `size` bytes. */
MemorySweep sweep_open(Case *test, CaseContext *context, uint64_t size);
void sweep_write(MemorySweep *sweep, Pattern pattern);
/* The first call also plants the mismatch that the tally must report. */
void sweep_verify(MemorySweep *sweep, bool descends, bool inverts);
/* Has the host read a few pages and compare them itself, and records how much was covered. */
void sweep_close(MemorySweep *sweep);
