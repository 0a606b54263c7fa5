/* The devices of the drivers that this process can see. */
#pragma once

#include "common/model/device.h"
#include "kernels/harness/refusal.h"

typedef struct {
    Device *records;
    cl_device_id *handles;
    size_t count;
    size_t platform_count;
} DeviceList;

/* No platform and no device are empty lists, not refusals. */
bool devices_list(DeviceList *list, Refusal *refusal);
void devices_clear(DeviceList *list);
