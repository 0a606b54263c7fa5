/* Stores what has changed in the rig's memory: dossiers, incidents, comparisons, holds and the outbox. */
#pragma once

#include "daemon/rig.h"

/* Takes out all that is unsaved, in the form of database_store_changes; NULL if nothing is. */
json_t *ledger_collect(Rig *rig);
/* After the write of `changes` has failed: the next collection has it all again. */
void ledger_restore(Rig *rig, const json_t *changes);
/* Keeps `storage` and `lost_runs` up to date. `failure` is NULL after a commit. */
void ledger_note_write(Rig *rig, bool of_run, const Problem *failure);
