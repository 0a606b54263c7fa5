/* Faults in moving data to and from the device. */
#include <inttypes.h>

#include "tests/layer/layer.h"

static uint64_t fnv1a(const cl_uchar *bytes, size_t size) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ bytes[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, const void *bytes, cl_uint wait_count, const cl_event *waits,
                           cl_event *event) {
    /* No fault: it lets a test see what reaches the driver. */
    if (plan_fires("trace_writes", NULL))
        plan_note("wrote %zu bytes %" PRIx64, size, fnv1a(bytes, size));
    if (plan_fires("out_of_memory", NULL))
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return driver->clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, bytes, wait_count, waits,
                                        event);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                          void *bytes, cl_uint wait_count, const cl_event *waits, cl_event *event) {
    misbehave("_reading", NULL);
    if (size > 4 && plan_fires("short_read", NULL))
        size -= 4;
    return driver->clEnqueueReadBuffer(queue, buffer, blocking, offset, size, bytes, wait_count, waits,
                                       event);
}

void transfer_faults_install(cl_icd_dispatch *calls) {
    calls->clEnqueueWriteBuffer = write_buffer;
    calls->clEnqueueReadBuffer = read_buffer;
}
