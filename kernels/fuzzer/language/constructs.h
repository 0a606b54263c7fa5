/* The language constructs that a program uses, as a set of bits. Reduced programs with the same set are one
 * finding. */
#pragma once

#include "common/util/text.h"
#include "kernels/fuzzer/language/program.h"

uint64_t constructs_of(const Program *program);
/* Drops the constructs that nearly every program has, unless there are no others. */
uint64_t constructs_essential(uint64_t constructs);
/* Adds "barrier-if-return", or "plain". */
void constructs_name(Text *out, uint64_t constructs);
