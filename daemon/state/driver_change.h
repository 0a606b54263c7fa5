/* What a new driver or kernel has changed, on the same seed. Pure functions. */
#pragma once

#include "daemon/state/baseline.h"

/* What is kept of a whole quick run. A zeroed one stands for none. */
typedef struct {
    char driver[sizeof(DriverName)], kernel[72];
    uint64_t seed;
    TextList faulty, skipped; /* checks; known defects count as faulty */
    double speeds[JUDGED_SPEED_COUNT];
} RunSnapshot;

RunSnapshot snapshot_of(const Run *run);
/* Whether the driver or the kernel has changed since. A kernel that is unknown counts as unchanged. */
bool snapshot_is_outdated(const RunSnapshot *snapshot, const Device *device, const char *kernel);
/* The comparison, as the API gives it. */
json_t *snapshot_compare(const RunSnapshot *before, const Run *run);
void snapshot_clear(RunSnapshot *snapshot);

json_t *snapshot_to_json(const RunSnapshot *snapshot);
RunSnapshot snapshot_from_json(const json_t *json);
