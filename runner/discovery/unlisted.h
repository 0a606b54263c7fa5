/* The GPUs on the PCI bus that OpenCL does not list. */
#pragma once

#include "runner/discovery/drivers.h"

typedef struct {
    Device device; /* with an id such as "pci-0000-01-00-0", a name, a vendor, an address and the type gpu */
    char cause[512];  /* one line: the likely cause and the remedy */
    bool card_failed; /* that cause is the card itself, and not missing software or a permission */
} UnlistedGpu;

/* Lists them by address; the inventory must be complete. The caller frees the array. It opens no device and
 * calls no driver, so a hung GPU cannot block it and a suspended one is not woken. */
UnlistedGpu *unlisted_find_gpus(const Inventory *inventory, size_t *count);
