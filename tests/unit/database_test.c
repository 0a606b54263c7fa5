#include "tests/unit/samples.h"

#include <stdlib.h>
#include <string.h>

#include "db/database.h"
#include "db/history.h"
#include "db/schema.h"
#include "db/store.h"

static Sql open_file(const char *path) {
    Sql sql;
    Problem problem;
    assert_true(schema_open(&sql, path, &schema_migrations, &problem));
    return sql;
}

static void store(Sql *sql, const Device *device, const char *outcomes, int64_t finished) {
    Run *run = sample_run(device, outcomes, finished);
    assert_true(store_run(sql, run));
    run_free(run);
}

static Run *awkward_run(void) {
    Device device = sample_device("u1", "p1", "o0");
    text_copy_line(device.name, sizeof device.name, "'); DROP TABLE runs; -- </script> \"é\"");
    Run *run = sample_run(&device, "pfctesbkpfcpf", 1798193700);
    run->seed = UINT64_MAX - 1;
    run->wall_ns = INT64_MAX;
    Result *result = &run->results[7];
    result_set(result, OUTCOME_FAIL, "compare", "0012", "line\n'two' \xff\x01 %%s");
    result->variant = xstrdup("");
    result->known_note = xstrdup("1e3");
    result->values_checked = (INT64_C(1) << 53) + 1;
    result->build_ns = 0;
    result->kernel_ns = 9000;
    result_set_metric(result, "z", 0.1 + 0.2, "GB/s");
    result_set_metric(result, "a", 3, "ULP");
    json_object_set_new(result->evidence, "got", json_pack("[s% I n {}]", "a\0b", (size_t)3, INT64_MIN));
    json_object_set_new(result->evidence, "log", json_sprintf("%200s", "a long \"log\""));
    json_object_set_new(result->evidence, "nothing", json_null());
    run->details.sensors =
        (SensorReadings){.has[SENSOR_TEMPERATURE] = true, .value[SENSOR_TEMPERATURE] = 0.1 + 0.7};
    return run;
}

static void a_run_reads_back_unchanged_but_for_its_ids(void **state) {
    Sql sql = open_file(*state);
    Run *run = awkward_run(), *loaded;
    json_t *before = run_to_json(run, RUN_WITH_RESULTS);
    assert_true(store_run(&sql, run));
    assert_true(history_find_run(&sql, run->id, &loaded));
    assert_same_json(run_to_json(loaded, RUN_WITH_RESULTS), run_to_json(run, RUN_WITH_RESULTS));
    assert_same_json(device_to_json(&loaded->device), device_to_json(&run->device));
    assert_same_json(sample_list_runs(&sql, (RunFilter){.limit = 1}),
                     json_pack("{s[o]}", "runs", run_to_json(run, RUN_WITHOUT_RESULTS)));

    loaded->id = 0;
    for (size_t i = 0; i < loaded->result_count; i++) {
        assert_int_equal(loaded->results[i].id, i + 1);
        loaded->results[i].id = 0;
    }
    assert_same_json(run_to_json(loaded, RUN_WITH_RESULTS), before);
    run_free(loaded);
    run_free(run);
    sql_close(&sql);
}

static void a_device_is_described_once_for_each_driver_version(void **state) {
    Sql sql = open_file(*state);
    Device old = sample_device("u1", "", "o0"), new = old;
    new.driver_version[0] = '2';
    for (int i = 0; i < 6; i++)
        store(&sql, i % 2 ? &new : &old, "p", 1000);
    assert_int_equal(sql_integer(&sql, "SELECT count(*) FROM descriptions"), 2);
    Run *run;
    assert_true(history_find_run(&sql, 5, &run));
    assert_string_equal(run->device.driver_version, "1.0");
    run_free(run);
    sql_close(&sql);
}

static int count_steps(unsigned event, void *total, void *statement, void *time) {
    (void)event, (void)time;
    *(int *)total += sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, 1);
    return 0;
}

