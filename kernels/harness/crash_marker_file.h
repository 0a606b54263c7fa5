/* Writes the current check's name to a file, so that after a machine crash the daemon knows what was running.
 * Errors are ignored, so that testing goes on. */
#pragma once

typedef struct {
    int descriptor;   /* negative if there is no file */
    const char *line; /* the last one set */
} CrashMarkerFile;

/* `path` may be NULL. */
CrashMarkerFile marker_open(const char *path);
/* Returns once `line`, which must outlive the marker, is on the disk. */
void marker_set(CrashMarkerFile *marker, const char *line);
void marker_close(CrashMarkerFile *marker);
