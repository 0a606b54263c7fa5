#include "tests/unit/sample_history.h"

#include <sys/stat.h>

#include "db/daemon_state.h"
#include "db/days.h"
#include "db/history.h"
#include "db/store.h"

static void assert_runs(Sql *sql, const char *ids) {
    Statement row = sql_prepare(sql, "SELECT group_concat(id, ' ') FROM (SELECT id FROM runs ORDER BY id)");
    assert_true(sql_step(&row));
    assert_string_equal(sql_read_text(&row), ids);
    sql_finish(&row);
}

static json_t *list_days(Sql *sql, RunFilter filter, const char *check) {
    json_t *list;
    assert_true(days_list(sql, &filter, check, &list));
    json_t *days = json_incref(json_object_get(list, "days"));
    json_decref(list);
    return days;
}

static void assert_member(const json_t *array, size_t index, const char *name, const char *expected) {
    assert_has(json_array_get(array, index), name, expected);
}

TEST(runs_expire_after_14_days_but_for_the_last_and_those_of_incidents) {
    Sql sql = open_file(":memory:");
    static const char *const outcomes[] = {"p", "f", "f", "f", "k", "s", "b"};
    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        store(&sql, make_run("a", outcomes[i], MIDNIGHT, "{}"));
    store(&sql, make_run("a", "p", MIDNIGHT, "{'cause': 'rerun'}"));
    store(&sql, make_run("b", "p", MIDNIGHT + 1, "{}"));
    store(&sql, make_run("b", "p", MIDNIGHT + 2, "{}"));
    change(&sql, "{'incidents': [{'id': 1, 'device': 'acme-a', 'open': false,"
                 " 'faults': [{'run': 2}, {'run': 2, 'result': 2}, {'result': 3}, {}]}]}");
    json_t *before = list_days(&sql, (RunFilter){.limit = 9}, NULL);

    expire(&sql, MIDNIGHT + 14 * DAY);
    assert_runs(&sql, "1 2 3 4 5 6 7 8 9 10");
    expire(&sql, MIDNIGHT + 14 * DAY + 1);
    assert_runs(&sql, "2 3 7 9 10");
    change(&sql, "{'incidents': [{'id': 1, 'device': 'acme-a', 'open': false, 'faults': [{'run': 2}]}]}");
    expire(&sql, MIDNIGHT + 1000 * DAY);
    assert_runs(&sql, "2 7 10");
    assert_int_equal(sql_integer(&sql, "SELECT count(*) FROM results"), 3);
    assert_same_json(list_days(&sql, (RunFilter){.limit = 9}, NULL), before);
    sql_close(&sql);
}

static Run *timed_run(const char *outcome, int64_t finished, const char *details, int64_t figure) {
    Run *run = make_run("a", outcome, finished, details);
    run->results[0].kernel_ns = figure;
    result_set_metric(&run->results[0], "rate", (double)figure, "GB/s");
    return run;
}

