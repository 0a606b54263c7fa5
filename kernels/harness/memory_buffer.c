/* OpenCL's buffers and sub-buffers. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "kernels/harness/memory_kind.h"

static cl_mem create_sub_buffer(cl_mem parent, size_t origin, size_t size, ClError *cl_error) {
    cl_int code;
    cl_buffer_region region = {.origin = origin, .size = size};
    cl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    return cl_succeeded(cl_error, "clCreateSubBuffer", code) ? part : NULL;
}

static bool open_buffer(Allocation *allocation, ClError *cl_error) {
    const Buffer *buffer = allocation->buffer;
    /* The driver may write to memory that it is lent, and the case must stay as it is. */
    if (memory_takes_pointer(buffer->origin))
        allocation->address = memcpy(xmalloc(allocation->size), buffer->initial.bytes, allocation->size);
    cl_int code;
    allocation->payload = allocation->whole =
        clCreateBuffer(allocation->session->context, CL_MEM_READ_WRITE | memory_origin_flags(buffer->origin),
                       allocation->size + 2 * allocation->guard_size, allocation->address, &code);
    if (!cl_succeeded(cl_error, "clCreateBuffer", code))
        return false;
    if (allocation->guard_size)
        allocation->payload =
            create_sub_buffer(allocation->whole, allocation->guard_size, allocation->size, cl_error);
    return allocation->payload != NULL;
}

static bool open_part(Allocation *allocation, ClError *cl_error) {
    const Allocation *parent = allocation->linked;
    allocation->payload = allocation->whole = create_sub_buffer(
        parent->whole, parent->guard_size + allocation->buffer->parent_offset, allocation->size, cl_error);
    return allocation->whole != NULL;
}

void buffer_memory_close(Allocation *allocation) {
    if (allocation->payload && allocation->payload != allocation->whole)
        clReleaseMemObject(allocation->payload);
    if (allocation->whole)
        clReleaseMemObject(allocation->whole);
    free(allocation->address);
}

static bool write_bytes(const Allocation *allocation, size_t offset, size_t size, const void *bytes,
                        ClError *cl_error) {
    return CALL(cl_error, clEnqueueWriteBuffer, allocation->session->queue, allocation->whole, CL_TRUE,
                offset, size, bytes, 0, NULL, NULL);
}

static bool read_bytes(const Allocation *allocation, size_t offset, size_t size, void *bytes,
                       ClError *cl_error) {
    return CALL(cl_error, clEnqueueReadBuffer, allocation->session->queue, allocation->whole, CL_TRUE, offset,
                size, bytes, 0, NULL, NULL);
}

bool buffer_memory_pass(const Allocation *allocation, cl_kernel kernel, cl_uint index, ClError *cl_error) {
    return CALL(cl_error, clSetKernelArg, kernel, index, sizeof(cl_mem), &allocation->payload);
}

static bool fill(Command *command, const Allocation *to, const Step *step) {
    return ENQUEUE(command, clEnqueueFillBuffer, to->whole, step->pattern, step->pattern_size,
                   to->guard_size + step->transfer.to_offset, step->transfer.size);
}

/* One end of a transfer. Offsets count from the start of the whole buffer, guard zone included. */
typedef struct {
    cl_mem memory;
    uint8_t *host;
    size_t offset;
} TransferEnd;

static TransferEnd end_at(const Allocation *allocation, size_t offset) {
    return (TransferEnd){allocation->whole, allocation->buffer->on_host ? allocation->address : NULL,
                         allocation->guard_size + offset};
}

static bool enqueue_plain(Command *command, TransferEnd from, TransferEnd to, size_t size) {
    if (from.host)
        return ENQUEUE(command, clEnqueueWriteBuffer, to.memory, CL_FALSE, to.offset, size,
                       from.host + from.offset);
    if (to.host)
        return ENQUEUE(command, clEnqueueReadBuffer, from.memory, CL_FALSE, from.offset, size,
                       to.host + to.offset);
    return ENQUEUE(command, clEnqueueCopyBuffer, from.memory, to.memory, from.offset, to.offset, size);
}

void buffer_memory_split(size_t origin[3], size_t offset, size_t row_pitch, size_t slice_pitch) {
    size_t within_slice = slice_pitch ? offset % slice_pitch : offset;
    origin[0] = within_slice % row_pitch;
    origin[1] = within_slice / row_pitch;
    origin[2] = slice_pitch ? offset / slice_pitch : 0;
}

static bool enqueue_rectangle(Command *command, TransferEnd from, TransferEnd to, const Transfer *moved) {
    size_t source[3], target[3], region[3] = {moved->size, moved->rows, MAX(moved->slices, 1)};
    size_t from_slice = moved->from_height * moved->from_pitch, to_slice = moved->to_height * moved->to_pitch;
    buffer_memory_split(source, from.offset, moved->from_pitch, from_slice);
    buffer_memory_split(target, to.offset, moved->to_pitch, to_slice);
    if (from.host)
        return ENQUEUE(command, clEnqueueWriteBufferRect, to.memory, CL_FALSE, target, source, region,
                       moved->to_pitch, to_slice, moved->from_pitch, from_slice, from.host);
    if (to.host)
        return ENQUEUE(command, clEnqueueReadBufferRect, from.memory, CL_FALSE, source, target, region,
                       moved->from_pitch, from_slice, moved->to_pitch, to_slice, to.host);
    return ENQUEUE(command, clEnqueueCopyBufferRect, from.memory, to.memory, source, target, region,
                   moved->from_pitch, from_slice, moved->to_pitch, to_slice);
}

static bool copy_through_map(const Command *command, TransferEnd from, TransferEnd to,
                             const Transfer *moved) {
    TransferEnd device = from.host ? to : from;
    cl_int code;
    uint8_t *mapped =
        clEnqueueMapBuffer(command->queue, device.memory, CL_TRUE, memory_map_flags(moved), device.offset,
                           moved->size, command->wait_count, command->waits, NULL, &code);
    if (!cl_succeeded(command->cl_error, "clEnqueueMapBuffer", code))
        return false;
    if (from.host)
        memcpy(mapped, from.host + from.offset, moved->size);
    else if (to.host)
        memcpy(to.host + to.offset, mapped, moved->size);
    return CALL(command->cl_error, clEnqueueUnmapMemObject, command->queue, device.memory, mapped, 0, NULL,
                NULL);
}

static bool transfer(Command *command, const Allocation *source, const Allocation *target,
                     const Transfer *moved) {
    TransferEnd from = end_at(source, moved->from_offset), to = end_at(target, moved->to_offset);
    return moved->rows     ? enqueue_rectangle(command, from, to, moved)
           : moved->mapped ? copy_through_map(command, from, to, moved)
                           : enqueue_plain(command, from, to, moved->size);
}

const MemoryKind buffer_memory = {.open = open_buffer,
                                  .close = buffer_memory_close,
                                  .write = write_bytes,
                                  .read = read_bytes,
                                  .pass = buffer_memory_pass,
                                  .fill = fill,
                                  .transfer = transfer};
const MemoryKind part_memory = {.open = open_part,
                                .close = buffer_memory_close,
                                .read = read_bytes,
                                .pass = buffer_memory_pass,
                                .fill = fill,
                                .transfer = transfer};
