/* The event loop's interface to the database: one thread writes, another reads, and each calls back on the
 * loop. */
#pragma once

#include <systemd/sd-event.h>

#include "db/records.h"
#include "db/sql.h"

enum { DATABASE_MAX_QUERIES = 64 };

typedef struct Database Database;

/* `failure` is NULL after a commit. The callback owns `run`, which is NULL unless a run was stored. */
typedef void WriteCallback(Run *run, const Problem *failure, void *context);
/* Runs on the reader's thread, where it may also render what it has read. On false, `sql` holds the cause. */
typedef bool QueryWork(Sql *sql, void *context);
typedef void QueryCallback(const Problem *failure, void *context);

/* Creates or migrates the file. A corrupt one is renamed and replaced by an empty one. The caller owns all in
 * `stored`, which is zeroed after a failure. */
Database *database_open(sd_event *loop, const char *path, Stored *stored, Problem *problem);
/* Finishes all queued writes and queries, and calls their callbacks. Takes NULL. */
void database_close(Database *database);

/* Takes ownership of the array. */
void database_store_devices(Database *database, KnownDevice *known_devices, size_t count,
                            WriteCallback *callback, void *context);
/* Takes ownership of the run, and hands it to the callback with its ids set. */
void database_store_run(Database *database, Run *run, WriteCallback *callback, void *context);
/* Takes `changes`, and writes all or none. Each member is optional:
 *   "memories"     {DEVICE: object}, each replacing the device's earlier one
 *   "passes"       the same
 *   "incidents"    [{"id", "device", "open", "faults", "state"}], whose faults' runs are kept
 *   "recovery"     {"devices", "incidents", "last_incident", "settings"}: see recovery.h
 *   "comparisons"  [{"device", "run"}], whose runs are pinned
 *   "readings"     [{"device", "at", "sensors"}]
 *   "qualifications" [{"summary", "record"}], each replacing the one of its id
 *   "pins"         {KEY: [RUN]}, each replacing the key's earlier runs; a pinned run keeps all its cases
 *   "settings"     an object, replacing the earlier one
 *   "forgotten"    [DEVICE], each losing its memory, and not loaded until it is sighted again */
void database_store_changes(Database *database, json_t *changes, WriteCallback *callback, void *context);
/* Whether the last "recovery" has reached its copy. */
bool database_is_copied(const Database *database);
/* Deletes what has expired at `now` and shrinks the file. Other writes get in between its short
 * transactions, and database_close ends it early. */
void database_expire(Database *database, int64_t now, WriteCallback *callback, void *context);

/* Queues `work` for the reader's thread, and then calls back on the loop. */
void database_query(Database *database, QueryWork *work, QueryCallback *callback, void *context);
/* True while DATABASE_MAX_QUERIES are waiting; the caller should refuse new ones. */
bool database_is_overloaded(const Database *database);
