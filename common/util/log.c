#include "common/util/log.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>

#include "common/util/text.h"

/* JOURNAL_STREAM is inherited through redirections, so it must name this very stream. */
bool log_goes_to_journal(void) {
    struct stat stream;
    char identity[48];
    if (fstat(STDERR_FILENO, &stream) < 0)
        return false;
    snprintf(identity, sizeof identity, "%ju:%ju", (uintmax_t)stream.st_dev, (uintmax_t)stream.st_ino);
    return text_equal(getenv("JOURNAL_STREAM"), identity);
}

PRINTF_LIKE(2, 0) static void write_line(int priority, const char *format, va_list arguments) {
    char *message = xvasprintf(format, arguments), line[LOG_LINE_SIZE];
    text_copy_line(line, sizeof line, message);
    free(message);
    if (log_goes_to_journal())
        fprintf(stderr, "<%d>%s\n", priority, line);
    else
        fprintf(stderr, "%s: %s%s\n", program_invocation_short_name,
                priority == LOG_WARNING ? "warning: " : "", line);
}

void log_info(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(LOG_INFO, format, arguments);
    va_end(arguments);
}

void log_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(LOG_WARNING, format, arguments);
    va_end(arguments);
}

void log_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(LOG_ERR, format, arguments);
    va_end(arguments);
}
