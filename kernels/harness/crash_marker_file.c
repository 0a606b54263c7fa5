#include "kernels/harness/crash_marker_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/util/files.h"
#include "common/util/text.h"

CrashMarkerFile marker_open(const char *path) {
    int descriptor = path ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0644) : -1;
    if (descriptor >= 0)
        files_sync_folder_of(path);
    return (CrashMarkerFile){.descriptor = descriptor};
}

void marker_set(CrashMarkerFile *marker, const char *line) {
    if (marker->descriptor < 0 || text_equal(line, marker->line))
        return;
    marker->line = line;
    char *bytes = xasprintf("%s\n", line);
    ssize_t length = (ssize_t)strlen(bytes);
    /* Truncate after writing, so that the first line is complete at every moment. If the write fails, empty
     * the file: the old line would blame the wrong check. */
    bool written = pwrite(marker->descriptor, bytes, (size_t)length, 0) == length;
    if (ftruncate(marker->descriptor, written ? length : 0) == 0)
        fdatasync(marker->descriptor);
    free(bytes);
}

void marker_close(CrashMarkerFile *marker) {
    if (marker->descriptor >= 0)
        close(marker->descriptor);
    marker->descriptor = -1;
}
