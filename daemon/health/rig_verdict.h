/* The verdicts on a rig's devices, and on the rig as a whole. Pure functions. */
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
DeviceVerdict *rig_verdict_list_devices(const Rig *rig, int64_t now, size_t *count);
/* A card under two drivers counts once. */
int64_t rig_verdict_count_gpus(const DeviceVerdict *list, size_t count);
/* The worst of them; untested with none, and missing with fewer GPUs than expected. */
Verdict rig_verdict(const Rig *rig, int64_t now);
