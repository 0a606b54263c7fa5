/* Why a call failed: one line for the user, with the cause and, where there is one, the remedy. */
#pragma once

#include <stdbool.h>

#include "common/util/alloc.h"

typedef struct {
    char text[1024];
} Problem;

/* Always false, for `return problem_set(...)`. An argument may be the problem's own text. */
bool problem_set(Problem *problem, const char *format, ...) PRINTF_LIKE(2, 3);
