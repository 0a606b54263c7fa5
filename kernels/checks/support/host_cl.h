/* Lets the host's compiler build a .cl file that uses only scalar C, so that host_run.h can run it. It
 * defines `global`, `local` and other such words as macros, so include it after every other header. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "kernels/checks/support/host_run.h"

/* All such kernels have the same parameters, and mix ids with signed bounds as real ones do. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wsign-compare"

#define kernel static
#define global
#define local
#define constant static const

#define uchar uint8_t
#define ushort uint16_t
#define uint uint32_t
#define ulong uint64_t

#define get_local_id(axis) (host_item.local_id)
#define get_local_size(axis) (host_item.group_size)
#define get_group_id(axis) (host_item.group_id)
#define get_global_id(axis) (host_item.group_id * host_item.group_size + host_item.local_id)
#define get_global_size(axis) (host_item.groups * host_item.group_size)
#define barrier(fences) host_barrier(__LINE__)
#define GROUP ((int)host_item.group_size)
#define GROUP_ARRAY(name) uint32_t *const name = host_item.group_array
