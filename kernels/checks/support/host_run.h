/* Runs a kernel that the host's compiler has built (see host_cl.h), to get the expected values. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef void HostKernel(uint32_t *out, const uint32_t *in, int a, int b);

/* A 1-D launch. */
typedef struct {
    const char *name;
    HostKernel *function;
    size_t groups, group_size, out_count;
    const uint32_t *in;
    int a, b;
} HostLaunch;

/* Updates `out` as the launch would. Aborts if the kernel is invalid: if the items of a group part ways at
 * a barrier, or two of them write one word between barriers. The cost grows with the square of the barriers
 * that an item passes, and with `out_count`. */
void host_run(const HostLaunch *launch, uint32_t *out);
/* For a kernel with neither barriers nor local memory, at any size. */
void host_run_unsynchronised(const HostLaunch *launch, uint32_t *out);

/* What the running kernel sees. */
typedef struct {
    size_t local_id, group_id, group_size, groups;
    uint32_t *group_array;
} HostItem;

extern _Thread_local HostItem host_item;
void host_barrier(int line);
