/* What the kernel's own drivers (amdgpu, i915, xe) say of the card at an address. */
#pragma once

#include "kernels/sensors/readings.h"

bool sysfs_card_has_display(const char *pci);
/* Reading this does not wake it, as reading a sensor would. */
bool sysfs_card_is_asleep(const char *pci);
/* An MI300 that shows as several devices. */
bool sysfs_card_is_partitioned(const char *pci);
/* All but the processes. */
CardUsage sysfs_card_use(const char *pci);
int64_t sysfs_card_free_memory(const char *pci);
void sysfs_card_add_sensors(const char *pci, SensorReadings *sensors);
