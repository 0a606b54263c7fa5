/* The processes that use a card through ROCm, as its kernel driver lists them in sysfs. */
#pragma once

#include <stdint.h>

/* The driver's id for the card; UNKNOWN if it has none, or one for each of several partitions. */
int64_t kfd_find_card(const char *pci);
/* UNKNOWN if there is no list. */
int64_t kfd_count_processes(int64_t id);
