/* Files that say which check a device is running. One that outlives its boot names the check that was running
 * when the machine went down. */
#pragma once

#include "common/model/device.h"
#include "common/util/problem.h"

typedef struct {
    char *folder;
    char boot[40];
    uint64_t made;
} Markers;

typedef struct {
    char *path;
    char device[DEVICE_ID_SIZE], check[96];
    int64_t at; /* seconds since 1970 */
} Casualty;

Markers markers_open(const char *state_dir);
void markers_close(Markers *markers);
/* A new path for each run, so that an old one can be removed at leisure. The caller frees it. */
char *markers_next_path(Markers *markers, const char *device);
/* Lists those of earlier boots, and removes the rest. The caller frees the array and each path. */
Casualty *markers_find_casualties(const Markers *markers, size_t *count);
/* Waits for the disk: a marker that came back after a power cut would accuse a check that had ended. */
void markers_remove(const char *path);
