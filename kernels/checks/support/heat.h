/* In `hunt`, launches that draw full power come before each test, since many faults need a hot card or a
 * sharp change of load. heat.cl has the kernel. */
#pragma once

#include "kernels/harness/check.h"

/* Both do nothing in another profile. */
void heat_define(Variant *variant, const Plan *plan);
/* Returns false if a calibration case failed. `*idle_ns` is how long the device should then stand idle before
 * the test. */
bool heat_add(Case *test, CaseContext *context, int64_t *idle_ns);