static void assert_listed(Sql *sql, RunFilter filter, const char *expected_ids) {
    int steps = 0;
    sqlite3_trace_v2(sql->connection, SQLITE_TRACE_PROFILE, count_steps, &steps);
    json_t *list = sample_list_runs(sql, filter);
    sqlite3_trace_v2(sql->connection, 0, NULL, NULL);
    Text ids = {0};
    text_add(&ids, "");
    const json_t *runs = json_object_get(list, "runs");
    for (size_t i = 0; i < json_array_size(runs); i++)
        text_printf(&ids, "%s%d", i ? " " : "", (int)json_get_integer(json_array_get(runs, i), "id", 0));
    assert_string_equal(ids.bytes, expected_ids);
    /* A scan or a sort would take thousands. */
    assert_in_range(steps, 1, 250);
    free(ids.bytes);
    json_decref(list);
}

static void every_filter_finds_its_runs_without_a_scan(void **state) {
    Sql sql = open_file(*state);
    sql_execute(&sql, "PRAGMA synchronous = OFF");
    Device a = sample_device("a", "", ""), b = sample_device("b", "", ""), c = sample_device("c", "", "");
    store(&sql, &a, "f", 1);
    store(&sql, &b, "p", 2);
    store(&sql, &c, "c", 3);
    for (int id = 4; id <= 1003; id++)
        store(&sql, id % 2 ? &a : &b, id % 2 ? "p" : "f", id);

    assert_listed(&sql, (RunFilter){.limit = 2}, "1003 1002");
    assert_listed(&sql, (RunFilter){.limit = 5, .before = 3}, "2 1");
    assert_listed(&sql, (RunFilter){.limit = 2, .device = "acme-b"}, "1002 1000");
    assert_listed(&sql, (RunFilter){.limit = 2, .device = "acme-c"}, "3");
    assert_listed(&sql, (RunFilter){.limit = 2, .device = "acme-a", .before = 5}, "1");
    assert_listed(&sql, (RunFilter){.limit = 2, .device = "' OR ''='"}, "");
    assert_listed(&sql, (RunFilter){"", true, OUTCOME_CRASH, .limit = 2}, "3");
    assert_listed(&sql, (RunFilter){"", true, OUTCOME_FAIL, .before = 6, .limit = 2}, "4 1");
    assert_listed(&sql, (RunFilter){"acme-a", true, OUTCOME_FAIL, .limit = 2}, "1");
    assert_listed(&sql, (RunFilter){"acme-b", true, OUTCOME_PASS, .before = 1000, .limit = 2}, "2");
    sql_close(&sql);
}

static void a_device_comes_back_with_its_keys_and_its_last_run(void **state) {
    Sql sql = open_file(*state);
    KnownDevice seen = {
        .device = sample_device("", "p1", "o0"), .keys = {"u1", "p1", "o0"}, .last_seen = 500};
    assert_true(store_devices(&sql, &seen, 1));
    seen.last_seen = 600;
    assert_true(store_devices(&sql, &seen, 1));
    store(&sql, &seen.device, "p", 1000);
    store(&sql, &seen.device, "ss", 2000);
    Stored stored;
    assert_true(history_load(&sql, &stored));
    assert_int_equal(stored.device_count, 1);
    const DeviceHistory *devices = stored.devices;
    assert_string_equal(devices[0].known.device.id, "acme-p1");
    assert_string_equal(devices[0].known.keys[KEY_UUID], "u1");
    assert_int_equal(devices[0].known.last_seen, 600);
    assert_int_equal(devices[0].last_tested, 1000);
    assert_int_equal(devices[0].last_run->result_count, 2);
    stored_clear(&stored);
    sql_close(&sql);
}

