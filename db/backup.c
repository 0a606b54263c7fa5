#include "db/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/util/files.h"
#include "db/schema.h"

static bool refuse_target(const char *target, int error, Problem *problem) {
    if (error == EEXIST)
        return problem_set(problem, "%s exists already; choose another name, or remove it first", target);
    return problem_set(problem,
                       "cannot write %s: %s; choose a folder that this user can write to and that has room",
                       target, strerror(error));
}

static bool open_source(Sql *sql, const char *source, Problem *problem) {
    if (access(source, R_OK) != 0)
        return problem_set(problem, "cannot read %s: %s; %s", source, strerror(errno),
                           errno == EACCES ? "run this as root or as the daemon's user"
                                           : "name the daemon's folder with --state-dir");
    size_t format = 0;
    sql_open(sql, source, SQL_READ_ONLY);
    /* Copying pages needs no knowledge of the format, so a newer one will do. */
    return schema_read_format(sql, source, SIZE_MAX, &format, problem) &&
           (format ||
            problem_set(problem, "%s is empty; start gpuvetd first, or name its folder with --state-dir",
                        source));
}

/* Copies in one step, and so in one read transaction: with smaller steps the copy would restart after each of
 * the daemon's writes. On false, `copy` holds the cause. */
static bool copy_pages(Sql *source, Sql *copy, const char *path) {
    sql_open(copy, path, SQL_READ_WRITE);
    sql_execute(copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
    if (!copy->error) {
        sqlite3_backup *backup = sqlite3_backup_init(copy->connection, "main", source->connection, "main");
        int status = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(copy->connection);
        sqlite3_backup_finish(backup);
        if (status != SQLITE_DONE)
            sql_fail(copy, status, "%s", sqlite3_errstr(status));
    }
    sql_close(copy);
    return !copy->error;
}

/* Makes the copy a single file with no write-ahead log, and checks it. */
static bool check_copy(Sql *copy, const char *path) {
    sql_open(copy, path, SQL_READ_WRITE);
    sql_execute(copy, "PRAGMA journal_mode = DELETE");
    sql_check_integrity(copy, SQL_CHECK_PAGES);
    sql_close(copy);
    return !copy->error;
}

/* Neither call replaces a file. Some file systems lack RENAME_NOREPLACE, and others hard links. */
static bool publish(const char *partial, const char *target) {
    return renameat2(AT_FDCWD, partial, AT_FDCWD, target, RENAME_NOREPLACE) == 0 ||
           ((errno == EINVAL || errno == ENOSYS) && link(partial, target) == 0);
}

bool backup_write(const char *source, const char *target, Problem *problem) {
    Sql original = {0}, copy = {0};
    /* SQLite takes a relative name that begins with "file:" for a URI. */
    char *partial = xasprintf("%s%s.partial-XXXXXX", *target == '/' ? "" : "./", target);
    int descriptor = -1;
    bool written = false;
    if (lstat(target, &(struct stat){0}) == 0) {
        refuse_target(target, EEXIST, problem);
        goto end;
    }
    if (!open_source(&original, source, problem))
        goto end;
    descriptor = mkostemp(partial, O_CLOEXEC);
    if (descriptor < 0) {
        refuse_target(target, errno, problem);
        goto end;
    }
    if (!copy_pages(&original, &copy, partial) || !check_copy(&copy, partial)) {
        problem_set(problem, "cannot copy %s to %s: %s; %s", source, target, copy.problem.text,
                    schema_remedy(&copy));
        goto end;
    }
    written = (fsync(descriptor) == 0 && publish(partial, target)) || refuse_target(target, errno, problem);
    files_sync_folder_of(target);
end:
    if (descriptor >= 0) {
        close(descriptor);
        unlink(partial);
    }
    sql_close(&original);
    free(partial);
    return written;
}
