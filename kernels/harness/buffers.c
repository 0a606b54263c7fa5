#include "kernels/harness/buffers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { WRITE_CHUNK = 4 * 1024 * 1024 };

static bool write_bytes(const Allocation *allocation, size_t offset, size_t size, const void *bytes,
                        ClError *cl_error) {
    if (allocation->host) {
        memcpy(allocation->host + offset, bytes, size);
        return true;
    }
    return CALL(cl_error, clEnqueueWriteBuffer, allocation->session->queue, allocation->whole, CL_TRUE,
                offset, size, bytes, 0, NULL, NULL);
}

/* Plain writes only: a fault in clEnqueueFillBuffer must fail its own check and not all of them. */
static bool write_initial(const Allocation *allocation, ClError *cl_error) {
    const Buffer *buffer = allocation->buffer;
    size_t element = type_size(buffer->type), chunk = MIN(allocation->size, WRITE_CHUNK);
    void *scratch = buffer->initial.kind == DATA_BYTES ? NULL : xmalloc(chunk);
    const void *view = NULL;
    bool written = true;
    for (size_t at = 0; written && at < allocation->size; at += chunk) {
        size_t size = MIN(chunk, allocation->size - at);
        if (!view || buffer->initial.kind != DATA_FILL)
            view = data_view(&buffer->initial, buffer->type, at / element, size / element, scratch);
        written = write_bytes(allocation, allocation->guard_size + at, size, view, cl_error);
    }
    free(scratch);
    return written;
}

static bool add_guards(Allocation *allocation, ClError *cl_error) {
    void *poison = memset(xmalloc(allocation->guard_size), (uint8_t)POISON, allocation->guard_size);
    bool written = write_bytes(allocation, 0, allocation->guard_size, poison, cl_error) &&
                   write_bytes(allocation, allocation->guard_size + allocation->size, allocation->guard_size,
                               poison, cl_error);
    free(poison);
    if (!written || allocation->host)
        return written;
    cl_int code;
    cl_buffer_region region = {.origin = allocation->guard_size, .size = allocation->size};
    allocation->payload =
        clCreateSubBuffer(allocation->whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    return cl_succeeded(cl_error, "clCreateSubBuffer", code);
}

static bool pin(Allocation *allocation, size_t size, ClError *cl_error) {
    cl_int code;
    allocation->pinned =
        clCreateBuffer(allocation->session->context, CL_MEM_ALLOC_HOST_PTR, size, NULL, &code);
    if (!cl_succeeded(cl_error, "clCreateBuffer", code))
        return false;
    allocation->host = clEnqueueMapBuffer(allocation->session->queue, allocation->pinned, CL_TRUE,
                                          CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &code);
    return cl_succeeded(cl_error, "clEnqueueMapBuffer", code);
}

bool allocation_open(Allocation *allocation, const Session *session, const Buffer *buffer,
                     ClError *cl_error) {
    *allocation = (Allocation){.session = session,
                               .buffer = buffer,
                               .guard_size = buffer->guarded ? session->guard_size : 0,
                               .size = buffer->count * type_size(buffer->type)};
    static const cl_mem_flags origin_flags[] = {
        [ORIGIN_COPIED] = CL_MEM_COPY_HOST_PTR, [ORIGIN_HOST_PTR] = CL_MEM_USE_HOST_PTR};
    bool written = buffer->origin == ORIGIN_WRITTEN;
    cl_int code = CL_SUCCESS;
    size_t total = allocation->size + 2 * allocation->guard_size;
    if (buffer->pinned && !pin(allocation, total, cl_error))
        return false;
    if (buffer->on_host)
        allocation->host = allocation->host ? allocation->host : xmalloc(total);
    else
        allocation->whole = clCreateBuffer(session->context, CL_MEM_READ_WRITE | origin_flags[buffer->origin],
                                           total, written ? NULL : buffer->initial.bytes, &code);
    allocation->payload = allocation->whole;
    return cl_succeeded(cl_error, "clCreateBuffer", code) &&
           (buffer->initial.kind == DATA_NONE || !written || write_initial(allocation, cl_error)) &&
           (!buffer->guarded || add_guards(allocation, cl_error));
}

void allocation_close(Allocation *allocation) {
    if (allocation->payload && allocation->payload != allocation->whole)
        clReleaseMemObject(allocation->payload);
    if (allocation->whole)
        clReleaseMemObject(allocation->whole);
    if (allocation->pinned && allocation->host) {
        clEnqueueUnmapMemObject(allocation->session->queue, allocation->pinned, allocation->host, 0, NULL,
                                NULL);
        clFinish(allocation->session->queue);
    }
    if (allocation->pinned)
        clReleaseMemObject(allocation->pinned);
    else
        free(allocation->host);
    *allocation = (Allocation){0};
}

static bool read_bytes(const Allocation *allocation, size_t offset, size_t size, void *bytes,
                       ClError *cl_error) {
    if (allocation->host) {
        memcpy(bytes, allocation->host + offset, size);
        return true;
    }
    /* A read that does nothing must not leave an earlier case's right answers there. */
    memset(bytes, (uint8_t)~POISON, size);
    return CALL(cl_error, clEnqueueReadBuffer, allocation->session->queue, allocation->whole, CL_TRUE, offset,
                size, bytes, 0, NULL, NULL);
}

bool allocation_read(const Allocation *allocation, size_t offset, size_t size, void *bytes,
                     ClError *cl_error) {
    return read_bytes(allocation, allocation->guard_size + offset, size, bytes, cl_error);
}

bool allocation_compare_guards(const Allocation *allocation, Comparer *comparer, ClError *cl_error) {
    size_t size = allocation->guard_size, starts[] = {0, size + allocation->size};
    uint8_t *zone = xmalloc(size);
    bool read = true;
    for (size_t i = 0; size && read && i < COUNT_OF(starts); i++) {
        read = read_bytes(allocation, starts[i], size, zone, cl_error);
        if (read)
            compare_guard(comparer, allocation->buffer, (int64_t)starts[i] - (int64_t)size, zone, size);
    }
    free(zone);
    return read;
}
