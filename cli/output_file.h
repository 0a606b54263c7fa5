/* A file that a flag names, for a command's results. A NULL path stands for none. */
#pragma once

#include "common/util/problem.h"

/* For before a long run. It makes the file if need be, and leaves its contents alone. */
bool output_file_check(const char *path, Problem *problem);
/* Takes ownership of `text`, and logs an error if it fails. */
bool output_file_write(const char *path, char *text);
