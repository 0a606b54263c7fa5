/* The end of a command that repeats a fault: what it needs besides the device, check, profile and seed. */
#pragma once

#include "cli/multi_run.h"

/* Quoted for a shell, with a space before each word. With `anonymous`, files have no folder. The caller frees
 * it. */
char *repeat_flags(const MultiRun *multi, const Result *fault, bool anonymous);
