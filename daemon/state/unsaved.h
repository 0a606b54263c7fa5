/* The changes to the rig that have yet to be stored. */
#pragma once

#include "daemon/state/rig.h"

/* Takes out what has yet to be stored, in the form of database_store_changes, but for "settings". */
json_t *unsaved_take(Rig *rig);
/* After those changes could not be stored: the next call of unsaved_take has them again. */
void unsaved_restore(Rig *rig, const json_t *changes);
/* Keeps `storage` and `lost_runs` up to date. `failure` is NULL after a commit. */
void unsaved_note_write(Rig *rig, bool of_run, const Problem *failure, bool is_copied);
