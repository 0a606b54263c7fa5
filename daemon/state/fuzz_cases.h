/* The folder in which workers keep the cases of generated kernels, so that they can be run again. */
#pragma once

#include "daemon/state/rig.h"

/* The caller frees it. */
char *fuzz_cases_folder(const char *state_dir);
/* A pattern for the file of each finding and open incident. The caller clears the list. */
TextList fuzz_cases_list_needed(const Rig *rig);
/* Writes those files again that are missing, as after a restore, from the database at that path. It waits for
 * the disk, and no worker may be running. */
void fuzz_cases_restore(const Rig *rig, const char *state_dir, const char *database);
/* Removes the other files once their results have expired too. It waits for the disk. */
void fuzz_cases_prune(const char *folder, const TextList *needed, int64_t now);
