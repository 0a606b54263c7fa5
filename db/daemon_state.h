/* Stores the daemon's own records: its record of each device (the table `memories`), incidents,
 * comparisons, qualifications and settings. On false, `sql` holds the cause. */
#pragma once

#include "db/records.h"
#include "db/sql.h"

/* The open incidents, the last incident's id and the settings, within the caller's transaction. */
void daemon_state_load(Sql *sql, Stored *stored);

/* The incident that a fault opened or joined, with the diagnosis and the faults of that fault's symptom; or
 * NULL. Within the caller's transaction. */
json_t *daemon_state_read_incident_of(Sql *sql, const Run *run, const Result *result);

/* database_store_changes says what `changes` holds. Within the caller's transaction. */
void daemon_state_write(Sql *sql, json_t *changes);

/* Each of the rest is one transaction. */
/* {"incidents": [...]}, newest first, without "faults". */
bool daemon_state_list_incidents(Sql *sql, const RunFilter *filter, json_t **list);
/* Sets `*incident` to NULL if there is none. */
bool daemon_state_find_incident(Sql *sql, int64_t id, json_t **incident);
/* {"comparisons": [...]}, newest first. */
bool daemon_state_list_comparisons(Sql *sql, const RunFilter *filter, json_t **list);
/* {"qualifications": [...]}, newest first, as summaries. The filter has no device. */
bool daemon_state_list_qualifications(Sql *sql, const RunFilter *filter, json_t **list);
/* Sets `*record` to NULL if there is none. */
bool daemon_state_find_qualification(Sql *sql, int64_t id, json_t **record);
