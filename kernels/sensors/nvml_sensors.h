/* The sensors and counters of a card, through NVML. */
#pragma once

#include "kernels/sensors/nvml.h"

Link nvml_link(const Nvml *nvml);
void nvml_add_sensors(const Nvml *nvml, SensorReadings *sensors);
