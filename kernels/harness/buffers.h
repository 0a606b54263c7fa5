/* Allocates a case's buffers of every kind, and reads them back. */
#pragma once

#include "kernels/harness/compare.h"
#include "kernels/harness/memory_kind.h"

/* Why the device cannot have the buffer, or NULL. The caller frees it. */
char *allocation_lack(const Session *session, const Buffer *buffer);
/* Allocates the buffer's entry of `allocations`, which is indexed by buffer number, and writes its initial
 * contents. Close it whether or not this succeeds. */
bool allocation_open(Allocation *allocations, const Session *session, const Buffer *buffer,
                     ClError *cl_error);
void allocation_close(Allocation *allocation);
bool allocation_read(const Allocation *allocation, size_t offset, size_t size, void *bytes,
                     ClError *cl_error);
bool allocation_compare_guards(const Allocation *allocation, Comparer *comparer, ClError *cl_error);
