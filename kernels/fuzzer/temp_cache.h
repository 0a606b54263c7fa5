/* The throw-away cache. No generated kernel is built twice, so a driver's own cache would only fill up. */
#pragma once

/* Makes a folder that is removed once this process and its children are gone, however they end. NULL if none
 * can be made. The caller frees the path, and must have only one thread. */
char *temp_cache_open(void);
/* Before a driver is loaded: has it keep what it must in `folder`, and nothing anywhere else. */
void temp_cache_use(const char *folder);
void temp_cache_remove(const char *folder);
