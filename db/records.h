/* What the database keeps for the daemon, and how history is asked for. */
#pragma once

#include "common/model/run.h"

typedef struct {
    Device device;                              /* as last seen, under the id that it was first given */
    char keys[KEY_KIND_COUNT][DEVICE_KEY_SIZE]; /* the latest of each kind, even if the driver lost it */
    int64_t last_seen;
} KnownDevice;

typedef struct {
    KnownDevice known;
    /* The newest run that is not a rerun, or NULL. Its results are loaded only if it is newer than the
     * "applied_run" of `record`. */
    Run *last_run;
    int64_t last_tested; /* the end of the last run that tested anything, or 0 */
    json_t *record;      /* the daemon's object for this device, or NULL */
    json_t *passes;      /* another, which changes less often; or NULL */
} DeviceHistory;

/* What the daemon starts from. */
typedef struct {
    DeviceHistory *devices; /* oldest first, without the forgotten */
    size_t device_count;
    json_t *incidents; /* an array of the open ones, oldest first; after a recovery also of closed ones to
                          store */
    int64_t last_incident_id; /* the highest ever */
    json_t *settings;         /* an object */
    char *set_aside;          /* where a corrupt file was moved at this start, or NULL */
    bool is_recovered;        /* all this is from the recovery copy, which was newer than the database */
    bool has_lost_records;    /* the database lacks what it once had */
} Stored;

/* Selects a page of runs, incidents, comparisons or days. */
typedef struct {
    char device[DEVICE_ID_SIZE]; /* empty for any */
    bool by_outcome;
    Outcome outcome;
    int64_t before; /* an id, or for days a time; 0 for the newest */
    int64_t limit;
    bool by_open, open; /* only for incidents */
    bool by_end;
    int64_t from, to; /* only for runs: when they ended, both included */
} RunFilter;

/* Frees all that it holds, and zeroes it. */
void stored_clear(Stored *stored);
