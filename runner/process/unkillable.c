#include "runner/process/unkillable.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/util/files.h"
#include "common/util/text.h"

bool stuck_worker_exists(pid_t pid) {
    static const char name[] = "(gpuvet-worker) ";
    char path[32], line[512];
    snprintf(path, sizeof path, "/proc/%d/stat", (int)pid);
    /* A zombie counts: its first thread is one while another is in the driver, and a whole one is soon
     * reaped. */
    return files_read_line(path, line, sizeof line) && strstr(line, name);
}

pid_t stuck_find_in_group(pid_t group) {
    DIR *processes = opendir("/proc");
    pid_t found = 0;
    /* The youngest is the one that had the driver. */
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > found && getpgid(pid) == group && stuck_worker_exists(pid))
            found = pid;
    }
    if (processes)
        closedir(processes);
    return found;
}

void stuck_drivers_add(StuckDrivers *listers, const char *library, pid_t pid) {
    StuckDriver *lister = APPEND(listers->items, listers->count);
    text_copy_line(lister->library, sizeof lister->library, library);
    lister->pid = pid;
}

pid_t stuck_drivers_find(StuckDrivers *listers, const char *library) {
    for (size_t i = listers->count; i-- > 0;)
        if (!stuck_worker_exists(listers->items[i].pid))
            listers->items[i] = listers->items[--listers->count];
        else if (text_equal(listers->items[i].library, library))
            return listers->items[i].pid;
    return 0;
}
