/* What a collective function gives to the items that call it together: a work-group or a sub-group. */
#pragma once

#include "kernels/harness/check.h"

enum { CHAIN_TRIPS = 3 };

typedef struct {
    Type type;
    size_t size;
    const uint64_t *values; /* `x` in the kernel, by member */
    size_t chosen;          /* `chosen` in the kernel: one member, the same for the whole team */
} Team;

typedef struct Operation Operation;
struct Operation {
    const char *call; /* in OpenCL C, over the names that team.cl gives it */
    void (*apply)(const Operation *operation, const Team *team, uint64_t *results);
    int detail;
};

/* Operations that share a kernel. */
typedef struct {
    const Operation *operations;
    size_t count;
    bool is_vote; /* its values are true and false, and not numbers */
} Repertoire;

extern const Repertoire team_reductions, team_scans, team_votes, team_chains;
/* By the number of ids that name the sender, less one. */
extern const Repertoire team_broadcasts[3];
extern const Repertoire team_shuffles, team_relative_shuffles, team_ballots, team_ballot_readings;
