/* Reads how the vendor's tool and the chassis name each card, from NVML and sysfs. */
#pragma once

#include "common/model/device.h"

/* Fills the `card` of each of one driver's devices. */
void identity_read(Device *devices, size_t count);
