/* OpenCL cannot say how much of a card's memory is free, so this asks NVML or sysfs. */
#pragma once

#include "common/device.h"

/* In bytes; 0 if neither knows. */
uint64_t free_memory_of(const Device *device);
