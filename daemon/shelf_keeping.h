/* The folder in which workers keep the cases of generated kernels, so that they can be run again. */
#pragma once

#include "daemon/rig.h"

/* The caller frees it. */
char *shelf_folder(const char *state_dir);
/* Adds a pattern for the file of each finding and open incident. */
void shelf_list_needed(const Rig *rig, TextList *needed);
/* Writes those files again that are missing, as after a restore, from the database at that path. It waits for
 * the disk, and no worker may be running. */
void shelf_restock(const Rig *rig, const char *state_dir, const char *database);
/* Removes the other files once their results have expired too. It waits for the disk. */
void shelf_prune(const char *folder, const TextList *needed, int64_t now);
