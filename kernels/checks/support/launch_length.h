/* Sizes the loop of a kernel by timing shorter ones, so that no launch holds a slow device for long. */
#pragma once

#include "kernels/harness/check.h"

/* Adds launches whose loops make `steps` steps. */
typedef void LaunchMaker(Case *test, CaseContext *context, uint32_t steps);

/* How long one launch may take on the device. */
int64_t launch_length_limit_ns(const Device *device);
/* Returns `wanted`, or the fewer steps that fit into `limit_ns`. Returns 0 if a calibration case failed.
 * `make` gets cases that are `only_timed`, and a copy of the context, so it uses up no random numbers. */
uint32_t launch_length_fit(const Case *test, const CaseContext *context, LaunchMaker *make, uint32_t wanted,
                           int64_t limit_ns);
/* Adds a counter to which each of `groups` groups must add the number of steps that it made. */
Buffer *launch_length_counter(Case *test, uint64_t groups, uint32_t steps);
