/* Runs a program on the host to get its expected output. It rejects a program whose result the specification
 * leaves open. */
#pragma once

#include "kernels/fuzzer/language/program.h"

typedef struct {
    uint64_t *outputs[MAX_VARIABLES]; /* the cells of each output that the program refers to; else NULL */
    unsigned reaches[MAX_VARIABLES];  /* how many elements each input and output needs */
} Answers;

/* Returns NULL for a valid program, else what is wrong with it: undefined arithmetic, an index out of bounds,
 * a race, a barrier that not all items reach, or too much work. It sets each node's `seen`. `answers` may be
 * NULL; it is filled only for a valid program. */
const char *interpret(const Program *program, Answers *answers);
void answers_clear(Answers *answers);
