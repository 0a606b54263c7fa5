/* A second copy of the daemon's state, beside the database, for when that is lost or its disk is full. There
 * are two files, which are written in turn so that one is always whole, into room that is reserved for them.
 */
#pragma once

#include "db/records.h"
#include "db/sql.h"

typedef struct {
    char *folder;
    unsigned next_file;
    int64_t generation; /* counts the copies */
    int64_t committed;  /* the last one that the database has too */
    int64_t last_run, last_result;
    bool reserves_ids; /* the database has yet to skip the ids that were used before it was lost */
} Recovery;

/* Where the copy is newer than what the database gave in `stored`, it takes its place. */
Recovery recovery_open(const char *database_path, Sql *sql, Stored *stored);
void recovery_close(Recovery *recovery);
/* Stores `changes` as daemon_state_write does, in one transaction, and then, whether that worked or not,
 * copies their member "recovery". `*is_copied` says whether the copy is up to date. */
bool recovery_store(Recovery *recovery, Sql *sql, json_t *changes, bool *is_copied);

/* A device as the member "devices" of that copy lists it. Takes `record`. */
json_t *recovery_device_to_json(const KnownDevice *known, json_t *record);