static void a_full_disk_stores_no_part_of_a_run(void **state) {
    Sql sql = open_file(*state);
    Run *run = awkward_run();
    json_object_set_new(run->results->metrics, "ballast", json_sprintf("%100000s", ""));
    sql_execute(&sql, "PRAGMA max_page_count = 1");
    assert_false(store_run(&sql, run));
    assert_int_equal(sql.error, SQLITE_FULL);
    assert_int_equal(run->id, 0);
    assert_int_equal(run->results[0].id, 0);

    sqlite3_exec(sql.connection, "PRAGMA max_page_count = 10000", NULL, NULL, NULL);
    assert_true(store_run(&sql, run));
    assert_int_equal(sql_integer(&sql, "SELECT count(*) FROM runs"), 1);
    assert_int_equal(sql_integer(&sql, "SELECT count(*) FROM results"), run->result_count);
    run_free(run);
    sql_close(&sql);
}

static void a_damaged_row_is_an_error_and_never_a_pass(void **state) {
    static const char *const damages[] = {
        "UPDATE results SET outcome = 'fial'",  "UPDATE results SET metrics = '{'",
        "UPDATE runs SET outcome = ''",         "UPDATE runs SET seed = 'x'",
        "UPDATE descriptions SET json = '[1]'", "UPDATE runs SET details = '{\"a\":'",
        "UPDATE runs SET details = '[1]'",      "UPDATE runs SET profile = 'x'",
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        Sql sql = open_file(":memory:");
        Device device = sample_device("u1", "", "");
        store(&sql, &device, "f", 1000);
        sql_execute(&sql, damages[i]);
        Run *run;
        Stored stored;
        assert_false(history_find_run(&sql, 1, &run));
        assert_contains(sql.problem.text, "1 is damaged");
        assert_false(history_load(&sql, &stored));
        Text list = {0};
        assert_int_equal(run_list_write(&sql, &(RunFilter){.limit = 1}, &list),
                         strstr(damages[i], "results") != NULL);
        free(list.bytes);
        sql_close(&sql);
    }
}

typedef struct {
    int64_t stored, answered;
} Tally;

static void on_written(Run *run, const Problem *failure, void *context) {
    Tally *tally = context;
    assert_null(failure);
    assert_int_equal(run->id, ++tally->stored);
    run_free(run);
}

static bool count_runs(Sql *sql, void *context) {
    (void)context;
    return sql_integer(sql, "SELECT count(*) FROM runs") <= 10 && !sql->error;
}

static void on_answer(const Problem *failure, void *context) {
    Tally *tally = context;
    assert_null(failure);
    tally->answered++;
}

static void the_threads_call_back_in_order_and_finish_before_closing(void **state) {
    sd_event *loop;
    Stored stored;
    Problem problem;
    Tally tally = {0};
    Device device = sample_device("u1", "", "");
    assert_true(sd_event_new(&loop) >= 0);
    Database *database = database_open(loop, *state, &stored, &problem);
    assert_non_null(database);
    stored_clear(&stored);

    for (int i = 0; i < DATABASE_MAX_QUERIES; i++) {
        assert_false(database_is_overloaded(database));
        database_query(database, count_runs, on_answer, &tally);
    }
    assert_true(database_is_overloaded(database));
    while (tally.answered < DATABASE_MAX_QUERIES)
        assert_true(sd_event_run(loop, UINT64_MAX) >= 0);

    assert_false(database_is_overloaded(database));
    database_query(database, count_runs, on_answer, &tally);
    for (int i = 0; i < 10; i++)
        database_store_run(database, sample_run(&device, "pf", 1000), on_written, &tally);
    database_close(database);
    assert_int_equal(tally.stored, 10);
    assert_int_equal(tally.answered, DATABASE_MAX_QUERIES + 1);
    sd_event_unref(loop);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_WITH_FILE(a_run_reads_back_unchanged_but_for_its_ids),
        TEST_WITH_FILE(a_device_is_described_once_for_each_driver_version),
        TEST_WITH_FILE(every_filter_finds_its_runs_without_a_scan),
        TEST_WITH_FILE(a_device_comes_back_with_its_keys_and_its_last_run),
        TEST_WITH_FILE(a_full_disk_stores_no_part_of_a_run),
        cmocka_unit_test(a_damaged_row_is_an_error_and_never_a_pass),
        TEST_WITH_FILE(the_threads_call_back_in_order_and_finish_before_closing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
