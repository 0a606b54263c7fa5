/* What OpenCL cannot say of a device: who uses it, and its sensors. It asks NVML and sysfs. */
#pragma once

#include "common/model/device.h"
#include "kernels/sensors/nvml.h"

typedef struct {
    Device device;
    CardTraits traits;
    Nvml *nvml; /* or NULL */
    int64_t kfd_id;
    bool in_sysfs;
} CardReader;

/* Loads no OpenCL driver. Of a CPU, or a device that nothing knows, every reading is UNKNOWN. */
void card_open(CardReader *card, const Device *device);
void card_close(CardReader *card);
CardUsage card_use(const CardReader *card);
/* In bytes. */
int64_t card_free_memory(const CardReader *card);
/* An object with those that can be read. */
json_t *card_sensors(const CardReader *card);
