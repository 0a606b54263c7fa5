/* The verdicts on a rig's devices, and on the rig as a whole. Pure functions. */
#pragma once

#include "daemon/rig.h"

/* A selected device, or a selected card on the bus that no driver has ever listed. */
typedef struct {
    const Device *device;
    const RigDevice *known; /* NULL for such a card */
    Verdict verdict;
} Standing;

/* Times are in seconds since 1970. */
Verdict standing_of_device(const Rig *rig, const RigDevice *device, int64_t now);
/* Worst first. The caller frees the array. */
Standing *standing_list(const Rig *rig, int64_t now, size_t *count);
/* A card under two drivers counts once. */
int64_t standing_count_gpus(const Standing *list, size_t count);
/* The worst of them; untested with none, and missing with fewer GPUs than expected. */
Verdict standing_of_rig(const Rig *rig, int64_t now);
