#include "daemon/news.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
/* It would name this file as the source of every entry. */
#define SD_JOURNAL_SUPPRESS_LOCATION
#include <systemd/sd-journal.h>

#include "common/util/log.h"

static void add_text_field(TextList *fields, const char *name, const char *value) {
    if (value && *value)
        *APPEND(fields->items, fields->count) = xasprintf("%s=%s", name, value);
}

static void add_number_field(TextList *fields, const char *name, int64_t value) {
    if (value)
        *APPEND(fields->items, fields->count) = xasprintf("%s=%" PRId64, name, value);
}

void news_vadd(News *news, bool is_warning, Topic topic, const char *format, va_list arguments) {
    char *message = xvasprintf(format, arguments), line[LOG_LINE_SIZE];
    text_copy_line(line, sizeof line, message);
    free(message);
    NewsItem *item = APPEND(news->items, news->count);
    *item = (NewsItem){.is_warning = is_warning, .line = xstrdup(line)};
    add_text_field(&item->fields, "MESSAGE", line);
    add_number_field(&item->fields, "PRIORITY", is_warning ? LOG_WARNING : LOG_INFO);
    add_text_field(&item->fields, "SYSLOG_IDENTIFIER", program_invocation_short_name);
    add_text_field(&item->fields, "GPUVET_DEVICE", topic.device);
    add_text_field(&item->fields, "GPUVET_CHECK", topic.check);
    add_number_field(&item->fields, "GPUVET_RUN", topic.run);
    add_number_field(&item->fields, "GPUVET_INCIDENT", topic.incident);
}

void news_add(News *news, bool is_warning, Topic topic, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    news_vadd(news, is_warning, topic, format, arguments);
    va_end(arguments);
}

bool news_has(const News *news, const char *line) {
    for (size_t i = 0; i < news->count; i++)
        if (text_equal(news->items[i].line, line))
            return true;
    return false;
}

static bool send_to_journal(const TextList *fields) {
    /* Where the socket is absent, as in a chroot, sd_journal_sendv drops the entry and reports success. */
    if (!log_goes_to_journal() || access("/run/systemd/journal/socket", W_OK) < 0)
        return false;
    struct iovec *parts = xcalloc(fields->count, sizeof *parts);
    for (size_t i = 0; i < fields->count; i++)
        parts[i] = (struct iovec){fields->items[i], strlen(fields->items[i])};
    bool sent = sd_journal_sendv(parts, (int)fields->count) >= 0;
    free(parts);
    return sent;
}

void news_log(const NewsItem *item) {
    if (!send_to_journal(&item->fields))
        (item->is_warning ? log_warning : log_info)("%s", item->line);
}

void news_clear(News *news) {
    for (size_t i = 0; i < news->count; i++) {
        free(news->items[i].line);
        text_list_clear(&news->items[i].fields);
    }
    free(news->items);
    *news = (News){0};
}
