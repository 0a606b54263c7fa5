/* A temporary folder for the driver's cache. No generated kernel is built twice, so the usual cache would
 * only fill up. */
#pragma once

/* Makes a folder that is removed once this process and its children are gone, however they end. Returns NULL
 * if none can be made. The caller frees the path, and must have only one thread. */
char *temp_cache_open(void);
/* Call it before a driver is loaded. It turns off the caches that can be turned off, and points the rest at
 * `folder`. */
void temp_cache_use(const char *folder);
void temp_cache_remove(const char *folder);
