#include "kernels/harness/spacer.h"

#include <stdlib.h>
#include <sys/param.h>

/* Drivers allocate a buffer at its first use. */
static bool touch(const Session *session, cl_mem memory) {
    return clEnqueueWriteBuffer(session->queue, memory, CL_TRUE, 0, 1, "", 0, NULL, NULL) == CL_SUCCESS;
}

static uint64_t spacer_size(const Session *session, const Case *test) {
    uint64_t usable = usage_monitor_spare_memory(session->monitor) / 10 * 9, needed = 0;
    for (size_t i = 0; i < test->buffer_count; i++)
        needed += test->buffers[i]->count * type_size(test->buffers[i]->type);
    return usable > needed ? (uint64_t)((double)(usable - needed) * test->placement) : 0;
}

Spacer spacer_open(const Session *session, const Case *test) {
    Spacer spacer = {0};
    for (uint64_t left = test->placement > 0 ? spacer_size(session, test) : 0, size; left; left -= size) {
        size = MIN(left, session->device.limits.max_allocation);
        cl_mem piece = clCreateBuffer(session->context, CL_MEM_READ_WRITE, size, NULL, NULL);
        if (piece)
            *APPEND(spacer.pieces, spacer.count) = piece;
        if (!piece || !touch(session, piece))
            break;
    }
    return spacer;
}

void spacer_close(Spacer *spacer, const Allocation *allocation, size_t count) {
    for (size_t i = 0; spacer->count && i < count; i++)
        if (allocation[i].payload && allocation[i].buffer->initial.kind == DATA_NONE &&
            !allocation[i].guard_size)
            touch(allocation[i].session, allocation[i].whole);
    for (size_t i = 0; i < spacer->count; i++)
        clReleaseMemObject(spacer->pieces[i]);
    free(spacer->pieces);
}
