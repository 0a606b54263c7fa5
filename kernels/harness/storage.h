/* A case's buffer in the device's memory or the host's. */
#pragma once

#include "kernels/harness/judge.h"
#include "kernels/harness/session.h"

typedef struct {
    const Session *session;
    const Buffer *buffer;
    cl_mem whole;   /* with the guard zones */
    cl_mem payload; /* what kernels get: a sub-buffer between the guard zones, or `whole` itself */
    uint8_t *host;  /* in place of both, for a buffer on the host; it starts with the guard zone */
    cl_mem pinned;  /* what `host` is a mapping of, if anything */
    size_t guard_size, size;
} Storage;

/* Allocates it and writes its initial contents. Close it whether or not this succeeds. */
bool storage_open(Storage *storage, const Session *session, const Buffer *buffer, Refusal *refusal);
void storage_close(Storage *storage);
bool storage_read(const Storage *storage, size_t offset, size_t size, void *bytes, Refusal *refusal);
bool storage_judge_guards(const Storage *storage, Judge *judge, Refusal *refusal);
