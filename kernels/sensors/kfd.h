/* AMD's cards and their processes, as ROCm's kernel driver lists them in sysfs. */
#pragma once

#include "common/model/device.h"
#include "kernels/sensors/readings.h"

typedef struct {
    int64_t id, node;
} KfdCard;

/* Both members are UNKNOWN if the driver has no card at that address, or several. */
KfdCard kfd_find_card(const char *pci);
/* ROCm's OpenCL gives every card the PCI domain 0. This sets the true one in each of one driver's devices. */
void kfd_mend_addresses(Device *devices, size_t count);
void kfd_add_ratings(KfdCard card, SensorReadings *sensors);
bool kfd_lists_process(int64_t pid);
/* UNKNOWN if there is no list. */
int64_t kfd_count_processes(int64_t id);
