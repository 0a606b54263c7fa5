/* Decides from a series of looks at a card whether someone else is using it. It reads nothing itself, not
 * even a clock. docs/sharing.md explains the rules. */
#pragma once

#include "kernels/sensors/readings.h"

enum { SAMPLES_PER_SECOND = 10, SAMPLES_REMEMBERED = 2 * SAMPLES_PER_SECOND };

/* What this process has done on the device since the look before. */
typedef struct {
    int64_t working_ns;
    bool allocated;          /* or may have */
    unsigned more_processes; /* beyond one, that work for it */
} OwnUsage;

typedef enum {
    USE_NONE,
    USE_POSSIBLE, /* there is a sign, which has not lasted yet */
    USE_CERTAIN,
} UseEvidence;

typedef struct {
    CardTraits traits;
    bool has_context, saw_itself;
    int64_t memory_before, memory_floor;
    int64_t working_ns[SAMPLES_REMEMBERED];
    size_t samples, samples_held, samples_loaded;
    bool is_held;     /* the last look showed another's process or memory */
    char reason[128]; /* of the last sighting */
} OtherUsers;

OtherUsers other_users_new(CardTraits traits);
/* Both take looks that are about 1 / SAMPLES_PER_SECOND apart: before this process has a context, and after.
 */
UseEvidence other_users_sample_before(OtherUsers *others, const CardUsage *use);
UseEvidence other_users_sample_during(OtherUsers *others, const CardUsage *use, OwnUsage own);