TEST(a_day_has_counts_and_ranges_without_reruns_or_the_figures_of_faults) {
    Sql sql = open_file(":memory:");
    store(&sql, timed_run("ps", MIDNIGHT, "{'sensors': {'temperature_c': 40, 'link': 'x16'}}", 30));
    store(&sql, timed_run("ks", MIDNIGHT + 1, "{'sensors': {'temperature_c': 61.0, 'fan': null}}", 10));
    store(&sql, timed_run("t", MIDNIGHT + 2, "{}", 9000));
    store(&sql,
          timed_run("p", MIDNIGHT + DAY - 1, "{'cause': 'rerun', 'sensors': {'temperature_c': 99}}", 1));
    Run *deep = timed_run("p", MIDNIGHT + 3, "{}", 500);
    deep->profile = PROFILE_DEEP;
    store(&sql, deep);

    assert_same_json(
        list_days(&sql, (RunFilter){.limit = 9}, ""),
        parse("[{'day': '2026-12-25T00:00:00Z', 'device': 'acme-a', 'driver': 'Acme OpenCL 1.0',"
              " 'runs': {'pass': 2, 'fail': 0, 'crash': 0, 'timeout': 1, 'error': 0, 'skip': 1, 'busy': 0},"
              " 'reruns': 1, 'counts': {'pass': 2, 'fail': 1, 'crash': 0, 'timeout': 1, 'error': 0,"
              " 'skip': 2, 'busy': 0, 'known': 1},"
              " 'sensors': {'temperature_c': {'min': 40.0, 'mean': 50.5, 'max': 61.0}}}]"));
    json_t *days = list_days(&sql, (RunFilter){.limit = 9}, "family.c0");
    assert_int_equal(json_array_size(days), 2);
    assert_member(days, 0, "profile", "'quick'");
    assert_member(
        days, 0, "counts",
        "{'pass': 1, 'fail': 1, 'crash': 0, 'timeout': 1, 'error': 0, 'skip': 0, 'busy': 0, 'known': 1}");
    assert_member(days, 0, "kernel_ns", "{'min': 10, 'mean': 20, 'max': 30}");
    assert_member(days, 0, "wall_ns", "null");
    assert_member(days, 0, "metrics", "{'rate': {'min': 10.0, 'mean': 20.0, 'max': 30.0, 'unit': 'GB/s'}}");
    assert_member(days, 1, "kernel_ns", "{'min': 500, 'mean': 500, 'max': 500}");
    json_decref(days);
    sql_close(&sql);
}

static int count_steps(unsigned event, void *total, void *statement, void *time) {
    (void)event, (void)time;
    *(int *)total += sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, 1);
    return 0;
}

static void assert_days(Sql *sql, RunFilter filter, const char *check, size_t count, const char *first) {
    int steps = 0;
    sqlite3_trace_v2(sql->connection, SQLITE_TRACE_PROFILE, count_steps, &steps);
    json_t *days = list_days(sql, filter, check);
    sqlite3_trace_v2(sql->connection, 0, NULL, NULL);
    assert_int_equal(json_array_size(days), count);
    if (first)
        assert_contains(json_get_text(json_array_get(days, 0), "day"), first);
    /* A scan or a sort would take thousands. */
    assert_in_range(steps, 1, 400);
    json_decref(days);
}

TEST(days_are_paged_whole_and_without_a_scan) {
    Sql sql = open_file(":memory:");
    for (int64_t age = 99; age >= 0; age--) {
        store(&sql, make_run("a", age == 99 ? "pp" : "p", MIDNIGHT - age * DAY, "{}"));
        store(&sql, make_run("b", "p", MIDNIGHT - age * DAY, "{}"));
    }
    static const char *const checks[] = {NULL, "family.c0"};
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        assert_days(&sql, (RunFilter){.limit = 3}, checks[i], 4, "2026-12-25");
        assert_days(&sql, (RunFilter){.limit = 2, .before = MIDNIGHT - DAY}, checks[i], 2, "2026-12-23");
        assert_days(&sql, (RunFilter){"acme-a", .limit = 3, .before = MIDNIGHT}, checks[i], 3, "2026-12-24");
        assert_days(&sql, (RunFilter){"acme-c", .limit = 3}, checks[i], 0, NULL);
    }
    assert_days(&sql, (RunFilter){.limit = 3}, "family.c1", 1, "2026-09-17");
    assert_days(&sql, (RunFilter){.limit = 3}, "' OR ''='", 0, NULL);
    sql_close(&sql);
}

TEST(a_page_of_days_is_at_most_a_year) {
    Sql sql = open_file(":memory:");
    for (int64_t day = 0; day <= DAYS_MAX_LIMIT; day++)
        store(&sql, make_run("a", "p", MIDNIGHT + day * DAY, "{}"));
    json_t *days = list_days(&sql, (RunFilter){.limit = 1000}, NULL);
    assert_int_equal(json_array_size(days), 366);
    json_decref(days);
    sql_close(&sql);
}

static Run *run_with_log(int64_t finished, const char *log) {
    Run *run = make_run("a", "e", finished, "{}");
    json_object_set_new(run->results[0].evidence, "inputs", json_hex((uint64_t)finished));
    json_object_set_new(run->results[0].evidence, "log", json_sprintf("%5000s", log));
    return run;
}

