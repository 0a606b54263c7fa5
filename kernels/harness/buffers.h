/* A case's buffer in the device's memory or the host's. */
#pragma once

#include "kernels/harness/compare.h"
#include "kernels/harness/session.h"

typedef struct {
    const Session *session;
    const Buffer *buffer;
    cl_mem whole;   /* with the guard zones */
    cl_mem payload; /* what kernels get: a sub-buffer between the guard zones, or `whole` itself */
    uint8_t *host;  /* in place of both, for a buffer on the host; it starts with the guard zone */
    cl_mem pinned;  /* what `host` is a mapping of, if anything */
    size_t guard_size, size;
} Allocation;

/* Allocates it and writes its initial contents. Close it whether or not this succeeds. */
bool allocation_open(Allocation *allocation, const Session *session, const Buffer *buffer, ClError *cl_error);
void allocation_close(Allocation *allocation);
bool allocation_read(const Allocation *allocation, size_t offset, size_t size, void *bytes,
                     ClError *cl_error);
bool allocation_compare_guards(const Allocation *allocation, Comparer *comparer, ClError *cl_error);
