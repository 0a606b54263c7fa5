/* A file that says, after the machine has gone down, what the worker was doing. Failures are ignored: the
 * testing matters more. */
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