TEST(text_is_stored_once_and_goes_with_its_last_user) {
    Sql sql = open_file(":memory:");
    for (int day = 0; day < 3; day++)
        store(&sql, run_with_log(MIDNIGHT + day * DAY, "old"));
    store(&sql, run_with_log(MIDNIGHT + 3 * DAY, "new"));
    assert_int_equal(sql_integer(&sql, "SELECT count(*) FROM texts"), 3);
    assert_in_range(sql_integer(&sql, "SELECT sum(length(packed)) FROM texts"), 1, 500);

    expire(&sql, MIDNIGHT + 16 * DAY);
    Run *run;
    assert_true(history_find_run(&sql, 3, &run));
    assert_contains(json_get_text(run->results[0].evidence, "log"), "   old");
    run_free(run);
    expire(&sql, MIDNIGHT + 17 * DAY);
    assert_int_equal(sql_integer(&sql, "SELECT count(*) FROM texts"), 2);

    sql_execute(&sql, "UPDATE texts SET size = size - 1 WHERE size > 5000");
    assert_false(history_find_run(&sql, 4, &run));
    assert_contains(sql.problem.text, "text is damaged");
    sql_close(&sql);
}

static int64_t file_size(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_size;
}

static void the_file_shrinks_and_loses_unused_descriptions(void **state) {
    Sql sql = open_file(*state);
    for (int i = 0; i < 40; i++) {
        Run *run = make_run("a", "p", MIDNIGHT, "{}");
        run->device.limits.free_memory = (uint64_t)i;
        json_object_set_new(run->results->metrics, "ballast", json_sprintf("%200000s", ""));
        store(&sql, run);
    }
    expire(&sql, MIDNIGHT);
    assert_true(file_size(*state) > 8000000);
    expire(&sql, MIDNIGHT + 15 * DAY);
    assert_true(file_size(*state) < 2000000);
    /* The device's own, and its last run's. */
    assert_int_equal(sql_integer(&sql, "SELECT count(*) FROM descriptions"), 2);
    sql_close(&sql);
}

static Stored load(Sql *sql) {
    Stored stored;
    assert_true(history_load(sql, &stored));
    return stored;
}

TEST(a_rerun_or_a_run_that_gave_way_is_no_test) {
    Sql sql = open_file(":memory:");
    store(&sql, make_run("a", "p", 1000, "{}"));
    store(&sql, make_run("a", "kb", 2000, "{'interrupted': 'a job came'}"));
    store(&sql, make_run("a", "p", 3000, "{'cause': 'rerun'}"));
    Stored stored = load(&sql);
    assert_int_equal(stored.devices[0].last_tested, 1000);
    assert_int_equal(stored.devices[0].last_run->id, 2);
    stored_clear(&stored);
    sql_close(&sql);
}

TEST(the_last_run_has_its_results_until_the_memory_has_applied_it) {
    Sql sql = open_file(":memory:");
    change(&sql, "{'memories': {'acme-a': {'applied_run': 1}, 'acme-b': {'applied_run': 1}}}");
    store(&sql, make_run("a", "p", 1000, "{}"));
    store(&sql, make_run("b", "p", 1000, "{}"));
    Stored stored = load(&sql);
    assert_int_equal(stored.devices[0].last_run->result_count, 0);
    assert_int_equal(stored.devices[0].last_run->counts.outcomes[OUTCOME_PASS], 1);
    assert_int_equal(stored.devices[1].last_run->result_count, 1);
    assert_same_json(json_incref(stored.devices[0].record), parse("{'applied_run': 1}"));
    stored_clear(&stored);
    sql_close(&sql);
}

