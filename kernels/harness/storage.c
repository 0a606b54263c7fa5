#include "kernels/harness/storage.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { WRITE_CHUNK = 4 * 1024 * 1024 };

static bool write_bytes(const Storage *storage, size_t offset, size_t size, const void *bytes,
                        Refusal *refusal) {
    if (storage->host) {
        memcpy(storage->host + offset, bytes, size);
        return true;
    }
    return CALL(refusal, clEnqueueWriteBuffer, storage->session->queue, storage->whole, CL_TRUE, offset, size,
                bytes, 0, NULL, NULL);
}

/* Plain writes only: a fault in clEnqueueFillBuffer must fail its own check and not all of them. */
static bool write_initial(const Storage *storage, Refusal *refusal) {
    const Buffer *buffer = storage->buffer;
    size_t element = type_size(buffer->type), chunk = MIN(storage->size, WRITE_CHUNK);
    void *scratch = buffer->initial.kind == DATA_BYTES ? NULL : xmalloc(chunk);
    const void *view = NULL;
    bool written = true;
    for (size_t at = 0; written && at < storage->size; at += chunk) {
        size_t size = MIN(chunk, storage->size - at);
        if (!view || buffer->initial.kind != DATA_FILL)
            view = data_view(&buffer->initial, buffer->type, at / element, size / element, scratch);
        written = write_bytes(storage, storage->guard_size + at, size, view, refusal);
    }
    free(scratch);
    return written;
}

static bool add_guards(Storage *storage, Refusal *refusal) {
    void *poison = memset(xmalloc(storage->guard_size), (uint8_t)POISON, storage->guard_size);
    bool written =
        write_bytes(storage, 0, storage->guard_size, poison, refusal) &&
        write_bytes(storage, storage->guard_size + storage->size, storage->guard_size, poison, refusal);
    free(poison);
    if (!written || storage->host)
        return written;
    cl_int code;
    cl_buffer_region region = {.origin = storage->guard_size, .size = storage->size};
    storage->payload = clCreateSubBuffer(storage->whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    return accepted(refusal, "clCreateSubBuffer", code);
}

static bool pin(Storage *storage, size_t size, Refusal *refusal) {
    cl_int code;
    storage->pinned = clCreateBuffer(storage->session->context, CL_MEM_ALLOC_HOST_PTR, size, NULL, &code);
    if (!accepted(refusal, "clCreateBuffer", code))
        return false;
    storage->host = clEnqueueMapBuffer(storage->session->queue, storage->pinned, CL_TRUE,
                                       CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &code);
    return accepted(refusal, "clEnqueueMapBuffer", code);
}

bool storage_open(Storage *storage, const Session *session, const Buffer *buffer, Refusal *refusal) {
    *storage = (Storage){.session = session,
                         .buffer = buffer,
                         .guard_size = buffer->guarded ? session->guard_size : 0,
                         .size = buffer->count * type_size(buffer->type)};
    static const cl_mem_flags origin_flags[] = {
        [ORIGIN_COPIED] = CL_MEM_COPY_HOST_PTR, [ORIGIN_HOST_PTR] = CL_MEM_USE_HOST_PTR};
    bool written = buffer->origin == ORIGIN_WRITTEN;
    cl_int code = CL_SUCCESS;
    size_t total = storage->size + 2 * storage->guard_size;
    if (buffer->pinned && !pin(storage, total, refusal))
        return false;
    if (buffer->on_host)
        storage->host = storage->host ? storage->host : xmalloc(total);
    else
        storage->whole = clCreateBuffer(session->context, CL_MEM_READ_WRITE | origin_flags[buffer->origin],
                                        total, written ? NULL : buffer->initial.bytes, &code);
    storage->payload = storage->whole;
    return accepted(refusal, "clCreateBuffer", code) &&
           (buffer->initial.kind == DATA_NONE || !written || write_initial(storage, refusal)) &&
           (!buffer->guarded || add_guards(storage, refusal));
}

void storage_close(Storage *storage) {
    if (storage->payload && storage->payload != storage->whole)
        clReleaseMemObject(storage->payload);
    if (storage->whole)
        clReleaseMemObject(storage->whole);
    if (storage->pinned && storage->host) {
        clEnqueueUnmapMemObject(storage->session->queue, storage->pinned, storage->host, 0, NULL, NULL);
        clFinish(storage->session->queue);
    }
    if (storage->pinned)
        clReleaseMemObject(storage->pinned);
    else
        free(storage->host);
    *storage = (Storage){0};
}

static bool read_bytes(const Storage *storage, size_t offset, size_t size, void *bytes, Refusal *refusal) {
    if (storage->host) {
        memcpy(bytes, storage->host + offset, size);
        return true;
    }
    /* A read that does nothing must not leave an earlier case's right answers there. */
    memset(bytes, (uint8_t)~POISON, size);
    return CALL(refusal, clEnqueueReadBuffer, storage->session->queue, storage->whole, CL_TRUE, offset, size,
                bytes, 0, NULL, NULL);
}

bool storage_read(const Storage *storage, size_t offset, size_t size, void *bytes, Refusal *refusal) {
    return read_bytes(storage, storage->guard_size + offset, size, bytes, refusal);
}

bool storage_judge_guards(const Storage *storage, Judge *judge, Refusal *refusal) {
    size_t size = storage->guard_size, starts[] = {0, size + storage->size};
    uint8_t *zone = xmalloc(size);
    bool read = true;
    for (size_t i = 0; size && read && i < COUNT_OF(starts); i++) {
        read = read_bytes(storage, starts[i], size, zone, refusal);
        if (read)
            judge_guard(judge, storage->buffer, (int64_t)starts[i] - (int64_t)size, zone, size);
    }
    free(zone);
    return read;
}
