#include "tests/unit/samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/embedded.h"
#include "db/grid.h"
#include "db/result_detail.h"
#include "db/retention.h"
#include "db/schema.h"
#include "db/store.h"

extern const EmbeddedFile database_dumps[];

/* They make formats 1 to 4 of a made-up schema. */
static const char *const steps[] = {
    "CREATE TABLE t (a); INSERT INTO t VALUES (1)",
    "ALTER TABLE t ADD COLUMN b DEFAULT 2",
    "UPDATE t SET a = 10",
    "DELETE FROM t; INSERT INTO no_such_table VALUES (1)",
};

static bool upgrade(const char *path, size_t format, Problem *problem) {
    Sql sql;
    bool opened = schema_open(&sql, path, &(Migrations){1, steps, format}, problem);
    sql_close(&sql);
    return opened;
}

static int64_t ask(const char *path, const char *query) {
    Sql sql;
    sql_open(&sql, path, SQL_READ_WRITE);
    int64_t answer = sql_integer(&sql, query);
    assert_int_equal(sql.error, SQLITE_OK);
    sql_close(&sql);
    return answer;
}

static void only_the_steps_that_a_file_lacks_are_run(void **state) {
    Problem problem;
    assert_true(upgrade(*state, 1, &problem));
    assert_true(upgrade(*state, 3, &problem));
    assert_true(upgrade(*state, 3, &problem));
    assert_int_equal(ask(*state, "PRAGMA user_version"), 3);
    assert_int_equal(ask(*state, "SELECT sum(a + b) FROM t"), 12);
    assert_int_equal(ask(*state, "PRAGMA auto_vacuum"), 2);
    assert_true(ask(*state, "SELECT journal_mode = 'wal' FROM pragma_journal_mode"));
}

static void a_failing_step_takes_back_all_of_the_upgrade(void **state) {
    Problem problem;
    assert_true(upgrade(*state, 1, &problem));
    assert_false(upgrade(*state, 4, &problem));
    assert_contains(problem.text, "from format 1 to 4, so it stays as it was: no such table");
    assert_int_equal(ask(*state, "PRAGMA user_version"), 1);
    assert_int_equal(ask(*state, "SELECT sum(a) FROM t"), 1);
    assert_int_equal(ask(*state, "SELECT count(*) FROM pragma_table_info('t')"), 1);
    assert_true(upgrade(*state, 3, &problem));
}

static void a_newer_format_is_refused(void **state) {
    Problem problem;
    assert_true(upgrade(*state, 3, &problem));
    assert_false(upgrade(*state, 2, &problem));
    assert_contains(problem.text, "newer release of gpuvet (format 3, and this one reads up to 2)");
    assert_int_equal(ask(*state, "PRAGMA user_version"), 3);
}

static void steps_count_from_the_first_format_and_an_older_one_is_refused(void **state) {
    Sql sql;
    Problem problem;
    assert_true(upgrade(*state, 1, &problem));
    assert_false(schema_open(&sql, *state, &(Migrations){3, steps, 1}, &problem));
    sql_close(&sql);
    assert_contains(problem.text, "(format 1, and this one reads 3 and later)");
    assert_int_equal(ask(*state, "PRAGMA user_version"), 1);

    ask(*state, "PRAGMA user_version = 3");
    assert_true(schema_open(&sql, *state, &(Migrations){3, steps, 2}, &problem));
    sql_close(&sql);
    assert_int_equal(ask(*state, "PRAGMA user_version"), 4);
    assert_int_equal(ask(*state, "SELECT sum(a + b) FROM t"), 3);
}

static void another_programs_database_is_refused_as_it_is(void **state) {
    Problem problem;
    ask(*state, "CREATE TABLE theirs (a)");
    assert_false(upgrade(*state, 1, &problem));
    assert_contains(problem.text, "is not a gpuvet database");
    assert_true(ask(*state, "SELECT journal_mode = 'delete' FROM pragma_journal_mode"));
}

static void open_dump(Sql *sql, const char *path, size_t format) {
    char name[32];
    snprintf(name, sizeof name, "format-%zu.sql", format);
    const EmbeddedFile *dump = embedded_find(database_dumps, name);
    assert_non_null(dump);
    remove(path);
    sql_open(sql, path, SQL_READ_WRITE);
    sql_execute(sql, dump->bytes);
    assert_string_equal(sql->problem.text, "");
    sql_close(sql);
    Problem problem;
    assert_true(schema_open(sql, path, &schema_migrations, &problem));
}

