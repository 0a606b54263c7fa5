/* Who else may be behind a fault: the host or another lane. */
#pragma once

#include "kernels/fuzzing/inquiry.h"

/* Whether the result is a fault of a kernel that ran on a GPU. */
bool blame_is_on_gpu(const Inquiry *inquiry, const Result *result);
/* Whether the try that has just ended gave a fault that counts against the program. */
bool blame_is_kernels(const Inquiry *inquiry, const Result *result, const Program *program);
/* Why the card is not to blame for a fault that did not repeat, or NULL. */
const char *blame_find_excuse(const Inquiry *inquiry);
