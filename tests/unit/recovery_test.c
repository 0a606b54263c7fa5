#include "tests/unit/samples.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

#include <unistd.h>

#include "db/database.h"
#include "db/sql.h"

typedef struct {
    sd_event *loop;
    Database *database;
    Stored stored;
    int pending, succeeded;
    Problem failure;
} Fixture;

static void note_end(Fixture *fixture, const Problem *failure) {
    fixture->pending--;
    fixture->succeeded += !failure;
    fixture->failure = failure ? *failure : (Problem){""};
}

static void on_written(Run *run, const Problem *failure, void *context) {
    run_free(run);
    note_end(context, failure);
}

static bool read_history(Sql *sql, void *context) {
    (void)context;
    sql_begin(sql, SQL_READ_ONLY);
    sql_execute(sql, "SELECT * FROM runs; SELECT * FROM comparisons");
    return sql_end(sql);
}

static void on_answer(const Problem *failure, void *context) {
    note_end(context, failure);
}

static void settle(Fixture *fixture) {
    while (fixture->pending)
        assert_true(sd_event_run(fixture->loop, UINT64_MAX) >= 0);
}

static void start(Fixture *fixture, const char *path) {
    *fixture = (Fixture){0};
    assert_true(sd_event_new(&fixture->loop) >= 0);
    fixture->database = database_open(fixture->loop, path, &fixture->stored, &fixture->failure);
    if (!fixture->database)
        fail_msg("%s", fixture->failure.text);
}

static void stop(Fixture *fixture) {
    database_close(fixture->database);
    assert_int_equal(fixture->pending, 0);
    stored_clear(&fixture->stored);
    sd_event_unref(fixture->loop);
}

static void add_run(Fixture *fixture, WriteCallback *callback) {
    Device device = sample_device("u1", "", "");
    fixture->pending++;
    database_store_run(fixture->database, sample_run(&device, "pf", 1000), callback, fixture);
}

static void make_history(const char *path, int runs) {
    Fixture fixture;
    start(&fixture, path);
    for (int i = 0; i < runs; i++)
        add_run(&fixture, on_written);
    stop(&fixture);
    assert_int_equal(fixture.succeeded, runs);
}

static int64_t ask(const char *path, const char *query) {
    Sql sql;
    sql_open(&sql, path, SQL_READ_WRITE);
    int64_t answer = sql_integer(&sql, query);
    assert_int_equal(sql.error, SQLITE_OK);
    sql_close(&sql);
    return answer;
}

static int64_t offset_of_table(const char *path, const char *table) {
    char *query = xasprintf(
        "SELECT (rootpage - 1) * page_size FROM sqlite_master, pragma_page_size WHERE name = '%s'", table);
    int64_t offset = ask(path, query);
    free(query);
    return offset;
}

static const char garbage[] = "a stray write";

static void scribble(const char *path, int64_t offset) {
    int file = open(path, O_WRONLY | O_CREAT, 0600);
    assert_int_equal(pwrite(file, garbage, sizeof garbage, offset), sizeof garbage);
    close(file);
}

static void assert_scribbled(const char *path, int64_t offset) {
    char found[sizeof garbage] = "";
    int file = open(path, O_RDONLY);
    assert_int_equal(pread(file, found, sizeof found, offset), sizeof found);
    close(file);
    assert_memory_equal(found, garbage, sizeof garbage);
}

/* Gives where the file went, which the caller frees. */
static char *assert_begins_anew(const char *path) {
    Fixture fixture;
    start(&fixture, path);
    char *set_aside = xstrdup(fixture.stored.set_aside);
    assert_contains(set_aside, "file.corrupt-");
    assert_int_equal(fixture.stored.device_count, 0);
    add_run(&fixture, on_written);
    stop(&fixture);
    assert_int_equal(fixture.succeeded, 1);
    return set_aside;
}

static void each_corrupt_file_is_set_aside_under_a_name_of_its_own(void **state) {
    make_history(*state, 1);
    /* The header, the schema, a table that the start reads, and one that it does not. */
    const int64_t offsets[] = {0, 100, offset_of_table(*state, "devices"),
                               offset_of_table(*state, "day_checks")};
    char *names[COUNT_OF(offsets)];
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        scribble(*state, offsets[i]);
        names[i] = assert_begins_anew(*state);
    }
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        assert_scribbled(names[i], offsets[i]);
        free(names[i]);
    }
    assert_int_equal(truncate(*state, 10000), 0);
    free(assert_begins_anew(*state));
}

static void a_log_whose_file_was_emptied_is_kept(void **state) {
    char *log = xasprintf("%s-wal", (char *)*state);
    make_history(*state, 1);
    assert_int_equal(truncate(*state, 0), 0);
    scribble(log, 0);
    char *set_aside = assert_begins_anew(*state), *kept = xasprintf("%s-wal", set_aside);
    assert_scribbled(kept, 0);
    free(kept);
    free(set_aside);
    free(log);
}

