/* Shared virtual memory. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "kernels/harness/memory_kind.h"

/* Of the largest type, as clSVMAlloc gives it. */
enum { ALIGNMENT = 128 };

static bool open_svm(Allocation *allocation, ClError *cl_error) {
    static const cl_svm_mem_flags flags[BUFFER_KIND_COUNT] = {
        [BUFFER_FINE_SVM] = CL_MEM_SVM_FINE_GRAIN_BUFFER,
        [BUFFER_ATOMIC_SVM] = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS};
    allocation->address =
        clSVMAlloc(allocation->session->context, CL_MEM_READ_WRITE | flags[allocation->buffer->kind],
                   allocation->size + 2 * allocation->guard_size, 0);
    return cl_succeeded(cl_error, "clSVMAlloc",
                        allocation->address ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE);
}

static void close_svm(Allocation *allocation) {
    /* clSVMFree does not wait for the commands that use the memory, such as the last unmapping. */
    clFinish(allocation->session->queue);
    if (allocation->address)
        clSVMFree(allocation->session->context, allocation->address);
}

static bool open_system(Allocation *allocation, ClError *cl_error) {
    allocation->address =
        aligned_alloc(ALIGNMENT, roundup(allocation->size + 2 * allocation->guard_size, ALIGNMENT));
    return cl_succeeded(cl_error, "aligned_alloc",
                        allocation->address ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE);
}

/* `shared` is whichever of `to` and `from` is SVM. */
static bool copy_through_map(cl_command_queue queue, void *shared, cl_map_flags flags, void *to,
                             const void *from, size_t size, ClError *cl_error) {
    if (!CALL(cl_error, clEnqueueSVMMap, queue, CL_TRUE, flags, shared, size, 0, NULL, NULL))
        return false;
    memcpy(to, from, size);
    return CALL(cl_error, clEnqueueSVMUnmap, queue, shared, 0, NULL, NULL) && CALL(cl_error, clFinish, queue);
}

static bool write_mapped(const Allocation *allocation, size_t offset, size_t size, const void *bytes,
                         ClError *cl_error) {
    uint8_t *shared = allocation->address + offset;
    return copy_through_map(allocation->session->queue, shared, CL_MAP_WRITE, shared, bytes, size, cl_error);
}

static bool read_mapped(const Allocation *allocation, size_t offset, size_t size, void *bytes,
                        ClError *cl_error) {
    uint8_t *shared = allocation->address + offset;
    return copy_through_map(allocation->session->queue, shared, CL_MAP_READ, bytes, shared, size, cl_error);
}

static uint8_t *address_at(const Allocation *allocation, size_t offset) {
    return allocation->address + allocation->guard_size + offset;
}

static bool pass(const Allocation *allocation, cl_kernel kernel, cl_uint index, ClError *cl_error) {
    const Allocation *target = allocation->linked;
    return CALL(cl_error, clSetKernelArgSVMPointer, kernel, index, address_at(allocation, 0)) &&
           (!target || target->kind == &system_svm_memory ||
            CALL(cl_error, clSetKernelExecInfo, kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof target->address,
                 &target->address));
}

static bool fill(Command *command, const Allocation *to, const Step *step) {
    return ENQUEUE(command, clEnqueueSVMMemFill, address_at(to, step->transfer.to_offset), step->pattern,
                   step->pattern_size, step->transfer.size);
}

static bool transfer_coarse(Command *command, const Allocation *source, const Allocation *target,
                            const Transfer *moved) {
    uint8_t *from = address_at(source, moved->from_offset), *to = address_at(target, moved->to_offset);
    if (!moved->mapped)
        return ENQUEUE(command, clEnqueueSVMMemcpy, CL_FALSE, to, from, moved->size);
    return copy_through_map(command->queue, moved->to->on_host ? from : to, memory_map_flags(moved), to, from,
                            moved->size, command->cl_error);
}

/* The host needs no mapping to use fine-grained memory. */
static bool transfer_fine(Command *command, const Allocation *source, const Allocation *target,
                          const Transfer *moved) {
    void *from = address_at(source, moved->from_offset), *to = address_at(target, moved->to_offset);
    if (moved->adds) {
        if (!CALL(command->cl_error, clFlush, command->queue))
            return false;
        /* By ones, so that the host is still adding when the device starts. */
        for (size_t i = 0; i < moved->size / sizeof(uint32_t); i++)
            for (uint32_t left = ((const uint32_t *)from)[i]; left; left--)
                atomic_fetch_add((_Atomic uint32_t *)to + i, 1);
        return true;
    }
    if (!moved->mapped)
        return ENQUEUE(command, clEnqueueSVMMemcpy, CL_FALSE, to, from, moved->size);
    memcpy(to, from, moved->size);
    return true;
}

const MemoryKind coarse_svm_memory = {.open = open_svm,
                                      .close = close_svm,
                                      .write = write_mapped,
                                      .read = read_mapped,
                                      .pass = pass,
                                      .fill = fill,
                                      .transfer = transfer_coarse};
const MemoryKind fine_svm_memory = {.open = open_svm,
                                    .close = close_svm,
                                    .write = host_memory_write,
                                    .read = host_memory_read,
                                    .pass = pass,
                                    .fill = fill,
                                    .transfer = transfer_fine};
const MemoryKind system_svm_memory = {.open = open_system,
                                      .close = host_memory_close,
                                      .write = host_memory_write,
                                      .read = host_memory_read,
                                      .pass = pass,
                                      .fill = fill,
                                      .transfer = transfer_fine};
