/* What the history knows of one card, for its report. */
#pragma once

#include "db/sql.h"

/* {"device", "last_run", "first_day", "days", "incidents"}, the last two newest first; or NULL if no device
 * ever had that id. It works for a forgotten device too. On false, `sql` holds the cause. */
bool card_history_read(Sql *sql, const char *id, json_t **history);
