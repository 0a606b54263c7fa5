/* Reads files of sysfs. Each path is a format for a glob, below the root; the first match counts. */
#pragma once

#include "kernels/sensors/readings.h"

/* The folder of a card; the format takes its PCI address. */
#define SYSFS_CARD "bus/pci/devices/%s/"

/* The paths below the root that match. */
TextList sysfs_find(const char *format, ...) PRINTF_LIKE(1, 2);
/* The first 4 KiB, or "". The caller frees it. */
char *sysfs_text(const char *format, ...) PRINTF_LIKE(1, 2);
/* The number, decimal or 0x, that the file starts with; else UNKNOWN. */
int64_t sysfs_number(const char *format, ...) PRINTF_LIKE(1, 2);
/* The number after `key` on the line of `text` that starts with it; else UNKNOWN. */
int64_t sysfs_field(const char *text, const char *key);
