/* A device's state, and the reason for it, as a pure function of its dossier and the time. */
#pragma once

#include "daemon/dossier.h"
#include "db/records.h"

/* Worst first. */
typedef enum { STATE_FAILING, STATE_MISSING, STATE_STALE, STATE_UNTESTED, STATE_SLOW, STATE_OK } State;

/* Unknown until the device's driver has answered for the first time. */
typedef enum { PRESENCE_UNKNOWN, PRESENCE_FOUND, PRESENCE_ABSENT } Presence;

typedef struct {
    State state;
    char reason[1024];
} Verdict;

const char *verdict_state_name(State state);
bool verdict_is_healthy(State state);
Verdict verdict_new(State state, const char *format, ...) PRINTF_LIKE(2, 3);
/* An object with "state" and "reason". */
json_t *verdict_to_json(const Verdict *verdict);

/* What is known of a device. */
typedef struct {
    const KnownDevice *sighting;
    const Dossier *dossier;
    Presence presence;
    const char *bus_cause; /* or NULL: why no driver lists it, though it is on the bus */
} Evidence;

/* `now` is in seconds since 1970. */
Verdict verdict_of_device(const Evidence *evidence, int64_t interval_ns, int64_t now);
