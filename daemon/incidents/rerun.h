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
    uint64_t symptom; /* its serial number */
    RerunKind kind;
    char device[DEVICE_ID_SIZE]; /* which is to make it; for RERUN_SIBLING not the symptom's own */
    bool is_like_card;           /* that device is of the same model as the symptom's */
    RerunTarget target;
    UnitSet units; /* which a hunt is after; its target is empty, since it runs all its checks */
    Profile profile;
    uint64_t seed;
    bool is_costly; /* it may take most of the memory or hang for minutes, so it waits for deep's window */
} Rerun;
