/* The host's memory, plain and pinned. */
#include <stdlib.h>
#include <string.h>

#include "kernels/harness/memory_kind.h"

bool host_memory_write(const Allocation *allocation, size_t offset, size_t size, const void *bytes,
                       ClError *cl_error) {
    (void)cl_error;
    memcpy(allocation->address + offset, bytes, size);
    return true;
}

bool host_memory_read(const Allocation *allocation, size_t offset, size_t size, void *bytes,
                      ClError *cl_error) {
    (void)cl_error;
    memcpy(bytes, allocation->address + offset, size);
    return true;
}

void host_memory_close(Allocation *allocation) {
    free(allocation->address);
}

static bool open_plain(Allocation *allocation, ClError *cl_error) {
    (void)cl_error;
    allocation->address = xmalloc(allocation->size + 2 * allocation->guard_size);
    return true;
}

static bool open_pinned(Allocation *allocation, ClError *cl_error) {
    cl_int code;
    size_t size = allocation->size + 2 * allocation->guard_size;
    allocation->whole =
        clCreateBuffer(allocation->session->context, CL_MEM_ALLOC_HOST_PTR, size, NULL, &code);
    if (!cl_succeeded(cl_error, "clCreateBuffer", code))
        return false;
    allocation->address = clEnqueueMapBuffer(allocation->session->queue, allocation->whole, CL_TRUE,
                                             CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &code);
    return cl_succeeded(cl_error, "clEnqueueMapBuffer", code);
}

static void close_pinned(Allocation *allocation) {
    if (allocation->address) {
        clEnqueueUnmapMemObject(allocation->session->queue, allocation->whole, allocation->address, 0, NULL,
                                NULL);
        clFinish(allocation->session->queue);
    }
    if (allocation->whole)
        clReleaseMemObject(allocation->whole);
}

const MemoryKind host_memory = {
    .open = open_plain, .close = host_memory_close, .write = host_memory_write, .read = host_memory_read};
const MemoryKind pinned_memory = {
    .open = open_pinned, .close = close_pinned, .write = host_memory_write, .read = host_memory_read};