static void a_corrupt_file_keeps_the_log_that_a_crash_left(void **state) {
    Sql crashed;
    make_history(*state, 1);
    int64_t offset = offset_of_table(*state, "day_checks");
    sql_open(&crashed, *state, SQL_READ_WRITE);
    sql_execute(&crashed, "UPDATE devices SET last_seen = 12345");
    sql_keep_log(&crashed);
    sql_close(&crashed);
    scribble(*state, offset);
    char *set_aside = assert_begins_anew(*state), *log = xasprintf("%s-wal", set_aside);
    assert_int_equal(access(log, F_OK), 0);
    assert_int_equal(ask(set_aside, "SELECT last_seen FROM devices"), 12345);
    free(log);
    free(set_aside);
}

/* The file is padded to a size that a start does not read through. */
static void find_corruption_while_running(const char *path) {
    Fixture fixture;
    make_history(path, 1);
    scribble(path, offset_of_table(path, "comparisons"));
    assert_int_equal(truncate(path, INT64_C(64) << 20), 0);
    start(&fixture, path);
    assert_null(fixture.stored.set_aside);
    fixture.pending++;
    database_query(fixture.database, read_history, on_answer, &fixture);
    stop(&fixture);
    assert_contains(fixture.failure.text, "malformed; restore it from a backup, or restart gpuvetd");
}

static void corruption_found_while_running_is_set_aside_at_the_next_start(void **state) {
    find_corruption_while_running(*state);
    free(assert_begins_anew(*state));
}

static void a_file_restored_after_corruption_stays(void **state) {
    char *backup = xasprintf("%s.backup", (char *)*state);
    make_history(backup, 2);
    find_corruption_while_running(*state);
    assert_int_equal(rename(backup, *state), 0);
    Fixture fixture;
    start(&fixture, *state);
    assert_null(fixture.stored.set_aside);
    assert_int_equal(fixture.stored.devices[0].last_run->id, 2);
    stop(&fixture);
    free(backup);
}

static void writes_fail_on_a_full_disk_and_recover_by_themselves(void **state) {
    Fixture fixture;
    struct rlimit usual;
    make_history(*state, 1);
    start(&fixture, *state);
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10000, usual.rlim_max});
    add_run(&fixture, on_written);
    settle(&fixture);
    Problem failure = fixture.failure;
    fixture.pending++;
    database_query(fixture.database, read_history, on_answer, &fixture);
    settle(&fixture);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_contains(failure.text, "check the disk and its free space");
    add_run(&fixture, on_written);
    stop(&fixture);
    assert_int_equal(fixture.succeeded, 2);
    assert_int_equal(ask(*state, "SELECT sum(pass_count) FROM days"), 2);
}

static void writes_fail_while_another_program_holds_the_lock_and_then_recover(void **state) {
    Fixture fixture;
    Sql holder;
    start(&fixture, *state);
    sql_open(&holder, *state, SQL_READ_WRITE);
    sql_begin(&holder, SQL_READ_WRITE);
    for (int i = 0; i < 10; i++)
        add_run(&fixture, on_written);
    settle(&fixture);
    assert_contains(fixture.failure.text, "database is locked; end the other program's transaction");
    assert_true(sql_end(&holder));
    sql_close(&holder);
    add_run(&fixture, on_written);
    stop(&fixture);
    assert_int_equal(fixture.succeeded, 1);
}

static void on_written_during_retention(Run *run, const Problem *failure, void *context) {
    assert_int_equal(((Fixture *)context)->pending, 2);
    on_written(run, failure, context);
}

static void retention_lets_runs_in_and_stops_at_closing(void **state) {
    Fixture fixture;
    make_history(*state, 60);
    start(&fixture, *state);
    fixture.pending++;
    database_expire(fixture.database, INT32_MAX, on_written, &fixture);
    stop(&fixture);
    assert_in_range(ask(*state, "SELECT count(*) FROM runs"), 30, 59);

    start(&fixture, *state);
    fixture.pending++;
    database_expire(fixture.database, INT32_MAX, on_written, &fixture);
    add_run(&fixture, on_written_during_retention);
    settle(&fixture);
    stop(&fixture);
    assert_int_equal(ask(*state, "SELECT count(*) FROM runs"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_WITH_FILE(each_corrupt_file_is_set_aside_under_a_name_of_its_own),
        TEST_WITH_FILE(a_corrupt_file_keeps_the_log_that_a_crash_left),
        TEST_WITH_FILE(a_log_whose_file_was_emptied_is_kept),
        TEST_WITH_FILE(corruption_found_while_running_is_set_aside_at_the_next_start),
        TEST_WITH_FILE(a_file_restored_after_corruption_stays),
        TEST_WITH_FILE(writes_fail_on_a_full_disk_and_recover_by_themselves),
        TEST_WITH_FILE(writes_fail_while_another_program_holds_the_lock_and_then_recover),
        TEST_WITH_FILE(retention_lets_runs_in_and_stops_at_closing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
