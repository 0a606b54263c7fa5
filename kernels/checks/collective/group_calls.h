/* The expected results of collective functions. A Group is the items that call one together: a work-group or
 * a sub-group. */
#pragma once

#include "kernels/harness/check.h"

enum { CHAIN_TRIPS = 3 };

typedef struct {
    Type type;
    size_t size;
    const uint64_t *values; /* `x` in the kernel, by member */
    size_t chosen;          /* `chosen` in the kernel: one member, the same for the whole group */
} Group;

typedef struct GroupCall GroupCall;
struct GroupCall {
    const char *code; /* in OpenCL C, over the names that group_calls.cl gives it */
    void (*apply)(const GroupCall *call, const Group *group, uint64_t *results);
    int detail;
};

/* Calls that share a kernel. */
typedef struct {
    const GroupCall *calls;
    size_t count;
    bool is_vote; /* its values are true and false, and not numbers */
} GroupCallSet;

extern const GroupCallSet group_reductions, group_scans, group_votes, group_chains;
/* By the number of ids that name the sender, less one. */
extern const GroupCallSet group_broadcasts[3];
extern const GroupCallSet group_shuffles, group_relative_shuffles, group_ballots, group_ballot_readings;
