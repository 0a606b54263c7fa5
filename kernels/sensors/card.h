/* Reads what OpenCL does not report about a card, from NVML, sysfs and /proc: who uses it, and its sensors.
 */
#pragma once

#include "kernels/sensors/drm_clients.h"
#include "kernels/sensors/kfd.h"
#include "kernels/sensors/nvml.h"
#include "kernels/sensors/pcie_link.h"

typedef struct {
    Device device;
    CardTraits traits;
    Nvml *nvml;        /* or NULL */
    char folder[16];   /* the address under which sysfs has the card, or empty */
    bool is_partition; /* that folder speaks for more than this device */
    bool has_drm;      /* amdgpu, i915 or xe drives it */
    KfdCard kfd;
    LinkEnds link;
    DrmClients clients;
} CardReader;

/* Whether reading the card would wake it or another. */
bool card_is_asleep(const Device *device);
/* Loads no OpenCL driver. For a CPU, or a card that no source knows, every reading is UNKNOWN. */
void card_open(CardReader *card, const Device *device);
void card_close(CardReader *card);
CardUsage card_use(CardReader *card);
/* In bytes. */
int64_t card_free_memory(const CardReader *card);
Link card_link(const CardReader *card);
SensorReadings card_sensors(const CardReader *card);
