/* Tracks workers that survived SIGKILL inside a driver, where a new worker would get stuck too. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

typedef struct {
    char library[1024];
    pid_t pid;
} StuckDriver;

/* Workers that got stuck listing a driver's devices. A zeroed list is empty; the caller frees `items`. */
typedef struct {
    StuckDriver *items;
    size_t count;
} StuckDrivers;

/* False once the process has ended, even if another program has reused its pid. */
bool stuck_worker_exists(pid_t pid);
/* A surviving process of a worker's process group, or 0. */
pid_t stuck_find_in_group(pid_t group);
void stuck_drivers_add(StuckDrivers *drivers, const char *library, pid_t pid);
/* The pid of a worker that is still stuck in that driver, or 0. */
pid_t stuck_drivers_find(StuckDrivers *drivers, const char *library);
