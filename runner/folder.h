/* The files of a drop-in folder, or of one in sysfs. */
#pragma once

#include <stdio.h>

#include "common/text.h"

/* Adds, sorted by name, the paths of the visible entries whose names match the glob in any letter case.
 * False, with errno set, if the folder cannot be read. */
bool folder_list(const char *folder, const char *glob, TextList *paths);
/* NULL unless it is a regular file: opening a FIFO would block the daemon. */
FILE *folder_open_file(const char *path);
/* The first line of a regular file, cleaned and trimmed. False if it is empty or cannot be read. */
bool folder_read_line(const char *path, char *line, size_t size);
