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
    if (offset % 2 && plan_fires("write_aligns_down", NULL))
        offset--;
    if (size > 4096 && size % 4 && plan_fires("long_write_whole_words", NULL))
        size -= size % 4;
    return driver->clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, bytes, wait_count, waits,
                                        event);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                          void *bytes, cl_uint wait_count, const cl_event *waits, cl_event *event) {
    misbehave("_reading", NULL);
    if (size > 4 && plan_fires("short_read", NULL))
        size -= 4;
    if (size > MIB && offset % 4 && plan_fires("long_read_aligns_down", NULL))
        offset -= offset % 4;
    return driver->clEnqueueReadBuffer(queue, buffer, blocking, offset, size, bytes, wait_count, waits,
                                       event);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t size, cl_uint wait_count, const cl_event *waits,
                          cl_event *event) {
    if (size > 1 && size % 2 && plan_fires("copy_loses_odd_byte", NULL))
        size--;
    if (from_offset > UINT16_MAX && plan_fires("copy_offset_16_bits", NULL))
        from_offset &= UINT16_MAX;
    if (size > MIB && plan_fires("copy_stops_at_1_mib", NULL))
        size = MIB;
    if (from == to && plan_fires("copy_within_buffer_skipped", NULL))
        return driver->clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
    return driver->clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, wait_count, waits,
                                       event);
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                          size_t offset, size_t size, cl_uint wait_count, const cl_event *waits,
                          cl_event *event) {
    if (pattern_size > 16 && plan_fires("fill_pattern_16_bytes", NULL))
        pattern_size = 16;
    if (pattern_size == 4 && size > 4096 && plan_fires("long_fill_stops_short", NULL))
        size -= pattern_size;
    return driver->clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, wait_count, waits,
                                       event);
}

void transfer_faults_install(cl_icd_dispatch *calls) {
    calls->clEnqueueWriteBuffer = write_buffer;
    calls->clEnqueueReadBuffer = read_buffer;
    calls->clEnqueueCopyBuffer = copy_buffer;
    calls->clEnqueueFillBuffer = fill_buffer;
}
