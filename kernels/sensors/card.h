/* Reads what OpenCL does not report about a card, from NVML and sysfs: who uses it, and its sensors. */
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

/* Loads no OpenCL driver. For a CPU, or a card that neither source knows, every reading is UNKNOWN. */
void card_open(CardReader *card, const Device *device);
void card_close(CardReader *card);
CardUsage card_use(const CardReader *card);
/* In bytes. */
int64_t card_free_memory(const CardReader *card);
/* Returns a JSON object with the sensors that can be read. */
json_t *card_sensors(const CardReader *card);
