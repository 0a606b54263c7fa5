/* Decides from a series of usage samples whether another process is using a card. It reads nothing itself,
 * not even a clock. */
#pragma once

#include "common/model/share.h"
#include "kernels/sensors/readings.h"

enum { SAMPLES_PER_SECOND = 10, SAMPLES_REMEMBERED = 2 * SAMPLES_PER_SECOND };

/* What this process has done on the device since the previous sample. */
typedef struct {
    int64_t working_ns;
    bool allocated;          /* true if it may have allocated memory */
    unsigned more_processes; /* how many processes it has on the card, less one */
} OwnUsage;

typedef enum {
    USE_NONE,
    USE_POSSIBLE, /* seen, but not yet in enough samples in a row */
    USE_CERTAIN,
} UseEvidence;

typedef struct {
    CardTraits traits;
    ShareMode share;
    int64_t residents; /* the processes that a slice runs beside */
    bool has_context, saw_itself;
    int64_t memory_before, memory_floor;
    int64_t working_ns[SAMPLES_REMEMBERED];
    size_t samples, samples_held, samples_loaded;
    bool is_held;     /* the last sample showed another process or its memory */
    char reason[128]; /* describes the last use that was seen */
} OtherUsers;

/* Unless `share` is never, the processes of the first sample count as users only once they change what they
 * do. */
OtherUsers other_users_new(CardTraits traits, ShareMode share);
/* Call these SAMPLES_PER_SECOND times a second: the first until this process has a context, and the second
 * from then on. */
UseEvidence other_users_sample_before(OtherUsers *others, const CardUsage *use);
UseEvidence other_users_sample_during(OtherUsers *others, const CardUsage *use, OwnUsage own);
