/* Starts a child in a clean state: its own process group, default signals and no descriptor of ours. */
#pragma once

#include <sys/types.h>

#include "common/util/problem.h"
#include "common/util/text.h"

typedef struct {
    pid_t pid;
    int events, errors; /* the non-blocking read ends of its protocol descriptor and standard error */
} Spawned;

/* Any program, found on the PATH if need be, with a line on its standard input and more "NAME=value" in its
 * environment. `arguments` ends with NULL. It has no `events`. */
bool spawn_program(char *const *arguments, const TextList *variables, const char *input, Spawned *spawned,
                   Problem *problem);
/* gpuvet-worker. `library` and `argument` may be NULL. */
bool spawn_worker(const char *library, const char *command, const char *argument, Spawned *spawned,
                  Problem *problem);
