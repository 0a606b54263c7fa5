/* The language constructs that a program uses, as a set of bits. A finding is named after them. */
#pragma once

#include "common/util/text.h"
#include "kernels/fuzzer/language/program.h"

uint64_t constructs_of(const Program *program);
/* Drops the constructs that nearly every program has, unless there are no others. */
uint64_t constructs_essential(uint64_t constructs);
/* Adds "barrier-if-return", or "plain". */
void constructs_name(Text *out, uint64_t constructs);
/* What a reduced program needs for its fault, as common/model/fuzz_result.h describes. The caller frees it.
 */
char *constructs_list_needs(const Program *program, const char *kind);
