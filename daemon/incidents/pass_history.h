/* What has ever passed on the rig, to tell a fault that is new from one that was there before gpuvet was.
 * Pure functions. */
#pragma once

#include "daemon/incidents/observation.h"

/* A zeroed one is empty. */
typedef struct {
    uint32_t *keys; /* sorted; each a hash of a platform, a profile, a check and a variant */
    size_t count;
    bool unsaved;
} PassHistory;

/* Ignores all but passes. */
void pass_history_take(PassHistory *passes, const Observation *observation);
/* Whether that variant of the fault's check has passed in its profile. `variant` may be NULL. */
bool pass_history_has(const PassHistory *passes, const Observation *fault, const char *variant);
void pass_history_clear(PassHistory *passes);

json_t *pass_history_to_json(const PassHistory *passes);
PassHistory pass_history_from_json(const json_t *json);
