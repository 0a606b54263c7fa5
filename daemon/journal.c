#include "daemon/journal.h"

Journal journal_new(int64_t last_incident_id) {
    return (Journal){.last_incident_id = last_incident_id,
                     .closed_incidents = json_array(),
                     .comparisons = json_array(),
                     .forgotten = json_array()};
}

void journal_tell(Journal *journal, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    *APPEND(journal->news.items, journal->news.count) = xvasprintf(format, arguments);
    va_end(arguments);
}

void journal_tell_about(Journal *journal, Topic topic, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    news_vadd(&journal->device_news, false, topic, format, arguments);
    va_end(arguments);
}

void journal_clear(Journal *journal) {
    json_decref(journal->closed_incidents);
    json_decref(journal->comparisons);
    json_decref(journal->forgotten);
    text_list_clear(&journal->news);
    news_clear(&journal->device_news);
    *journal = (Journal){0};
}
