/* Holds: named requests to leave devices alone. Pure functions. */
#pragma once

#include "common/model/device.h"
#include "common/util/clock.h"
#include "common/util/json.h"

enum { MAX_HOLDS = 256 };

typedef struct {
    char name[65];
    char devices[512]; /* a selector; empty for the whole rig */
    char reason[256];
    int64_t since, until; /* `until` is 0 for no end */
    int64_t deadline_ns;  /* `until` on the clock that starts at boot, which no one can set */
} Hold;

typedef struct {
    Hold *items;
    size_t count;
    bool unsaved;
} Holds;

/* Replaces a hold of the same name. False if there are too many. */
bool holds_put(Holds *holds, const Hold *hold);
/* False if there is none of that name. */
bool holds_lift(Holds *holds, const char *name);
/* Lifts those that have run out. If the wall clock was set, it moves the times of the others with it. */
void holds_expire(Holds *holds, Moment now);
/* The hold lasts so long from now. */
void hold_set_duration(Hold *hold, int64_t duration_ns, Moment now);
/* The first to cover the device or, given NULL, the whole rig; or NULL. */
const Hold *holds_find(const Holds *holds, const Device *device);
bool hold_covers(const Hold *hold, const Device *device);
void holds_clear(Holds *holds);

json_t *hold_to_json(const Hold *hold);
json_t *holds_to_json(const Holds *holds);
/* `boot` is the id of this boot, within which a stored deadline holds. */
json_t *holds_to_stored(const Holds *holds, const char *boot);
Holds holds_from_stored(const json_t *json, const char *boot, Moment now);
