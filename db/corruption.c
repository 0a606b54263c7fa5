#include "db/corruption.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "common/util/clock.h"

#define NOTE_SUFFIX ".suspect"
/* Up to this size the check takes well under a second. */
enum { ALWAYS_CHECKED_BYTES = 32 * 1024 * 1024 };

/* -1 if there is no such file. */
static int64_t size_of(const char *path, const char *suffix) {
    char *name = xasprintf("%s%s", path, suffix);
    struct stat status;
    int64_t size = stat(name, &status) == 0 ? status.st_size : -1;
    free(name);
    return size;
}

void corruption_note(const char *path, const char *damage) {
    char *name = xasprintf("%s" NOTE_SUFFIX, path);
    /* If this fails, the next query that meets the damage tries again. */
    FILE *note = fopen(name, "we");
    if (note) {
        fprintf(note, "%s\n", damage);
        fclose(note);
    }
    free(name);
}

/* A marker file alone is no proof: the database may have been restored from a backup since. */
bool corruption_check(Sql *sql, const char *path) {
    bool suspect = size_of(path, NOTE_SUFFIX) >= 0;
    if (!suspect && size_of(path, "") > ALWAYS_CHECKED_BYTES)
        return true;
    /* Gigabytes take longer than systemd waits for a start. */
    if (suspect)
        sd_notify(0, "EXTEND_TIMEOUT_USEC=3600000000");
    if (!sql_check_integrity(sql, suspect ? SQL_CHECK_INDEXES : SQL_CHECK_PAGES))
        return false;
    char *note = xasprintf("%s" NOTE_SUFFIX, path);
    unlink(note);
    free(note);
    return true;
}

bool corruption_left_only_log(const char *path) {
    return size_of(path, "") <= 0 && size_of(path, "-wal") > 0;
}

static char *unused_name(const char *path) {
    Timestamp now = clock_format(clock_wall_seconds());
    for (unsigned number = 1;; number++) {
        char *name = xasprintf("%s.corrupt-%.10s-%u", path, now.text, number);
        if (size_of(name, "") < 0 && size_of(name, "-wal") < 0)
            return name;
        free(name);
    }
}

char *corruption_set_aside(const char *path, Problem *problem) {
    /* The database is renamed last, so that a new one never finds the old write-ahead log. */
    static const char *const suffixes[] = {"-wal", "-shm", "-journal", ""};
    char *target = unused_name(path);
    for (size_t i = 0; target && i < COUNT_OF(suffixes); i++) {
        char *from = xasprintf("%s%s", path, suffixes[i]), *to = xasprintf("%s%s", target, suffixes[i]);
        if (rename(from, to) != 0 && errno != ENOENT) {
            problem_set(problem, "%s is corrupt, and cannot be renamed to %s: %s; move it away", from, to,
                        strerror(errno));
            free(target);
            target = NULL;
        }
        free(from);
        free(to);
    }
    return target;
}
