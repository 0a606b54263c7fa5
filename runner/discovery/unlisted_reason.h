/* Why OpenCL does not list a GPU that is on the bus. */
#pragma once

#include "runner/discovery/drivers.h"
#include "runner/discovery/pci.h"

typedef struct {
    const PciGpu *gpu;
    const Inventory *inventory;
    size_t driver_card_count; /* the GPUs that are bound to its kernel driver, itself included */
    bool vendor_is_listed;    /* OpenCL lists another GPU of its vendor */
} UnlistedFacts;

/* One line with the likely cause and the remedy. The caller frees it. `card_failed` tells whether that cause
 * is the card itself. */
char *unlisted_reason_find(const UnlistedFacts *facts, bool *card_failed);
