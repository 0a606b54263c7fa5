/* A run of one check that an open incident asks for. */
#pragma once

#include "common/model/run.h"

/* Which check to run, and which part of it. */
typedef struct {
    char check[96], variant[128]; /* with no variant, the whole check */
    uint64_t case_hash;           /* of a generated kernel, or 0 */
} RerunTarget;

typedef struct {
    int64_t incident;
    RerunKind kind; /* for RERUN_SIBLING another card makes the run */
    RerunTarget target;
    Profile profile;
    uint64_t seed;
    bool is_costly;   /* it may take most of the memory or hang for minutes, so it waits for deep's window */
    bool is_obsolete; /* the driver has changed since the fault, so the answer would say nothing */
} Rerun;
