#include "common/util/log_lines.h"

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

PRINTF_LIKE(4, 0)
static void add_line(LogLines *lines, bool is_warning, LogFields fields, const char *format,
                     va_list arguments) {
    char *message = xvasprintf(format, arguments), text[LOG_LINE_SIZE];
    text_copy_line(text, sizeof text, message);
    free(message);
    LogLine *line = APPEND(lines->items, lines->count);
    *line = (LogLine){.is_warning = is_warning, .text = xstrdup(text)};
    add_text_field(&line->fields, "MESSAGE", text);
    add_number_field(&line->fields, "PRIORITY", is_warning ? LOG_WARNING : LOG_INFO);
    add_text_field(&line->fields, "SYSLOG_IDENTIFIER", program_invocation_short_name);
    add_text_field(&line->fields, "GPUVET_DEVICE", fields.device);
    add_text_field(&line->fields, "GPUVET_CHECK", fields.check);
    add_number_field(&line->fields, "GPUVET_RUN", fields.run);
    add_number_field(&line->fields, "GPUVET_INCIDENT", fields.incident);
}

void log_lines_add(LogLines *lines, LogFields fields, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_line(lines, false, fields, format, arguments);
    va_end(arguments);
}

void log_lines_warn(LogLines *lines, LogFields fields, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_line(lines, true, fields, format, arguments);
    va_end(arguments);
}

static bool has_line(const LogLines *lines, const char *text) {
    for (size_t i = 0; lines && i < lines->count; i++)
        if (text_equal(lines->items[i].text, text))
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

void log_lines_write(const LogLines *lines, const LogLines *except) {
    for (const LogLine *line = lines->items; line < lines->items + lines->count; line++)
        if (!has_line(except, line->text) && !send_to_journal(&line->fields))
            (line->is_warning ? log_warning : log_info)("%s", line->text);
}

void log_lines_clear(LogLines *lines) {
    for (size_t i = 0; i < lines->count; i++) {
        free(lines->items[i].text);
        text_list_clear(&lines->items[i].fields);
    }
    free(lines->items);
    *lines = (LogLines){0};
}
