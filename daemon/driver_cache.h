/* Keeps the drivers' caches of compiled kernels from growing without end. */
#pragma once

#include <stdint.h>

/* Points each vendor's cache into `folder`, unless the environment has a place for it, and sets the size
 * limits that the environment lacks. Call it once, before any thread or worker starts: it calls setenv. */
void driver_cache_prepare(const char *folder, int64_t limit_bytes);
/* Deletes the least recently used entries until the caches fit the limit together. It touches only those in
 * `folder` or the unit's CacheDirectory=. Call it while no worker runs, since a driver may be loading the
 * entry that goes. It may run on any thread. */
void driver_cache_trim(const char *folder, int64_t limit_bytes);
