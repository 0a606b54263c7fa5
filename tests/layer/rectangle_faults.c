/* Faults in moving rectangles of bytes. */
#include <string.h>

#include "tests/layer/layer.h"

static cl_int write_rectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *origin,
                              const size_t *host_origin, const size_t *region, size_t row_pitch,
                              size_t slice_pitch, size_t host_row_pitch, size_t host_slice_pitch,
                              const void *bytes, cl_uint wait_count, const cl_event *waits, cl_event *event) {
    if (host_row_pitch > row_pitch && plan_fires("rectangle_one_pitch", NULL))
        host_row_pitch = row_pitch;
    return driver->clEnqueueWriteBufferRect(queue, buffer, blocking, origin, host_origin, region, row_pitch,
                                            slice_pitch, host_row_pitch, host_slice_pitch, bytes, wait_count,
                                            waits, event);
}

static cl_int read_rectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *origin,
                             const size_t *host_origin, const size_t *region, size_t row_pitch,
                             size_t slice_pitch, size_t host_row_pitch, size_t host_slice_pitch, void *bytes,
                             cl_uint wait_count, const cl_event *waits, cl_event *event) {
    size_t start[3];
    memcpy(start, origin, sizeof start);
    if (start[0] && plan_fires("rectangle_ignores_column", NULL))
        start[0] = 0;
    return driver->clEnqueueReadBufferRect(queue, buffer, blocking, start, host_origin, region, row_pitch,
                                           slice_pitch, host_row_pitch, host_slice_pitch, bytes, wait_count,
                                           waits, event);
}

static cl_int copy_rectangle(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                             const size_t *to_origin, const size_t *region, size_t from_row_pitch,
                             size_t from_slice_pitch, size_t to_row_pitch, size_t to_slice_pitch,
                             cl_uint wait_count, const cl_event *waits, cl_event *event) {
    size_t extent[3];
    memcpy(extent, region, sizeof extent);
    if (extent[1] > 1 && plan_fires("rectangle_loses_last_row", NULL))
        extent[1]--;
    if (from == to && plan_fires("rectangle_within_first_row_only", NULL))
        extent[1] = 1;
    if (extent[2] > 1 && from_slice_pitch && plan_fires("rectangle_ignores_slice_pitch", NULL))
        from_slice_pitch = 0;
    return driver->clEnqueueCopyBufferRect(queue, from, to, from_origin, to_origin, extent, from_row_pitch,
                                           from_slice_pitch, to_row_pitch, to_slice_pitch, wait_count, waits,
                                           event);
}

void rectangle_faults_install(cl_icd_dispatch *calls) {
    calls->clEnqueueWriteBufferRect = write_rectangle;
    calls->clEnqueueReadBufferRect = read_rectangle;
    calls->clEnqueueCopyBufferRect = copy_rectangle;
}
