/* A device's state, and the reason for it, as a pure function of its history and the time. */
#pragma once

#include "db/records.h"

/* Worst first. */
typedef enum { STATE_FAILING, STATE_MISSING, STATE_STALE, STATE_UNTESTED, STATE_SLOW, STATE_OK } State;

/* Unknown until the device's driver has answered for the first time. */
typedef enum { PRESENCE_UNKNOWN, PRESENCE_FOUND, PRESENCE_ABSENT } Presence;

typedef struct {
    State state;
    char reason[768];
} Verdict;

const char *verdict_state_name(State state);
bool verdict_is_healthy(State state);
Verdict verdict_new(State state, const char *format, ...) PRINTF_LIKE(2, 3);
/* `now` is in seconds since 1970. */
Verdict verdict_of_device(const DeviceHistory *history, Presence presence, int64_t interval_ns, int64_t now);
