/* What the database keeps of a device, and how runs are asked for. */
#pragma once

#include "common/run.h"

typedef struct {
    Device device;                              /* as last seen, under the id that it was first given */
    char keys[KEY_KIND_COUNT][DEVICE_KEY_SIZE]; /* the latest of each kind, even if the driver lost it */
    int64_t last_seen;
} Sighting;

typedef struct {
    Sighting sighting;
    Run *last_run;       /* with its results, or NULL */
    int64_t last_tested; /* the end of the last run that tested anything, or 0 */
} DeviceHistory;

typedef struct {
    char device[DEVICE_ID_SIZE]; /* empty for any */
    bool by_outcome;
    Outcome outcome;
    int64_t before; /* a run's id, or 0 for the newest */
    int64_t limit;
} RunFilter;
