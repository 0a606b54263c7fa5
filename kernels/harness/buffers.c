#include "kernels/harness/buffers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { WRITE_CHUNK = 4 * 1024 * 1024 };

static const MemoryKind *kind_of(const Buffer *buffer) {
    static const MemoryKind *const kinds[BUFFER_KIND_COUNT] = {
        [BUFFER_PLAIN] = &buffer_memory,          [BUFFER_PART] = &part_memory,
        [BUFFER_IMAGE] = &image_memory,           [BUFFER_COARSE_SVM] = &coarse_svm_memory,
        [BUFFER_FINE_SVM] = &fine_svm_memory,     [BUFFER_ATOMIC_SVM] = &fine_svm_memory,
        [BUFFER_SYSTEM_SVM] = &system_svm_memory,
    };
    return buffer->pinned ? &pinned_memory : buffer->on_host ? &host_memory : kinds[buffer->kind];
}

char *allocation_lack(const Session *session, const Buffer *buffer) {
    return kind_of(buffer)->lack ? kind_of(buffer)->lack(session, buffer) : NULL;
}

static bool write_addresses(const Allocation *allocation, ClError *cl_error) {
    const Allocation *target = allocation->linked;
    uint64_t *addresses = xmalloc(allocation->size);
    for (size_t i = 0; i < allocation->buffer->count; i++)
        addresses[i] = (uintptr_t)target->address + target->guard_size + buffer_get(allocation->buffer, i);
    bool written =
        allocation->kind->write(allocation, allocation->guard_size, allocation->size, addresses, cl_error);
    free(addresses);
    return written;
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
        written = allocation->kind->write(allocation, allocation->guard_size + at, size, view, cl_error);
    }
    free(scratch);
    return written;
}

static bool write_guards(const Allocation *allocation, ClError *cl_error) {
    size_t size = allocation->guard_size;
    void *poison = memset(xmalloc(size), (uint8_t)POISON, size);
    bool written = allocation->kind->write(allocation, 0, size, poison, cl_error) &&
                   allocation->kind->write(allocation, size + allocation->size, size, poison, cl_error);
    free(poison);
    return written;
}

bool allocation_open(Allocation *allocations, const Session *session, const Buffer *buffer,
                     ClError *cl_error) {
    const Buffer *linked = buffer->parent ? buffer->parent : buffer->points_into;
    Allocation *allocation = &allocations[buffer->number];
    *allocation = (Allocation){.session = session,
                               .buffer = buffer,
                               .kind = kind_of(buffer),
                               .linked = linked ? &allocations[linked->number] : NULL,
                               .guard_size = buffer->guarded ? session->guard_size : 0,
                               .size = buffer_size(buffer)};
    if (!allocation->kind->open(allocation, cl_error))
        return false;
    if (!allocation->kind->write || memory_takes_pointer(buffer->origin))
        return true;
    return (buffer->initial.kind == DATA_NONE ||
            (buffer->points_into ? write_addresses : write_initial)(allocation, cl_error)) &&
           (!buffer->guarded || write_guards(allocation, cl_error));
}

void allocation_close(Allocation *allocation) {
    if (allocation->kind)
        allocation->kind->close(allocation);
    *allocation = (Allocation){0};
}

static bool read_bytes(const Allocation *allocation, size_t offset, size_t size, void *bytes,
                       ClError *cl_error) {
    /* A read that does nothing must not leave an earlier case's right answers there. */
    memset(bytes, (uint8_t)~POISON, size);
    return allocation->kind->read(allocation, offset, size, bytes, cl_error);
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
