/* Gives devices ids that stay the same across a reboot, a reordering and a driver upgrade. */
#pragma once

#include "common/model/device.h"

/* Sets the platform key, card keys and id of each of one driver's devices, given in the driver's order. */
void device_keys_assign(Device *devices, const uint32_t *vendor_ids, size_t count);
