#include "daemon/markers.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/util/files.h"
#include "common/util/random.h"

Markers markers_open(const char *state_dir) {
    Markers markers = {.folder = xasprintf("%s/running", state_dir), .made = random_fresh_seed()};
    mkdir(markers.folder, 0750);
    files_read_line("/proc/sys/kernel/random/boot_id", markers.boot, sizeof markers.boot);
    return markers;
}

void markers_close(Markers *markers) {
    free(markers->folder);
    *markers = (Markers){0};
}

char *markers_next_path(Markers *markers, const char *device) {
    return xasprintf("%s/%s@%s@%" PRIx64, markers->folder, device, markers->boot, ++markers->made);
}

static bool read_casualty(const Markers *markers, const char *path, Casualty *casualty) {
    TextList parts = {0};
    struct stat status;
    text_list_split(&parts, strrchr(path, '/') + 1, "@");
    bool found = parts.count == 3 && *markers->boot && !text_equal(parts.items[1], markers->boot) &&
                 stat(path, &status) == 0 && files_read_line(path, casualty->check, sizeof casualty->check);
    if (found) {
        text_copy_line(casualty->device, sizeof casualty->device, parts.items[0]);
        casualty->at = status.st_mtime;
        casualty->path = xstrdup(path);
    }
    text_list_clear(&parts);
    return found;
}

Casualty *markers_find_casualties(const Markers *markers, size_t *count) {
    TextList paths = {0};
    Casualty *casualties = NULL, casualty;
    *count = 0;
    files_list(markers->folder, "*", &paths);
    for (size_t i = 0; i < paths.count; i++)
        if (read_casualty(markers, paths.items[i], &casualty))
            *APPEND(casualties, *count) = casualty;
        else
            markers_remove(paths.items[i]);
    text_list_clear(&paths);
    return casualties;
}

void markers_remove(const char *path) {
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
