/* What the harness can do with a kind of memory. Each kind is one table of these operations. */
#pragma once

#include "common/case/case.h"
#include "kernels/harness/session.h"

typedef struct MemoryKind MemoryKind;

/* A case's buffer in the device's memory or the host's. */
typedef struct Allocation Allocation;
struct Allocation {
    const Session *session;
    const Buffer *buffer;
    const MemoryKind *kind;
    const Allocation *linked; /* of the buffer's parent, or of what it points into */
    cl_mem whole;             /* with the guard zones; or the buffer behind an image or pinned memory */
    cl_mem payload;   /* what kernels get: a sub-buffer between the guard zones, an image, or `whole` */
    uint8_t *address; /* of host memory or SVM, from the guard zone on; or of memory lent to the driver */
    size_t guard_size, size;
};

/* Where a step is enqueued, and the event that it gets. */
typedef struct {
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event event;
    ClError *cl_error;
} Command;

/* Calls an OpenCL function that takes a queue first, and a wait list and an event last. */
#define ENQUEUE(command, function, ...)                                                                      \
    CALL((command)->cl_error, function, (command)->queue, __VA_ARGS__, (command)->wait_count,                \
         (command)->waits, &(command)->event)

/* The offsets of `write` and `read` count from the start of the guard zone. */
struct MemoryKind {
    /* Optional: why the device cannot have this buffer, or NULL. The caller frees it. */
    char *(*lack)(const Session *session, const Buffer *buffer);
    bool (*open)(Allocation *allocation, ClError *cl_error);
    /* It is also called after an `open` that failed. */
    void (*close)(Allocation *allocation);
    /* Absent if `open` writes the initial contents. */
    bool (*write)(const Allocation *allocation, size_t offset, size_t size, const void *bytes,
                  ClError *cl_error);
    bool (*read)(const Allocation *allocation, size_t offset, size_t size, void *bytes, ClError *cl_error);
    /* Kernels and commands never get host memory by itself, so it lacks the rest. */
    bool (*pass)(const Allocation *allocation, cl_kernel kernel, cl_uint index, ClError *cl_error);
    bool (*fill)(Command *command, const Allocation *to, const Step *step);
    /* One end is of this kind. The other is too, or else is a plain buffer or host memory. */
    bool (*transfer)(Command *command, const Allocation *from, const Allocation *to, const Transfer *moved);
};

extern const MemoryKind host_memory, pinned_memory, buffer_memory, part_memory, image_memory,
    coarse_svm_memory, fine_svm_memory, system_svm_memory;

static inline cl_mem_flags memory_origin_flags(Origin origin) {
    static const cl_mem_flags flags[] = {[ORIGIN_COPIED] = CL_MEM_COPY_HOST_PTR,
                                         [ORIGIN_HOST_PTR] = CL_MEM_USE_HOST_PTR,
                                         [ORIGIN_ALLOCATED] = CL_MEM_ALLOC_HOST_PTR};
    return flags[origin];
}

static inline bool memory_takes_pointer(Origin origin) {
    return origin == ORIGIN_COPIED || origin == ORIGIN_HOST_PTR;
}

static inline cl_map_flags memory_map_flags(const Transfer *moved) {
    return moved->to->on_host ? CL_MAP_READ : moved->discards ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_WRITE;
}

/* For kinds that share an operation. */
bool host_memory_write(const Allocation *allocation, size_t offset, size_t size, const void *bytes,
                       ClError *cl_error);
bool host_memory_read(const Allocation *allocation, size_t offset, size_t size, void *bytes,
                      ClError *cl_error);
void host_memory_close(Allocation *allocation);
void buffer_memory_close(Allocation *allocation);
bool buffer_memory_pass(const Allocation *allocation, cl_kernel kernel, cl_uint index, ClError *cl_error);
/* Turns an offset into a column, in bytes, a row and a slice. A slice pitch of 0 stands for one slice. */
void buffer_memory_split(size_t origin[3], size_t offset, size_t row_pitch, size_t slice_pitch);
