/* The daemon's own records: memories, incidents, comparisons and settings. On false, `sql` holds the cause.
 */
#pragma once

#include "db/records.h"
#include "db/sql.h"

/* The open incidents, the last incident's id and the settings, within the caller's transaction. */
void ledger_load(Sql *sql, Stored *stored);

/* Each of these is one transaction, and does what database.h says of its namesake. */
bool ledger_store(Sql *sql, json_t *changes);
bool ledger_list_incidents(Sql *sql, const RunFilter *filter, json_t **list);
bool ledger_find_incident(Sql *sql, int64_t id, json_t **incident);
bool ledger_list_comparisons(Sql *sql, const RunFilter *filter, json_t **list);
