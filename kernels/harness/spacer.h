/* Holds part of a GPU's free memory for the moment in which a case's buffers are allocated. A driver hands
 * out the same addresses in every run, so without this `quick` would always test the same memory. */
#pragma once

#include "common/case/case.h"
#include "kernels/harness/buffers.h"

typedef struct {
    cl_mem *pieces;
    size_t count;
} Spacer;

/* Takes the case's `placement` of the memory that it leaves free. It takes nothing where the free memory is
 * not known, or where a desktop or another job may need it. A failure only makes the spacer smaller. */
Spacer spacer_open(const Session *session, const Case *test);
/* Makes the driver allocate the case's buffers, and then frees the spacer. */
void spacer_close(Spacer *spacer, const Allocation *allocation, size_t count);
