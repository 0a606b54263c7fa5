#include "tests/unit/samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/embedded.h"
#include "db/daemon_state.h"
#include "db/days.h"
#include "db/grid.h"
#include "db/history.h"
#include "db/schema.h"
#include "db/store.h"
#include "db/subject.h"
#include "db/tidy.h"

extern const EmbeddedFile database_dumps[];

static const char *const steps[] = {
    "CREATE TABLE t (a); INSERT INTO t VALUES (1)",
    "ALTER TABLE t ADD COLUMN b DEFAULT 2",
    "UPDATE t SET a = 10",
    "DELETE FROM t; INSERT INTO no_such_table VALUES (1)",
};

static bool upgrade(const char *path, size_t format, Problem *problem) {
    Sql sql;
    bool opened = schema_open(&sql, path, &(Migrations){steps, format}, problem);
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

static char *describe_schema(Sql *sql) {
    Text text = {0};
    Statement rows = sql_prepare(sql, "SELECT sql FROM sqlite_master WHERE sql NOT NULL ORDER BY name");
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
    for (size_t format = 1; format <= schema_migrations.count; format++) {
        open_dump(&sql, *state, format);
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

static json_t *read_everything(Sql *sql) {
    json_t *devices = json_array(), *runs = json_array(), *all = json_object(), *list;
    Stored stored;
    assert_true(history_load(sql, &stored));
    for (const DeviceHistory *each = stored.devices; each < stored.devices + stored.device_count; each++) {
        const KnownDevice *seen = &each->known;
        json_array_append_new(devices,
                              json_pack("{so s[sss] sI sI sI}", "device", device_to_json(&seen->device),
                                        "keys", seen->keys[0], seen->keys[1], seen->keys[2], //
                                        "last_seen", (json_int_t)seen->last_seen,            //
                                        "last_tested", (json_int_t)each->last_tested,        //
                                        "last_run", (json_int_t)(each->last_run ? each->last_run->id : 0)));
        json_object_set(json_array_get(devices, json_array_size(devices) - 1), "memory", each->record);
    }
    json_object_set(all, "open_incidents", stored.incidents);
    json_object_set(all, "settings", stored.settings);
    stored_clear(&stored);
    list = sample_list_runs(sql, (RunFilter){.limit = 100});
    for (size_t i = 0; i < json_array_size(json_object_get(list, "runs")); i++) {
        Run *run;
        assert_true(history_find_run(
            sql, json_get_integer(json_array_get(json_object_get(list, "runs"), i), "id", 0), &run));
        json_array_append_new(runs, run_to_json(run, RUN_WITH_RESULTS));
        run_free(run);
    }
    json_decref(list);
    json_object_set_new(all, "devices", devices);
    json_object_set_new(all, "runs", runs);
    const RunFilter filter = {.limit = 100};
    assert_true(ledger_list_comparisons(sql, &filter, &list));
    json_object_update_new(all, list);
    assert_true(days_list(sql, &filter, NULL, &list));
    json_object_update_new(all, list);
    assert_true(days_list(sql, &filter, "indexing.ids", &list));
    json_object_set_new(all, "indexing.ids", list);
    return all;
}

static void assert_reads_as(Sql *sql, const char *name) {
    json_t *expected = json_loads(embedded_find(database_dumps, name)->bytes, 0, NULL);
    json_t *actual = read_everything(sql);
    assert_non_null(expected);
    assert_includes(actual, expected);
    json_decref(actual);
    json_decref(expected);
}

static void a_file_of_format_1_is_read_whole_and_added_to(void **state) {
    Sql sql;
    open_dump(&sql, *state, 1);
    assert_reads_as(&sql, "format-1.json");

    /* Run 4 was deleted, and its id is not used again. */
    Device device = sample_device("u1", "", "o0");
    Run *run = sample_run(&device, "p", 1000);
    assert_true(store_run(&sql, run));
    assert_int_equal(run->id, 5);
    run_free(run);
    sql_close(&sql);
}

static void tidy_in_2038(Sql *sql) {
    for (bool unfinished = true; unfinished;)
        assert_true(tidy_step(sql, INT32_MAX, &unfinished));
}

static void runs_of_format_1_join_their_days_once_before_they_expire(void **state) {
    Sql sql;
    open_dump(&sql, *state, 1);
    sql_execute(&sql, "UPDATE results SET outcome = 'damaged' WHERE run = 2");
    tidy_in_2038(&sql);
    tidy_in_2038(&sql);
    assert_int_equal(sql_integer(&sql, "SELECT sum(id) FROM runs"), 3);
    assert_true(sql_integer(&sql, "SELECT pass_runs = 1 AND busy_runs = 1 AND known_count = 1 FROM days"));
    assert_int_equal(sql_integer(&sql, "SELECT sum(kernel_sum) FROM day_checks"), 18000);
    sql_close(&sql);
}

static void a_file_of_format_2_is_read_whole_and_tidied(void **state) {
    Sql sql;
    open_dump(&sql, *state, 2);
    assert_reads_as(&sql, "format-2.json");
    tidy_in_2038(&sql);
    /* The incident's run, and the device's last. */
    assert_true(sql_integer(&sql, "SELECT group_concat(id) = '5,6' FROM (SELECT id FROM runs ORDER BY id)"));
    sql_close(&sql);
}

static json_t *read_grid(Sql *sql, int64_t now) {
    Text text = {0};
    assert_true(grid_write(sql, &(Period){"acme-0a1b2c3d", 0, INT64_MAX, now}, &text));
    return sample_parse(&text);
}

static void assert_cells(json_t *grid, const char *expected) {
    Text cells = {0};
    const json_t *rows = json_object_get(grid, "rows");
    for (size_t i = 0; i < json_array_size(rows); i++)
        text_printf(&cells, "%s%s", i ? " " : "", json_get_text(json_array_get(rows, i), "cells"));
    assert_string_equal(cells.bytes, expected);
    free(cells.bytes);
    json_decref(grid);
}

static void runs_and_days_of_earlier_formats_get_their_cells(void **state) {
    Sql sql;
    open_dump(&sql, *state, 1);
    assert_cells(read_grid(&sql, 0), ".e. ..s pcb k.. .t.");
    tidy_in_2038(&sql);
    assert_cells(read_grid(&sql, INT32_MAX), "e s c k t");
    sql_close(&sql);
    open_dump(&sql, *state, 2);
    assert_cells(read_grid(&sql, 0), ".e... ..s.. pcbpp k..ek .t...");
    assert_cells(read_grid(&sql, INT32_MAX), "e. s. cp ke t.");
    sql_close(&sql);
}

static void the_run_of_an_earlier_comparison_is_pinned(void **state) {
    Sql sql;
    Problem problem;
    assert_true(schema_open(&sql, *state, &(Migrations){schema_migrations.steps, 2}, &problem));
    sql_execute(&sql,
                "INSERT INTO comparisons VALUES (1, 'a', '{\"run\": 7}'), (2, 'a', '{}'), (3, 'a', '{')");
    sql_close(&sql);
    assert_true(schema_open(&sql, *state, &schema_migrations, &problem));
    assert_true(sql_integer(&sql, "SELECT group_concat(key || run) = 'comparison:17' FROM pins"));
    sql_close(&sql);
}

static void a_file_of_format_3_keeps_its_cells_cases_and_pins(void **state) {
    Sql sql;
    json_t *first, *thinned;
    open_dump(&sql, *state, 3);
    assert_true(subject_find(&sql, 14, 0, &first));
    assert_true(subject_find(&sql, 16, 0, &thinned));
    json_t *actual =
        json_pack("{so so so}", "grid", read_grid(&sql, INT32_MAX), "first", first, "thinned", thinned);
    json_t *expected = json_loads(embedded_find(database_dumps, "format-3.json")->bytes, 0, NULL);
    assert_non_null(expected);
    assert_includes(actual, expected);
    json_decref(actual);
    json_decref(expected);
    tidy_in_2038(&sql);
    assert_true(
        sql_integer(&sql, "SELECT group_concat(id) = '5,8,10' FROM (SELECT id FROM runs ORDER BY id)"));
    sql_close(&sql);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_WITH_FILE(only_the_steps_that_a_file_lacks_are_run),
        TEST_WITH_FILE(a_failing_step_takes_back_all_of_the_upgrade),
        TEST_WITH_FILE(a_newer_format_is_refused),
        TEST_WITH_FILE(another_programs_database_is_refused_as_it_is),
        TEST_WITH_FILE(every_format_has_a_dump_that_ends_as_a_new_file_does),
        TEST_WITH_FILE(a_file_of_format_1_is_read_whole_and_added_to),
        TEST_WITH_FILE(runs_of_format_1_join_their_days_once_before_they_expire),
        TEST_WITH_FILE(a_file_of_format_2_is_read_whole_and_tidied),
        TEST_WITH_FILE(runs_and_days_of_earlier_formats_get_their_cells),
        TEST_WITH_FILE(the_run_of_an_earlier_comparison_is_pinned),
        TEST_WITH_FILE(a_file_of_format_3_keeps_its_cells_cases_and_pins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
