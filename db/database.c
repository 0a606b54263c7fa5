#include "db/database.h"

#include <stdlib.h>

#include "db/history.h"
#include "db/job_queue.h"
#include "db/schema.h"
#include "db/store.h"

/* Once open, each connection belongs to its queue's thread. */
struct Database {
    char *path;
    Sql writer, reader;
    JobQueue *writes, *queries;
};

typedef struct {
    Job job;
    Database *database;
    Run *run;
    Sighting *sightings;
    size_t sighting_count;
    WriteCallback *callback;
    void *context;
    bool failed;
    Problem failure;
} Write;

typedef struct {
    Job job;
    Database *database;
    RunFilter filter;
    int64_t run_id;
    json_t *answer;
    QueryCallback *callback;
    void *context;
    bool failed;
    Problem failure;
} Query;

static bool explain(const Database *database, const Sql *sql, const char *action, Problem *problem) {
    return problem_set(problem, "cannot %s %s: %s; %s", action, database->path, sql->problem.text,
                       schema_remedy(sql));
}

Database *database_open(sd_event *loop, const char *path, DeviceHistory **devices, size_t *device_count,
                        Problem *problem) {
    Database *database = xcalloc(1, sizeof *database);
    database->path = xstrdup(path);
    if (!schema_open(&database->writer, path, &schema_migrations, problem))
        goto fail;
    database->writes = job_queue_open(loop, problem);
    database->queries = job_queue_open(loop, problem);
    if (!database->writes || !database->queries)
        goto fail;
    if (sql_open(&database->reader, path, SQL_READ_ONLY) &&
        history_load_devices(&database->reader, devices, device_count))
        return database;
    explain(database, &database->reader, "read", problem);
fail:
    database_close(database);
    return NULL;
}

void database_close(Database *database) {
    if (!database)
        return;
    job_queue_close(database->queries);
    job_queue_close(database->writes);
    /* The writer goes last, since only it can fold the log into the file. */
    sql_close(&database->reader);
    sql_close(&database->writer);
    free(database->path);
    free(database);
}

static void work_write(Job *job) {
    Write *write = (Write *)job;
    Sql *sql = &write->database->writer;
    write->failed = write->run ? !store_run(sql, write->run)
                               : !store_sightings(sql, write->sightings, write->sighting_count);
    if (write->failed)
        explain(write->database, sql, "write to", &write->failure);
}

static void finish_write(Job *job) {
    Write *write = (Write *)job;
    write->callback(write->run, write->failed ? &write->failure : NULL, write->context);
    free(write->sightings);
    free(write);
}

static void add_write(Database *database, const Write *request) {
    Write *write = xmalloc(sizeof *write);
    *write = *request;
    write->job = (Job){.work = work_write, .finish = finish_write};
    write->database = database;
    job_queue_add(database->writes, &write->job);
}

void database_store_sightings(Database *database, Sighting *sightings, size_t count, WriteCallback *callback,
                              void *context) {
    add_write(database, &(Write){.sightings = sightings, //
                                 .sighting_count = count,
                                 .callback = callback,
                                 .context = context});
}

void database_store_run(Database *database, Run *run, WriteCallback *callback, void *context) {
    add_write(database, &(Write){.run = run, .callback = callback, .context = context});
}

static void note_query(Query *query, bool succeeded) {
    query->failed = !succeeded;
    if (query->failed)
        explain(query->database, &query->database->reader, "read", &query->failure);
}

static void work_list_runs(Job *job) {
    Query *query = (Query *)job;
    note_query(query, history_list_runs(&query->database->reader, &query->filter, &query->answer));
}

static void work_find_run(Job *job) {
    Query *query = (Query *)job;
    Run *run;
    note_query(query, history_find_run(&query->database->reader, query->run_id, &run));
    query->answer = run ? run_to_json(run, RUN_WITH_RESULTS) : NULL;
    run_free(run);
}

static void finish_query(Job *job) {
    Query *query = (Query *)job;
    query->callback(query->answer, query->failed ? &query->failure : NULL, query->context);
    free(query);
}

static bool add_query(Database *database, void (*work)(Job *), const Query *request) {
    if (job_queue_length(database->queries) >= DATABASE_MAX_QUERIES)
        return false;
    Query *query = xmalloc(sizeof *query);
    *query = *request;
    query->job = (Job){.work = work, .finish = finish_query};
    query->database = database;
    job_queue_add(database->queries, &query->job);
    return true;
}

bool database_list_runs(Database *database, const RunFilter *filter, QueryCallback *callback, void *context) {
    return add_query(database, work_list_runs,
                     &(Query){.filter = *filter, .callback = callback, .context = context});
}

bool database_find_run(Database *database, int64_t id, QueryCallback *callback, void *context) {
    return add_query(database, work_find_run,
                     &(Query){.run_id = id, .callback = callback, .context = context});
}
