/* One card as NVIDIA's management library sees it. The library is optional, and so is each of its calls. */
#pragma once

#include "common/model/device.h"
#include "kernels/sensors/readings.h"

typedef struct Nvml Nvml;

/* Returns NULL without the library, or if it does not know the card. */
Nvml *nvml_open(const Device *device);
/* Accepts NULL. */
void nvml_close(Nvml *nvml);
/* All but the slot. */
CardIdentity nvml_identity(const Nvml *nvml);
/* The card's place on an SXM baseboard, or UNKNOWN. */
int64_t nvml_module(const Nvml *nvml);
CardTraits nvml_traits(const Nvml *nvml);
CardUsage nvml_use(const Nvml *nvml);
int64_t nvml_free_memory(const Nvml *nvml);
/* In percent. */
int64_t nvml_load(const Nvml *nvml);
