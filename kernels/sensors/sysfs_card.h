/* What the kernel's own drivers (amdgpu, i915, xe) and the PCI bus say of the card at an address. */
#pragma once

#include "kernels/sensors/readings.h"

bool sysfs_card_has_display(const char *pci);
/* All but the processes. */
CardUsage sysfs_card_use(const char *pci);
int64_t sysfs_card_free_memory(const char *pci);
void sysfs_card_add_sensors(const char *pci, SensorReadings *sensors);
