/* The ways in which drivers are known to get floating point wrong. */
#pragma once

#include "kernels/floating/batch.h"

/* For comparisons made by batch_expect on a device with these Feature bits. */
void models_add(Case *test, const Batch *batch, uint32_t features);
