#include "daemon/state/crash_markers.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/util/files.h"
#include "common/util/random.h"

CrashMarkers crash_markers_open(const char *state_dir, const char *boot) {
    CrashMarkers markers = {
        .folder = xasprintf("%s/running", state_dir), .boot = boot, .made = random_fresh_seed()};
    mkdir(markers.folder, 0750);
    return markers;
}

void crash_markers_close(CrashMarkers *markers) {
    free(markers->folder);
    *markers = (CrashMarkers){0};
}

char *crash_markers_next_path(CrashMarkers *markers, const char *device) {
    return xasprintf("%s/%s@%s@%" PRIx64, markers->folder, device, markers->boot, ++markers->made);
}

static bool read_interrupted_check(const CrashMarkers *markers, const char *path,
                                   InterruptedCheck *interrupted) {
    TextList parts = {0};
    struct stat status;
    text_list_split(&parts, strrchr(path, '/') + 1, "@");
    bool found = parts.count == 3 && *markers->boot && !text_equal(parts.items[1], markers->boot) &&
                 stat(path, &status) == 0 &&
                 files_read_line(path, interrupted->check, sizeof interrupted->check);
    if (found) {
        text_copy_line(interrupted->device, sizeof interrupted->device, parts.items[0]);
        interrupted->at = status.st_mtime;
        interrupted->path = xstrdup(path);
    }
    text_list_clear(&parts);
    return found;
}

InterruptedCheck *crash_markers_find_interrupted(const CrashMarkers *markers, size_t *count) {
    TextList paths = {0};
    InterruptedCheck *interrupted_checks = NULL, interrupted;
    *count = 0;
    files_list(markers->folder, "*", &paths);
    for (size_t i = 0; i < paths.count; i++)
        if (read_interrupted_check(markers, paths.items[i], &interrupted))
            *APPEND(interrupted_checks, *count) = interrupted;
        else
            crash_markers_remove(paths.items[i]);
    text_list_clear(&paths);
    return interrupted_checks;
}

void crash_markers_remove(const char *path) {
    if (unlink(path) < 0)
        return;
    char *folder = xasprintf("%.*s", (int)(strrchr(path, '/') - path), path);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
    free(folder);
}
