/* Makes programs that are free of undefined behaviour, races and barrier divergence by construction. */
#pragma once

#include "common/device.h"
#include "fuzz/program.h"

/* The same seed and limits give the same program. */
Program *generate_program(uint64_t seed, const DeviceLimits *limits);
