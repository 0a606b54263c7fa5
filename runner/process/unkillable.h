/* Workers that outlived SIGKILL. Another would only get stuck beside them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

typedef struct {
    char library[1024];
    pid_t pid;
} StuckDriver;

/* Those that were listing a driver's devices. A zeroed list is empty; the caller frees `items`. */
typedef struct {
    StuckDriver *items;
    size_t count;
} StuckDrivers;

/* False once the process has ended, also if another program has its number by now. */
bool stuck_worker_exists(pid_t pid);
/* A process that is left of a worker's group, or 0. */
pid_t stuck_find_in_group(pid_t group);
void stuck_drivers_add(StuckDrivers *listers, const char *library, pid_t pid);
/* The pid of one that is still stuck in that driver, or 0. */
pid_t stuck_drivers_find(StuckDrivers *listers, const char *library);
