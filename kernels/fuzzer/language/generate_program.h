/* Makes programs that are free of undefined behaviour, races and barrier divergence by construction. */
#pragma once

#include "common/model/device.h"
#include "kernels/fuzzer/language/program.h"

/* The same arguments give the same program. `spares_gpu` leaves out what is known to hang one. */
Program *generate_program(uint64_t seed, const DeviceLimits *limits, bool spares_gpu);
