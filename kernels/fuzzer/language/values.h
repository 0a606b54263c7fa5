/* The numbers that generated programs work on. */
#pragma once

#include "common/util/random.h"
#include "kernels/fuzzer/language/program.h"

/* A float that a variable holds is whole and at most 2 to this power, so that expressions can be kept clear
 * of infinities and denormals. */
enum { FLOAT_VARIABLE_BITS = 30 };

/* Small, at an edge of the type, or any. */
uint64_t values_draw(Random *random, Type type);
/* The same, for a whole float of at most 2^bits. */
uint64_t values_draw_floating(Random *random, Type type, unsigned bits);
/* What a cell of an input or an output holds before the launch. A vector takes a cell for each lane. */
uint64_t values_initial(const Variable *variable, size_t cell);
