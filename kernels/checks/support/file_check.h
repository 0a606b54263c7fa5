/* Checks that are one .cl file each: the user's own, and the built-in ones that have fixed answers. */
#pragma once

#include "kernels/harness/check.h"

/* The check of that name in one of kernel_files. It is built as the other built-in checks are. */
Check *file_check_open_built_in(const char *name, const char *file);
/* A user's check, which is built as it was written. `entry` has the file's "text", or the "problem" with it.
 * If it is wrong, or NULL, the check is skipped. */
Check *file_check_open_custom(const char *name, const json_t *entry);
void file_check_close(Check *check);
