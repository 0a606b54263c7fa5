/* What has happened on the rig and has yet to be stored or logged. */
#pragma once

#include "common/json.h"

typedef struct {
    int64_t last_incident_id;
    json_t *closed_incidents, *comparisons, *forgotten; /* arrays */
    TextList news;                                      /* lines for the log */
} Journal;

Journal journal_new(int64_t last_incident_id);
void journal_tell(Journal *journal, const char *format, ...) PRINTF_LIKE(2, 3);
void journal_clear(Journal *journal);
