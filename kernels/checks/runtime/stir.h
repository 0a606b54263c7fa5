/* The launch that the checks of memory and of events put between their other commands. */
#pragma once

#include "kernels/checks/support/mirror.h"
#include "kernels/harness/check.h"

#define STIR_SOURCE "runtime/stir.cl"

/* Mixes one buffer of uints into another, as far as the shorter one goes, and mirrors that. */
Step *stir_launch(Case *test, CaseContext *context, const Buffer *to, const Buffer *from);
