/* Files that say which check a device is running. One that outlives its boot names the check that was running
 * when the machine went down. */
#pragma once

#include "common/model/device.h"
#include "common/util/problem.h"

typedef struct {
    char *folder;
    const char *boot;
    uint64_t made;
} CrashMarkers;

typedef struct {
    char *path;
    char device[DEVICE_ID_SIZE], check[96];
    int64_t at; /* seconds since 1970 */
} InterruptedCheck;

CrashMarkers crash_markers_open(const char *state_dir, const char *boot);
void crash_markers_close(CrashMarkers *markers);
/* A new path for each run, so that an old one can be removed later. The caller frees it. */
char *crash_markers_next_path(CrashMarkers *markers, const char *device);
/* Lists those of earlier boots, and removes the rest. The caller frees the array and each path. */
InterruptedCheck *crash_markers_find_interrupted(const CrashMarkers *markers, size_t *count);
/* Waits for the disk. Otherwise a power cut could bring the marker back, and quarantine a check that had
 * ended. */
void crash_markers_remove(const char *path);
