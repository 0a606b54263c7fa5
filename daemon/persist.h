/* Hands runs and changes to the database's thread, and keeps track of the writes that are under way. */
#pragma once

#include "daemon/notify/queue.h"
#include "daemon/schedule/scheduler.h"
#include "db/database.h"

/* Set the members down to `context`, and zero the rest. It must not move, and must outlive the database. */
typedef struct {
    Scheduler *scheduler;
    NotifyQueue *queue;
    Database *database;
    /* After each write, failed or not. It owns `run`, which is NULL unless that was a run's write. */
    void (*on_write)(Run *run, void *context);
    void *context;

    json_t *saving;   /* a copy of the changes that are being written, or NULL */
    int64_t retry_at; /* monotonic, after a failure */
    bool has_saved;   /* changes have been committed since the start */
    size_t runs_in_writing;
    /* The rig's revision when the write under way began, and when the last finished one began. */
    uint64_t saving_revision, saved_revision;
} Persister;

/* Takes out all that is unsaved, in the form of database_store_changes; NULL if nothing is. */
json_t *persist_take_changes(Scheduler *scheduler, NotifyQueue *queue);

/* Takes the run. */
void persist_run(Persister *persister, Run *run);
/* Those that a driver lists now, or with `all` every one. */
void persist_devices(Persister *persister, bool all);
/* Begins to write what is unsaved, unless an earlier write is under way. After a failure it waits a while,
 * unless there is a new command. */
void persist_changes(Persister *persister, int64_t now_ns);
void persist_delete_expired(Persister *persister, int64_t wall_seconds);
/* Runs the event loop until all is written, or has failed to be. */
void persist_finish(Persister *persister, sd_event *events);
