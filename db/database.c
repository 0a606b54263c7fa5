#include "db/database.h"

#include <malloc.h>
#include <stdlib.h>

#include "db/corruption.h"
#include "db/history.h"
#include "db/recovery.h"
#include "db/retention.h"
#include "db/schema.h"
#include "db/store.h"
#include "db/work_queue.h"

enum { TRIM_DELAY_US = 250000 };

/* Once open, each connection belongs to its queue's thread. */
struct Database {
    char *path;
    Sql writer, reader;
    WorkQueue *writes, *queries;
    sd_event_source *trim_timer; /* fires a moment after the last job */
    Recovery recovery;           /* the writer's */
    bool is_copied, closing;
};

typedef struct QueuedWrite {
    Work job;
    Database *database;
    bool (*apply)(Sql *sql, struct QueuedWrite *write);
    Run *run;
    KnownDevice *known_devices;
    size_t device_count;
    json_t *changes;
    int64_t now;
    bool unfinished, is_copied;
    WriteCallback *callback;
    void *context;
    bool failed;
    Problem failure;
} QueuedWrite;

typedef struct QueuedQuery {
    Work job;
    Database *database;
    QueryWork *work;
    QueryCallback *callback;
    void *context;
    bool failed;
    Problem failure;
} QueuedQuery;

static bool explain(const Database *database, const Sql *sql, const char *action, Problem *problem) {
    return problem_set(problem, "cannot %s %s: %s; %s", action, database->path, sql->problem.text,
                       schema_remedy(sql));
}

static bool load(Database *database, Stored *stored, Problem *problem) {
    Sql *sql = &database->writer;
    if (!schema_open(sql, database->path, &schema_migrations, problem))
        return false;
    return history_load(sql, stored) || explain(database, sql, "read", problem);
}

static bool load_or_replace(Database *database, Stored *stored, Problem *problem) {
    if (!corruption_left_only_log(database->path)) {
        if (load(database, stored, problem))
            return true;
        if (!sql_found_corruption(&database->writer) && database->writer.error != SQL_DAMAGED_ROW)
            return false;
        sql_keep_log(&database->writer);
        sql_close(&database->writer);
    }
    char *set_aside = corruption_set_aside(database->path, problem);
    bool loaded = set_aside && load(database, stored, problem);
    if (set_aside && !loaded)
        problem_set(problem, "%s (a corrupt file was first moved to %s)", problem->text, set_aside);
    stored->set_aside = set_aside;
    return loaded;
}

/* A run or a page of history is thousands of small allocations, whose pages free() does not return to the
 * system. */
static int trim_heap(sd_event_source *source, uint64_t now, void *context) {
    (void)source, (void)now, (void)context;
    malloc_trim(0);
    return 0;
}

Database *database_open(sd_event *loop, const char *path, Stored *stored, Problem *problem) {
    Database *database = xcalloc(1, sizeof *database);
    database->path = xstrdup(path);
    *stored = (Stored){0};
    if (!load_or_replace(database, stored, problem))
        goto fail;
    database->recovery = recovery_open(path, &database->writer, stored);
    sqlite3_db_release_memory(database->writer.connection);
    if (sd_event_add_time_relative(loop, &database->trim_timer, CLOCK_MONOTONIC, TRIM_DELAY_US, 0, trim_heap,
                                   NULL) < 0)
        abort(); /* out of memory */
    database->writes = work_queue_open(loop, problem);
    database->queries = work_queue_open(loop, problem);
    if (!database->writes || !database->queries)
        goto fail;
    if (sql_open(&database->reader, path, SQL_READ_ONLY))
        return database;
    explain(database, &database->reader, "read", problem);
fail:
    stored_clear(stored);
    database_close(database);
    return NULL;
}

void database_close(Database *database) {
    if (!database)
        return;
    database->closing = true;
    work_queue_close(database->queries);
    work_queue_close(database->writes);
    sd_event_source_disable_unref(database->trim_timer);
    /* The writer closes last, since only it can checkpoint the write-ahead log. */
    sql_close(&database->reader);
    sql_close(&database->writer);
    recovery_close(&database->recovery);
    free(database->path);
    free(database);
}

