/* A card's PCIe link and what its two ends can do, as the PCI bus shows them in sysfs. */
#pragma once

#include "kernels/sensors/readings.h"

/* The addresses of the two ends. Either is empty if sysfs lacks it. */
typedef struct {
    char card[16], slot[16];
} LinkEnds;

LinkEnds pcie_link_find(const char *pci);
Link pcie_link_now(const LinkEnds *ends);
/* Adds what each end can do. */
void pcie_link_add_limits(const LinkEnds *ends, SensorReadings *sensors);
