/* Starts a child in a clean state: its own process group, default signals and no descriptor of ours. */
#pragma once

#include <sys/types.h>

#include "common/util/problem.h"
#include "common/util/text.h"

typedef struct {
    pid_t pid;
    int events, errors; /* the non-blocking read ends of its protocol descriptor and standard error */
} Spawned;

/* Starts a program, searching the PATH. `input` is written to its standard input, and `variables`
 * ("NAME=value") are added to its environment. `arguments` ends with NULL. `spawned->events` is -1. */
bool spawn_program(char *const *arguments, const TextList *variables, const char *input, Spawned *spawned,
                   Problem *problem);
/* Starts gpuvet-worker. `request` becomes its standard input. It and `library` may be NULL. */
bool spawn_worker(const char *library, const char *command, const char *request, Spawned *spawned,
                  Problem *problem);
