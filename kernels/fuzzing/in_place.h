/* Whether a wrong answer repeats in the process that has just given it. */
#pragma once

#include "kernels/fuzzing/inquiry.h"

/* A worse fault takes the wrong answer's place. */
bool in_place_repeats(Inquiry *inquiry);
/* Whether it has had no more tries than so many right programs earn. */
bool in_place_has_earned(const Inquiry *inquiry, uint64_t right);
