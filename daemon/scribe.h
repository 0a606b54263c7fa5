/* Hands the rig's runs and changes to the database's thread, and keeps track of the writes in flight. */
#pragma once

#include "daemon/rig.h"

/* Set the first four, and zero the rest. It must not move, and must outlive the database. */
typedef struct {
    Rig *rig;
    Database *database;
    void (*on_write)(void *context); /* after each write, failed or not */
    void *context;

    json_t *saving;    /* a copy of the changes that are being written, or NULL */
    int64_t save_from; /* monotonic; after a failure, when to try again */
    bool has_saved;    /* changes have been committed since the start */
    size_t runs_in_writing;
} Scribe;

/* Takes the run, and gives it to the rig once it is written. */
void scribe_store_run(Scribe *scribe, Run *run);
void scribe_store_sightings(Scribe *scribe);
/* Begins to write what is unsaved, unless an earlier write is in flight or has just failed. */
void scribe_save_changes(Scribe *scribe, int64_t now_ns);
void scribe_tidy(Scribe *scribe, int64_t wall_seconds);
/* Runs the loop until all is written, or has failed to be. */
void scribe_finish(Scribe *scribe, sd_event *loop);
