/* Decides from a series of looks at a card whether someone else is using it. It reads nothing itself, not
 * even a clock. docs/sharing.md explains the rules. */
#pragma once

#include "kernels/card/readings.h"

enum { LOOKS_PER_SECOND = 10, LOOKS_REMEMBERED = 2 * LOOKS_PER_SECOND };

/* What this process has done on the device since the look before. */
typedef struct {
    int64_t working_ns;
    bool allocated;          /* or may have */
    unsigned more_processes; /* beyond one, that work for it */
} OwnUse;

typedef enum {
    SIGHTING_NONE,
    SIGHTING_DOUBTFUL, /* there is a sign, which has not lasted yet */
    SIGHTING_CERTAIN,
} UseEvidence;

typedef struct {
    Traits traits;
    bool has_context, saw_itself;
    int64_t memory_before, memory_floor;
    int64_t working_ns[LOOKS_REMEMBERED];
    size_t looks, looks_held, looks_loaded;
    bool is_held;     /* the last look showed another's process or memory */
    char reason[128]; /* of the last sighting */
} Strangers;

Strangers strangers_new(Traits traits);
/* Both take looks that are about 1 / LOOKS_PER_SECOND apart: before this process has a context, and after. */
UseEvidence strangers_look_before(Strangers *strangers, const Use *use);
UseEvidence strangers_look_during(Strangers *strangers, const Use *use, OwnUse own);
