/* The devices of the drivers that this process can see. */
#pragma once

#include "kernels/harness/check.h"
#include "kernels/harness/cl_error.h"

typedef struct {
    Device *records;
    cl_device_id *handles;
    size_t count;
    size_t platform_count;
} ClDeviceList;

/* Having no platform or no device gives an empty list, and is no error. */
bool cl_devices_list(ClDeviceList *list, ClError *cl_error);
void cl_devices_clear(ClDeviceList *list);
/* The caller clears `abilities`. */
DriverFacts cl_devices_read_facts(cl_device_id device, const Device *record);
