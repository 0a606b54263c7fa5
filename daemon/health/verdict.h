/* A device's state and the reason for it, as a pure function of the rig and the time. */
#pragma once

#include "daemon/state/rig.h"

/* Worst first. */
typedef enum { STATE_FAILING, STATE_MISSING, STATE_STALE, STATE_UNTESTED, STATE_SLOW, STATE_OK } State;

typedef struct {
    State state;
    Severity severity;
    NextStep next;
    const Incident *incident; /* the one that it rests on, or NULL */
    int64_t untested_seconds; /* 0 unless jobs or holds have put off its test for long */
    char reason[1024];
    char summary[256]; /* the least that says what is so */
} Verdict;

const char *verdict_state_name(State state);
bool verdict_is_healthy(State state);
/* With the state's usual severity, and no action unless it is to wait. */
Verdict verdict_new(State state, const char *format, ...) PRINTF_LIKE(2, 3);
/* An object with "state", "reason", "severity" and the next step. */
json_t *verdict_to_json(const Verdict *verdict);
/* `now` is in seconds since 1970. */
Verdict verdict_of_device(const Rig *rig, const RigDevice *device, int64_t now);
