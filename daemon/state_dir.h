/* The state directory, which belongs to one daemon at a time. */
#pragma once

#include "common/util/problem.h"

typedef struct StateDir StateDir;

/* Creates the folder and its parents if need be, and locks it. */
StateDir *state_dir_open(const char *path, Problem *problem);
/* Takes NULL. */
void state_dir_close(StateDir *state_dir);
/* The absolute path of a file in it. The caller frees it. */
char *state_dir_path(const StateDir *state_dir, const char *name);