/* Without white space, which ALTER TABLE lays out in its own way. */
static char *describe_schema(Sql *sql) {
    Text text = {0};
    Statement rows = sql_prepare(sql, "SELECT replace(replace(sql, ' ', ''), char(10), '') FROM sqlite_master"
                                      " WHERE sql NOT NULL ORDER BY name");
    while (sql_step(&rows))
        text_printf(&text, "%s;\n", sql_read_text(&rows));
    sql_finish(&rows);
    sql_close(sql);
    return text_take(&text);
}

/* This fails if a released step is edited, or a new one comes without a dump. */
static void every_format_has_a_dump_that_ends_as_a_new_file_does(void **state) {
    Sql sql;
    Problem problem;
    assert_true(schema_open(&sql, *state, &schema_migrations, &problem));
    char *fresh = describe_schema(&sql);
    for (size_t step = 0; step < schema_migrations.count; step++) {
        open_dump(&sql, *state, schema_migrations.first_format + step);
        char *migrated = describe_schema(&sql);
        assert_string_equal(migrated, fresh);
        free(migrated);
    }
    free(fresh);
}

/* Later releases may add members, but change none. */
static void assert_includes(const json_t *actual, json_t *expected) {
    const char *key;
    size_t index;
    json_t *member;
    if (json_is_object(expected)) {
        json_object_foreach(expected, key, member) assert_includes(json_object_get(actual, key), member);
    } else if (json_is_array(expected)) {
        assert_int_equal(json_array_size(actual), json_array_size(expected));
        json_array_foreach(expected, index, member) assert_includes(json_array_get(actual, index), member);
    } else {
        assert_same_json(json_deep_copy(actual), json_incref(expected));
    }
}

static void a_released_file_is_added_to_and_no_id_is_used_again(void **state) {
    Sql sql;
    open_dump(&sql, *state, 3);
    sql_execute(&sql, "DELETE FROM runs WHERE id = 10");
    Device device = sample_device("u1", "", "o0");
    Run *run = sample_run(&device, "p", 1000);
    assert_true(store_run(&sql, run));
    assert_int_equal(run->id, 11);
    run_free(run);
    sql_close(&sql);
}

static void expire_in_2038(Sql *sql) {
    for (bool unfinished = true; unfinished;)
        assert_true(retention_step(sql, INT32_MAX, &unfinished));
}

static json_t *read_grid(Sql *sql, int64_t now) {
    Text text = {0};
    assert_true(grid_write(sql, &(Period){"acme-0a1b2c3d", 0, INT64_MAX, now}, &text));
    return sample_parse(&text);
}

static void a_file_of_format_3_keeps_its_cells_cases_and_pins(void **state) {
    Sql sql;
    json_t *first, *thinned;
    open_dump(&sql, *state, 3);
    assert_true(result_detail_find(&sql, 14, 0, &first));
    assert_true(result_detail_find(&sql, 16, 0, &thinned));
    json_t *actual =
        json_pack("{so so so}", "grid", read_grid(&sql, INT32_MAX), "first", first, "thinned", thinned);
    json_t *expected = json_loads(embedded_find(database_dumps, "format-3.json")->bytes, 0, NULL);
    assert_non_null(expected);
    assert_includes(actual, expected);
    json_decref(actual);
    json_decref(expected);
    expire_in_2038(&sql);
    assert_true(
        sql_integer(&sql, "SELECT group_concat(id) = '5,8,10' FROM (SELECT id FROM runs ORDER BY id)"));
    sql_close(&sql);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_WITH_FILE(only_the_steps_that_a_file_lacks_are_run),
        TEST_WITH_FILE(a_failing_step_takes_back_all_of_the_upgrade),
        TEST_WITH_FILE(a_newer_format_is_refused),
        TEST_WITH_FILE(steps_count_from_the_first_format_and_an_older_one_is_refused),
        TEST_WITH_FILE(another_programs_database_is_refused_as_it_is),
        TEST_WITH_FILE(every_format_has_a_dump_that_ends_as_a_new_file_does),
        TEST_WITH_FILE(a_released_file_is_added_to_and_no_id_is_used_again),
        TEST_WITH_FILE(a_file_of_format_3_keeps_its_cells_cases_and_pins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
