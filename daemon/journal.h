/* What has happened on the rig and has yet to be stored or logged. */
#pragma once

#include "common/util/json.h"
#include "daemon/news.h"

typedef struct {
    int64_t last_incident_id;
    json_t *closed_incidents, *comparisons, *forgotten; /* arrays */
    TextList news;                                      /* lines for the log, on the whole rig */
    News device_news;
} Journal;

Journal journal_new(int64_t last_incident_id);
void journal_tell(Journal *journal, const char *format, ...) PRINTF_LIKE(2, 3);
void journal_tell_about(Journal *journal, Topic topic, const char *format, ...) PRINTF_LIKE(3, 4);
void journal_clear(Journal *journal);
