/* The files of a drop-in folder. */
#pragma once

#include "common/text.h"

/* Adds, sorted by name, the paths of the visible entries whose names match the glob in any letter case.
 * False, with errno set, if the folder cannot be read. */
bool folder_list(const char *folder, const char *glob, TextList *paths);
