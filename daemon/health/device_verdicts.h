/* The verdicts on all of a rig's devices. Pure functions. */
#pragma once

#include "daemon/health/verdict.h"

/* A selected device, or a selected card on the bus that no driver has ever listed. */
typedef struct {
    const Device *device;
    const RigDevice *known; /* NULL for such a card */
    Verdict verdict;
} DeviceVerdict;

/* Times are in seconds since 1970. */
/* Worst first. The caller frees the array. */
DeviceVerdict *device_verdicts_list(const Rig *rig, int64_t now, size_t *count);
/* "all 8 devices are ok", and which has gone untested for longest. The caller frees it. */
char *device_verdicts_describe_ok(const DeviceVerdict *list, size_t count);
/* A card under two drivers counts once, and one that no driver has ever listed does not count. */
int64_t device_verdicts_count_gpus(const DeviceVerdict *list, size_t count);
