/* A device's state and the reason for it, as a pure function of the rig and the time. */
#pragma once

#include "daemon/state/rig.h"

/* Worst first. */
typedef enum { STATE_FAILING, STATE_MISSING, STATE_STALE, STATE_UNTESTED, STATE_SLOW, STATE_OK } State;

typedef struct {
    State state;
    char reason[1024];
    int summary_length; /* how much of the reason says what is so; details and advice follow */
} Verdict;

const char *verdict_state_name(State state);
bool verdict_is_healthy(State state);
Verdict verdict_new(State state, const char *format, ...) PRINTF_LIKE(2, 3);
/* An object with "state" and "reason". */
json_t *verdict_to_json(const Verdict *verdict);
/* `now` is in seconds since 1970. */
Verdict verdict_of_device(const Rig *rig, const RigDevice *device, int64_t now);
