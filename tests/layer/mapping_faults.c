/* Faults in sharing memory between the host and a buffer. */
#include "tests/layer/layer.h"

/* The latest mapping for writing alone, and what its last byte held. */
static struct {
    cl_uchar *start;
    size_t size;
    cl_uchar last_byte;
} written;

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code) {
    if (flags & CL_MEM_COPY_HOST_PTR && plan_fires("initial_contents_lost", NULL)) {
        flags &= ~CL_MEM_COPY_HOST_PTR;
        host = NULL;
    }
    if (plan_fires("trace_buffers", NULL))
        plan_note("allocated %zu", size);
    return argument_note_buffer(driver->clCreateBuffer(context, flags, size, host, code));
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                        size_t offset, size_t size, cl_uint wait_count, const cl_event *waits,
                        cl_event *event, cl_int *code) {
    if (flags == CL_MAP_READ && offset % 64 && plan_fires("map_aligns_down", NULL))
        offset -= offset % 64;
    if (flags == CL_MAP_WRITE_INVALIDATE_REGION && plan_fires("discarding_map_aligns_down", NULL))
        offset -= offset % 64;
    cl_uchar *start = driver->clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, wait_count,
                                                 waits, event, code);
    if (start && blocking && flags == CL_MAP_WRITE) {
        written.start = start;
        written.size = size;
        written.last_byte = start[size - 1];
    }
    return start;
}

static cl_int unmap(cl_command_queue queue, cl_mem buffer, void *start, cl_uint wait_count,
                    const cl_event *waits, cl_event *event) {
    if (start && start == written.start && plan_fires("unmap_loses_last_byte", NULL))
        written.start[written.size - 1] = written.last_byte;
    written.start = NULL;
    return driver->clEnqueueUnmapMemObject(queue, buffer, start, wait_count, waits, event);
}

void mapping_faults_install(cl_icd_dispatch *calls) {
    calls->clCreateBuffer = create_buffer;
    calls->clEnqueueMapBuffer = map_buffer;
    calls->clEnqueueUnmapMemObject = unmap;
}