TEST(a_forgotten_device_returns_with_its_history_and_no_memory) {
    Sql sql = open_file(":memory:");
    store(&sql, make_run("a", "p", 1000, "{}"));
    change(&sql, "{'memories': {'acme-a': {}}, 'forgotten': ['acme-a', 'never-seen']}");
    Stored stored = load(&sql);
    assert_int_equal(stored.device_count, 0);
    stored_clear(&stored);
    assert_true(store_devices(&sql, &(KnownDevice){.device = sample_device("a", "", "")}, 1));
    stored = load(&sql);
    assert_int_equal(stored.devices[0].last_run->id, 1);
    assert_null(stored.devices[0].record);
    stored_clear(&stored);
    sql_close(&sql);
}

TEST(incidents_comparisons_and_settings_read_as_they_were_written) {
    Sql sql = open_file(":memory:");
    json_t *answer;
    change(&sql, "{'incidents': [{'id': 3, 'device': 'a', 'open': true, 'faults': [{'x': 0.1}]},"
                 " {'id': 7, 'device': 'b', 'open': true}], 'settings': {'old': 1},"
                 " 'comparisons': [{'device': 'a'}, {'device': 'b'}]}");
    change(&sql, "{'incidents': [{'id': 7, 'device': 'b', 'open': false}], 'settings': {'new': 2}}");
    Stored stored = load(&sql);
    assert_int_equal(stored.last_incident_id, 7);
    assert_same_json(json_incref(stored.settings), parse("{'new': 2}"));
    assert_same_json(json_incref(stored.incidents),
                     parse("[{'id': 3, 'device': 'a', 'open': true, 'faults': [{'x': 0.1}]}]"));
    assert_true(daemon_state_find_incident(&sql, 3, &answer));
    assert_same_json(answer, json_incref(json_array_get(stored.incidents, 0)));
    stored_clear(&stored);
    assert_true(daemon_state_find_incident(&sql, 4, &answer));
    assert_null(answer);

    const RunFilter third[] = {
        {"a", .limit = 9}, {.before = 7, .limit = 9}, {.by_open = true, .open = true, .limit = 9}};
    for (size_t i = 0; i < COUNT_OF(third); i++) {
        assert_true(daemon_state_list_incidents(&sql, &third[i], &answer));
        assert_same_json(answer, parse("{'incidents': [{'id': 3, 'device': 'a', 'open': true}]}"));
    }
    assert_true(daemon_state_list_incidents(&sql, &(RunFilter){.by_open = true, .limit = 9}, &answer));
    assert_same_json(answer, parse("{'incidents': [{'id': 7, 'device': 'b', 'open': false}]}"));
    assert_true(daemon_state_list_comparisons(&sql, &(RunFilter){.limit = 1}, &answer));
    assert_same_json(answer, parse("{'comparisons': [{'device': 'b', 'id': 2}]}"));
    sql_close(&sql);
}

TEST(changes_are_written_all_or_none) {
    Sql sql = open_file(":memory:");
    json_t *changes = parse("{'memories': {'a': {}}, 'incidents': [{'device': 'a', 'open': true}]}");
    sql_begin(&sql, SQL_READ_WRITE);
    daemon_state_write(&sql, changes);
    assert_false(sql_end(&sql));
    assert_contains(sql.problem.text, "no id");
    json_decref(changes);
    change(&sql, "{}");
    assert_int_equal(sql_integer(&sql, "SELECT count(*) FROM memories"), 0);
    sql_close(&sql);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_expire_after_14_days_but_for_the_last_and_those_of_incidents),
        cmocka_unit_test(a_day_has_counts_and_ranges_without_reruns_or_the_figures_of_faults),
        cmocka_unit_test(days_are_paged_whole_and_without_a_scan),
        cmocka_unit_test(a_page_of_days_is_at_most_a_year),
        cmocka_unit_test(text_is_stored_once_and_goes_with_its_last_user),
        TEST_WITH_FILE(the_file_shrinks_and_loses_unused_descriptions),
        cmocka_unit_test(a_rerun_or_a_run_that_gave_way_is_no_test),
        cmocka_unit_test(the_last_run_has_its_results_until_the_memory_has_applied_it),
        cmocka_unit_test(a_forgotten_device_returns_with_its_history_and_no_memory),
        cmocka_unit_test(incidents_comparisons_and_settings_read_as_they_were_written),
        cmocka_unit_test(changes_are_written_all_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
