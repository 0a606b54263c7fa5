/* The database as the event loop sees it: one thread writes, another reads, and each calls back. */
#pragma once

#include <systemd/sd-event.h>

#include "db/records.h"

enum { DATABASE_MAX_QUERIES = 64 };

typedef struct Database Database;

/* `failure` is NULL after a commit. `run` is NULL after sightings; otherwise the callback owns it. */
typedef void WriteCallback(Run *run, const Problem *failure, void *context);
/* It owns `answer`, which is NULL after a failure or if there is no such run. */
typedef void QueryCallback(json_t *answer, const Problem *failure, void *context);

/* Creates or migrates the file, and gives the devices in it. The caller frees the array and each last run. */
Database *database_open(sd_event *loop, const char *path, DeviceHistory **devices, size_t *device_count,
                        Problem *problem);
/* Waits for all that was asked, and calls back for it. Takes NULL. */
void database_close(Database *database);

/* Takes the heap array. */
void database_store_sightings(Database *database, Sighting *sightings, size_t count, WriteCallback *callback,
                              void *context);
/* Takes the run, and hands it to the callback with its ids. */
void database_store_run(Database *database, Run *run, WriteCallback *callback, void *context);

/* These give false, and never call back, while DATABASE_MAX_QUERIES are unanswered. */
bool database_list_runs(Database *database, const RunFilter *filter, QueryCallback *callback, void *context);
bool database_find_run(Database *database, int64_t id, QueryCallback *callback, void *context);