static void end_work(const Database *database, Sql *sql, const char *action, Problem *failure) {
    if (sql->error)
        explain(database, sql, action, failure);
    if (sql_found_corruption(sql))
        corruption_note(database->path, sql->problem.text);
    sqlite3_db_release_memory(sql->connection);
}

static void restart_trim_timer(const Database *database) {
    sd_event_source_set_time_relative(database->trim_timer, TRIM_DELAY_US);
    sd_event_source_set_enabled(database->trim_timer, SD_EVENT_ONESHOT);
}

static void work_write(Work *job) {
    QueuedWrite *write = (QueuedWrite *)job;
    write->failed = !write->apply(&write->database->writer, write);
    end_work(write->database, &write->database->writer, "write to", &write->failure);
}

static void finish_write(Work *job) {
    QueuedWrite *write = (QueuedWrite *)job;
    Database *database = write->database;
    if (write->unfinished && !write->failed && !database->closing) {
        work_queue_add(database->writes, job);
        return;
    }
    if (json_object_get(write->changes, "recovery"))
        database->is_copied = write->is_copied;
    write->callback(write->run, write->failed ? &write->failure : NULL, write->context);
    json_decref(write->changes);
    free(write->known_devices);
    free(write);
    restart_trim_timer(database);
}

static void add_write(Database *database, QueuedWrite request, WriteCallback *callback, void *context) {
    QueuedWrite *write = xmalloc(sizeof *write);
    *write = request;
    write->job = (Work){.work = work_write, .finish = finish_write};
    write->database = database;
    write->callback = callback;
    write->context = context;
    work_queue_add(database->writes, &write->job);
}

static bool apply_devices(Sql *sql, QueuedWrite *write) {
    return store_devices(sql, write->known_devices, write->device_count);
}

void database_store_devices(Database *database, KnownDevice *known_devices, size_t count,
                            WriteCallback *callback, void *context) {
    add_write(database,
              (QueuedWrite){.apply = apply_devices, .known_devices = known_devices, .device_count = count},
              callback, context);
}

static bool apply_run(Sql *sql, QueuedWrite *write) {
    return store_run(sql, write->run);
}

void database_store_run(Database *database, Run *run, WriteCallback *callback, void *context) {
    add_write(database, (QueuedWrite){.apply = apply_run, .run = run}, callback, context);
}

static bool apply_changes(Sql *sql, QueuedWrite *write) {
    return recovery_store(&write->database->recovery, sql, write->changes, &write->is_copied);
}

void database_store_changes(Database *database, json_t *changes, WriteCallback *callback, void *context) {
    add_write(database, (QueuedWrite){.apply = apply_changes, .changes = changes}, callback, context);
}

bool database_is_copied(const Database *database) {
    return database->is_copied;
}

static bool apply_retention(Sql *sql, QueuedWrite *write) {
    return retention_step(sql, write->now, &write->unfinished);
}

void database_expire(Database *database, int64_t now, WriteCallback *callback, void *context) {
    add_write(database, (QueuedWrite){.apply = apply_retention, .now = now}, callback, context);
}

static void work_query(Work *job) {
    QueuedQuery *query = (QueuedQuery *)job;
    query->failed = !query->work(&query->database->reader, query->context);
    end_work(query->database, &query->database->reader, "read", &query->failure);
}

static void finish_query(Work *job) {
    QueuedQuery *query = (QueuedQuery *)job;
    Database *database = query->database;
    query->callback(query->failed ? &query->failure : NULL, query->context);
    free(query);
    restart_trim_timer(database);
}

void database_query(Database *database, QueryWork *work, QueryCallback *callback, void *context) {
    QueuedQuery *query = xmalloc(sizeof *query);
    *query = (QueuedQuery){.job = {.work = work_query, .finish = finish_query},
                           .database = database,
                           .work = work,
                           .callback = callback,
                           .context = context};
    work_queue_add(database->queries, &query->job);
}

bool database_is_overloaded(const Database *database) {
    return work_queue_length(database->queries) >= DATABASE_MAX_QUERIES;
}
