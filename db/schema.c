#include "db/schema.h"

#include <inttypes.h>
#include <stdlib.h>
#include <systemd/sd-daemon.h>

#include "db/corruption.h"

enum { APPLICATION_ID = 0x67766574 }; /* "gvet" */

const char *schema_remedy(const Sql *sql) {
    switch (sql->error) {
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
        return "end the other program's transaction";
    case SQLITE_FULL:
    case SQLITE_IOERR:
        return "check the disk and its free space";
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
    case SQLITE_PERM:
        return "make it a file that this user can read and write";
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        return "restore it from a backup, or restart gpuvetd, which sets it aside and starts a new history";
    default:
        return "restore it from a backup, or move it away to start a new history";
    }
}

static bool explain(const Sql *sql, const char *path, Problem *problem) {
    return problem_set(problem, "cannot open %s: %s; %s", path, sql->problem.text, schema_remedy(sql));
}

static bool refuse_foreign(const char *path, Problem *problem) {
    return problem_set(problem, "%s is not a gpuvet database; move it away or choose another --state-dir",
                       path);
}

bool schema_read_format(Sql *sql, const char *path, size_t newest, size_t *format, Problem *problem) {
    int64_t application = sql_integer(sql, "PRAGMA application_id");
    int64_t version = sql_integer(sql, "PRAGMA user_version");
    bool stamped = application || version;
    if (!sql->error && stamped && (application != APPLICATION_ID || version < 1))
        return refuse_foreign(path, problem);
    *format = (size_t)version;
    if (*format > newest)
        return problem_set(problem,
                           "%s is from a newer release of gpuvet (format %" PRId64
                           ", and this one reads up to "
                           "%zu); upgrade gpuvet or choose another --state-dir",
                           path, version, newest);
    if (sql_integer(sql, "SELECT count(*) FROM sqlite_master") && !stamped)
        return refuse_foreign(path, problem);
    return !sql->error || explain(sql, path, problem);
}

static size_t newest_format(const Migrations *migrations) {
    return migrations->first_format + migrations->count - 1;
}

/* Format 0 is an empty file. */
static bool can_migrate(const char *path, size_t format, const Migrations *migrations, Problem *problem) {
    return format == 0 || format >= migrations->first_format ||
           problem_set(problem,
                       "%s is from a development version of gpuvet (format %zu, and this one reads "
                       "%zu and later); move it away or choose another --state-dir",
                       path, format, migrations->first_format);
}

static bool migrate(Sql *sql, const Migrations *migrations, size_t format) {
    char *stamp = xasprintf("PRAGMA application_id = %d; PRAGMA user_version = %zu", APPLICATION_ID,
                            newest_format(migrations));
    /* Gigabytes take longer than systemd waits for a start. */
    if (format)
        sd_notify(0, "EXTEND_TIMEOUT_USEC=3600000000");
    sql_begin(sql, SQL_READ_WRITE);
    for (size_t step = format ? format - migrations->first_format + 1 : 0; step < migrations->count; step++)
        sql_execute(sql, migrations->steps[step]);
    sql_execute(sql, stamp);
    free(stamp);
    return sql_end(sql);
}

bool schema_open(Sql *sql, const char *path, const Migrations *migrations, Problem *problem) {
    size_t format = 0, newest = newest_format(migrations);
    sql_open(sql, path, SQL_READ_WRITE);
    /* These checks come before any write, so that a refused or corrupt file stays as it was found. */
    if (!schema_read_format(sql, path, newest, &format, problem) ||
        !can_migrate(path, format, migrations, problem) ||
        !(corruption_check(sql, path) || explain(sql, path, problem))) {
        sql_keep_log(sql);
        return false;
    }
    /* This takes effect only on a new file, and only before WAL. */
    if (format == 0)
        sql_execute(sql, "PRAGMA auto_vacuum = INCREMENTAL");
    /* FULL, since a bad GPU can take the machine down just after the run that shows it. */
    sql_execute(sql, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                     "PRAGMA journal_size_limit = 4194304; PRAGMA secure_delete = OFF;"
                     "PRAGMA cache_size = -512");
    /* Keeping the -wal and -shm files lets the database be read on a full disk or in a read-only folder. */
    sqlite3_file_control(sql->connection, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){1});
    if (sql->error)
        return explain(sql, path, problem);
    return format == newest || migrate(sql, migrations, format) ||
           problem_set(problem, "cannot bring %s from format %zu to %zu, so it stays as it was: %s; %s", path,
                       format, newest, sql->problem.text, schema_remedy(sql));
}
