/* Starts gpuvet-worker in a clean state: its own process group, default signals and no descriptor of ours. */
#pragma once

#include <sys/types.h>

#include "common/problem.h"

typedef struct {
    pid_t pid;
    int events, errors; /* the non-blocking read ends of its protocol descriptor and standard error */
} Spawned;

/* `library` and `argument` may be NULL. */
bool spawn_worker(const char *library, const char *command, const char *argument, Spawned *spawned,
                  Problem *problem);
