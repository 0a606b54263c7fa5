/* Lists folders and reads small files, such as drop-ins and sysfs entries. */
#pragma once

#include <stdio.h>

#include "common/util/text.h"

/* Adds, sorted by name, the paths of the visible entries whose names match the glob in any letter case.
 * False, with errno set, if the folder cannot be read. */
bool files_list(const char *folder, const char *glob, TextList *paths);
/* NULL unless it is a regular file: opening a FIFO would block the daemon. */
FILE *files_open_regular(const char *path);
/* The first line of a regular file, cleaned and trimmed. False if it is empty or cannot be read. */
bool files_read_line(const char *path, char *line, size_t size);
/* A new file survives a power cut only if its folder does. */
void files_sync_folder_of(const char *path);
