#include "runner/signs/kernel_log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/util/clock.h"
#include "common/util/problem.h"

/* The kernel refuses a read that is too small for a whole record. */
enum { RECORD_SIZE = 8192, LINES_AT_ONCE = 2000 };

struct KernelLog {
    const char *path;
    int file;
    Problem problem;
    LogTable *table; /* NULL until the first read */
    Text line;       /* a file, unlike the device, may end in the middle of one */
};

static void note_failure(KernelLog *log) {
    problem_set(&log->problem,
                "the kernel's log, %s, cannot be read, so Xids, resets and PCIe errors go unseen: %s%s",
                log->path, strerror(errno),
                errno == EPERM || errno == EACCES ? "; that takes root or CAP_SYSLOG" : "");
}

static void open_file(KernelLog *log) {
    log->file = open(log->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (log->file < 0)
        note_failure(log);
}

KernelLog *kernel_log_open(void) {
    const char *path = getenv("GPUVET_KERNEL_LOG");
    KernelLog *log = xmalloc(sizeof *log);
    *log = (KernelLog){.path = path && *path ? path : "/dev/kmsg"};
    open_file(log);
    return log;
}

void kernel_log_close(KernelLog *log) {
    if (!log)
        return;
    if (log->file >= 0)
        close(log->file);
    if (log->table)
        log_table_close(log->table);
    free(log->line.bytes);
    free(log);
}

const char *kernel_log_problem(const KernelLog *log) {
    return log->problem.text;
}

void kernel_log_rewind(KernelLog *log) {
    if (log->file >= 0)
        lseek(log->file, 0, SEEK_SET);
    log->line.length = 0;
}

/* A record reads "PRIORITY,SEQUENCE,MICROSECONDS,FLAGS;MESSAGE". Lines that begin with a space add details.
 */
static void take_line(const KernelLog *log, char *line, LogCallback *callback, void *context) {
    char *message = line, *header = strsep(&message, ";"), *priority = strsep(&header, ","),
         *sequence = strsep(&header, ",");
    LoggedSign logged;
    if (!message || !header || *priority == ' ' ||
        !log_table_match(log->table, text_trim(message), &logged.sign, &logged.subject))
        return;
    Moment now = moment_now();
    int64_t seconds_since_boot = MAX(strtoll(header, NULL, 10), 0) / 1000000;
    logged.sequence = strtoll(sequence, NULL, 10);
    logged.sign.at = now.wall - MAX(now.monotonic_ns / NS_PER_SECOND - seconds_since_boot, 0);
    callback(&logged, context);
}

/* Gives the number of lines that ended. */
static size_t take_bytes(KernelLog *log, const char *bytes, size_t length, LogCallback *callback,
                         void *context) {
    size_t lines = 0;
    for (const char *end = bytes + length; bytes < end;) {
        const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));
        size_t part = (size_t)((newline ? newline : end) - bytes);
        text_append(&log->line, bytes, MIN(part, RECORD_SIZE - log->line.length));
        if (!newline)
            break;
        take_line(log, log->line.bytes, callback, context);
        log->line.length = 0;
        bytes = newline + 1;
        lines++;
    }
    return lines;
}

static bool was_truncated(int file) {
    struct stat status;
    return fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size < lseek(file, 0, SEEK_CUR);
}

bool kernel_log_read(KernelLog *log, LogCallback *callback, void *context) {
    if (log->file < 0)
        open_file(log);
    if (log->file < 0)
        return false;
    if (!log->table)
        log->table = log_table_open();
    if (was_truncated(log->file))
        kernel_log_rewind(log);
    log->problem = (Problem){0};
    for (size_t lines = 0; lines < LINES_AT_ONCE;) {
        char bytes[RECORD_SIZE];
        ssize_t length = read(log->file, bytes, sizeof bytes);
        /* EPIPE says that newer lines have overwritten some. The next read goes on with the oldest that is
         * left. */
        if (length < 0 && errno != EAGAIN && errno != EPIPE)
            note_failure(log);
        if (length == 0 || (length < 0 && errno != EPIPE))
            return false;
        size_t ended = take_bytes(log, bytes, (size_t)MAX(length, 0), callback, context);
        lines += MAX(ended, 1);
    }
    return true;
}
