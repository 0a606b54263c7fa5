/* What one device has passed under its present driver. Pure functions. */
#pragma once

#include "daemon/incidents/observation.h"

/* A zeroed one is empty. */
typedef struct {
    char driver[sizeof(DriverName)];
    uint32_t *keys; /* sorted; each a hash of a profile, a check, its file and a variant */
    size_t count;
    bool unsaved;
} PassHistory;

/* Ignores all but passes. A pass under another driver empties it first. */
void pass_history_take(PassHistory *passes, const Observation *observation);
/* The variant "" stands for the check as a whole. */
bool pass_history_has(const PassHistory *passes, const char *driver, Profile profile, const char *check,
                      const char *file_hash, const char *variant);
void pass_history_clear(PassHistory *passes);

json_t *pass_history_to_json(const PassHistory *passes);
PassHistory pass_history_from_json(const json_t *json);
