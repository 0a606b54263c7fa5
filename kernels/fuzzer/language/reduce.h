/* Shrinks a program for as long as it keeps its fault. Only valid programs are ever tried. */
#pragma once

#include "kernels/fuzzer/language/program.h"

enum { MAX_CANDIDATES = 8 };
typedef enum { TRIAL_NONE_FAILS = -1, TRIAL_OUT_OF_TIME = -2 } TrialEnd;

typedef struct {
    /* Returns the place of the first program that has the fault, or a TrialEnd. They come several at a time,
     * so that they can be built as one. */
    int (*find_faulty)(Program *const *candidates, size_t count, void *context);
    void *context;
    unsigned wrong_output; /* the variable that showed a wrong answer, or 0 */
    bool keeps_fuel;
} Reduction;

/* Replaces `*program` by the smallest found. Returns false if time ran out first. */
bool reduce(Program **program, const Reduction *reduction);
