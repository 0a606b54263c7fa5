/* What OpenCL cannot say of a device: who uses it, and its sensors. It asks NVML and sysfs. */
#pragma once

#include "common/model/device.h"
#include "kernels/card/nvml.h"

typedef struct {
    Device device;
    Traits traits;
    Nvml *nvml; /* or NULL */
    int64_t kfd_id;
    bool in_sysfs;
} Card;

/* Loads no OpenCL driver. Of a CPU, or a device that nothing knows, every reading is UNKNOWN. */
void card_open(Card *card, const Device *device);
void card_close(Card *card);
Use card_use(const Card *card);
/* In bytes. */
int64_t card_free_memory(const Card *card);
/* An object with those that can be read. */
json_t *card_sensors(const Card *card);
