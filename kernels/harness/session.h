/* An open device. */
#pragma once

#include "common/model/device.h"
#include "kernels/harness/cl_error.h"
#include "kernels/harness/usage_monitor.h"

typedef struct {
    Device device;
    cl_device_id handle;
    cl_context context;
    cl_command_queue queue;
    size_t guard_size;     /* of each guard zone: a sub-buffer may start there */
    UsageMonitor *monitor; /* is notified of all work on the device */
} Session;

/* Opens the device that has this card key. If that fails, `failure` says why. */
bool session_open(Session *session, const char *key, Result *failure);
void session_close(Session *session);
