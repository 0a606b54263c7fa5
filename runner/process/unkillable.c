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
    /* A zombie counts: the main thread shows as one while another thread is stuck in the driver. */
    return files_read_line(path, line, sizeof line) && strstr(line, name);
}

pid_t stuck_find_in_group(pid_t group) {
    DIR *processes = opendir("/proc");
    pid_t found = 0;
    /* The driver is loaded by the newest process, which has the highest pid. */
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > found && getpgid(pid) == group && stuck_worker_exists(pid))
            found = pid;
    }
    if (processes)
        closedir(processes);
    return found;
}

void stuck_drivers_add(StuckDrivers *drivers, const char *library, pid_t pid) {
    StuckDriver *driver = APPEND(drivers->items, drivers->count);
    text_copy_line(driver->library, sizeof driver->library, library);
    driver->pid = pid;
}

pid_t stuck_drivers_find(StuckDrivers *drivers, const char *library) {
    for (size_t i = drivers->count; i-- > 0;)
        if (!stuck_worker_exists(drivers->items[i].pid))
            drivers->items[i] = drivers->items[--drivers->count];
        else if (text_equal(drivers->items[i].library, library))
            return drivers->items[i].pid;
    return 0;
}
