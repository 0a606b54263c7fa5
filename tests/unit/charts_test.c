/* Grids and series. */
#include "tests/unit/sample_history.h"

#include "db/grid.h"
#include "db/series.h"
#include "web/timestamp.h"

static json_t *grid_of(Sql *sql, int64_t from, int64_t to, int64_t now) {
    Text text = {0};
    assert_true(grid_write(sql, &(Period){"acme-a", from, to, now}, &text));
    return sample_parse(&text);
}

static json_t *series_of(Sql *sql, const char *check, Profile profile, int64_t now) {
    Text text = {0};
    assert_true(series_write(sql, &(Period){"acme-a", 0, INT64_MAX, now}, check, profile, &text));
    return sample_parse(&text);
}

/* Takes the answer. */
static void assert_answer(json_t *answer, const char *name, const char *expected) {
    assert_has(answer, name, expected);
    json_decref(answer);
}

TEST(a_grid_is_by_run_until_its_time_is_rolled_up_and_the_worst_wins) {
    Sql sql = open_file(":memory:");
    store(&sql, make_run("a", "kpsbe", MIDNIGHT, "{}"));
    store(&sql, make_run("a", "ekbs", MIDNIGHT + 1, "{}"));
    store(&sql, make_run("a", "fffff", MIDNIGHT + 2, "{'cause': 'rerun'}"));
    store(&sql, make_run("b", "ffffff", MIDNIGHT + 3, "{}"));
    store(&sql, make_run("a", "pc", MIDNIGHT + DAY, "{}"));
    assert_answer(grid_of(&sql, 0, INT64_MAX, MIDNIGHT + 14 * DAY), "rows",
                  "[{'check': 'family.c0', 'cells': 'kep'}, {'check': 'family.c1', 'cells': 'pkc'}, "
                  "{'check': 'family.c2', 'cells': 'sb.'},"
                  " {'check': 'family.c3', 'cells': 'bs.'}, {'check': 'family.c4', 'cells': 'e..'}]");
    assert_answer(grid_of(&sql, MIDNIGHT + 1, MIDNIGHT + 1, MIDNIGHT), "columns",
                  "[{'at': '2026-12-25T00:00:01Z', 'run': 2, 'count': 1, 'driver': 'Acme OpenCL 1.0'}]");
    assert_answer(grid_of(&sql, MIDNIGHT + DAY, INT64_MAX, MIDNIGHT + 15 * DAY), "resolution", "'run'");
    assert_answer(grid_of(&sql, MIDNIGHT + 5, INT64_MAX, MIDNIGHT + 15 * DAY), "rows",
                  "[{'check': 'family.c0', 'cells': 'ep'}, {'check': 'family.c1', 'cells': 'kc'}, {'check': "
                  "'family.c2', 'cells': 'b.'},"
                  " {'check': 'family.c3', 'cells': 'b.'}, {'check': 'family.c4', 'cells': 'e.'}]");
    assert_answer(grid_of(&sql, 0, 1, MIDNIGHT), "rows", "[]");
    sql_close(&sql);
}

TEST(neighbours_share_a_column_or_a_point_and_lose_no_fault_or_extreme) {
    Sql sql = open_file(":memory:");
    for (int64_t i = 0; i <= SERIES_MAX_POINTS; i++) {
        Run *run = make_run("a", i == 5 ? "pf" : "pp", MIDNIGHT + i, "{}");
        run->results->kernel_ns = i == 1 ? 900 : 100;
        store(&sql, run);
    }
    json_t *grid = grid_of(&sql, 0, INT64_MAX, MIDNIGHT), *columns = json_object_get(grid, "columns");
    assert_int_equal(json_array_size(columns), 376);
    assert_has(json_array_get(columns, 1), "run", "6");
    assert_has(json_array_get(columns, 375), "count", "1");
    assert_memory_equal(json_get_text(json_array_get(json_object_get(grid, "rows"), 1), "cells"), "pfp", 3);
    json_decref(grid);
    json_t *series = series_of(&sql, "family.c0", PROFILE_COUNT, MIDNIGHT);
    const json_t *points = json_object_get(json_array_get(json_object_get(series, "series"), 0), "points");
    assert_int_equal(json_array_size(points), 751);
    assert_same_json(json_incref(json_array_get(points, 0)), parse("[1798156800, 100, 500, 900]"));
    json_decref(series);
    sql_close(&sql);
}

static Run *timed_run(const char *outcomes, int64_t second, const char *details, int64_t figure) {
    Run *run = make_run("a", outcomes, MIDNIGHT + second, details);
    Result *last = &run->results[run->result_count - 1];
    free(last->check);
    last->check = xstrdup("timed");
    run->wall_ns = last->kernel_ns = figure;
    result_set_metric(last, "ra\"te", (double)figure + 0.5, "GB/s");
    return run;
}

TEST(a_series_has_the_passes_and_known_defects_of_one_profile_wherever_they_stand_in_the_run) {
    Sql sql = open_file(":memory:");
    store(&sql, timed_run("pp", 0, "{}", 10));
    store(&sql, timed_run("ppk", 1, "{}", 30));
    store(&sql, timed_run("p", 2, "{'cause': 'rerun'}", 1));
    store(&sql, timed_run("ppt", 3, "{}", 9000));
    Run *deep = timed_run("p", 4, "{}", 500);
    deep->profile = PROFILE_DEEP;
    store(&sql, deep);
    assert_answer(series_of(&sql, "timed", PROFILE_COUNT, MIDNIGHT), "series",
                  "[{'name': 'ra\\'te', 'unit': 'GB/s', 'points': [[1798156800, 10.5, 10.5, 10.5], "
                  "[1798156801, 30.5, 30.5, 30.5]]},"
                  " {'name': 'kernel_ns', 'unit': 'ns', 'points': [[1798156800, 10, 10, 10], [1798156801, "
                  "30, 30, 30]]}]");
    assert_answer(series_of(&sql, "timed", PROFILE_COUNT, MIDNIGHT + 99 * DAY), "series",
                  "[{'name': 'ra\\'te', 'unit': 'GB/s', 'points': [[1798156800, 10.5, 20.5, 30.5]]},"
                  " {'name': 'kernel_ns', 'unit': 'ns', 'points': [[1798156800, 10, 20, 30]]}]");
    assert_answer(series_of(&sql, "timed", PROFILE_DEEP, MIDNIGHT), "series",
                  "[{'name': 'ra\\'te', 'unit': 'GB/s', 'points': [[1798156804, 500.5, 500.5, 500.5]]},"
                  " {'name': 'kernel_ns', 'unit': 'ns', 'points': [[1798156804, 500, 500, 500]]}]");
    assert_answer(series_of(&sql, "' OR ''='", PROFILE_COUNT, MIDNIGHT), "series", "[]");
    sql_close(&sql);
}

TEST(metrics_read_the_same_in_any_form) {
    static const char *const forms[] = {
        "{'a': {'value': -1.5e-7, 'unit': '%'}, 'b}': {'value': 2, 'unit': ''}}",
        "{'a': {'unit': '%', 'value': -1.5e-7}, 'b}': {'value': 2, 'unit': ''}}",
        "{'a': {'value': -1.5e-7, 'unit': '%', 'more': 'x'}, 'b}': {'value': 2, 'unit': ''}}",
        "{'a': {'value': -1.5e-7, 'unit': '%'}, 'odd': 1, 'b}': {'value': 2}}",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Sql sql = open_file(":memory:");
        Run *run = make_run("a", "p", MIDNIGHT, "{}");
        json_object_update_new(run->results->metrics, parse(forms[i]));
        store(&sql, run);
        assert_answer(series_of(&sql, "family.c0", PROFILE_COUNT, MIDNIGHT), "series",
                      "[{'name': 'a', 'unit': '%', 'points': [[1798156800, -1.5e-7, -1.5e-7, -1.5e-7]]},"
                      " {'name': 'b}', 'unit': '', 'points': [[1798156800, 2, 2, 2]]}]");
        sql_close(&sql);
    }
}

TEST(without_a_check_it_has_whole_runs_sensors_and_each_change_of_driver_or_kernel) {
    Sql sql = open_file(":memory:");
    store(&sql, timed_run("p", 0, "{'kernel': '6.1', 'sensors': {'power_w': 70.5, 'link': 'x16'}}", 10));
    store(&sql, timed_run("p", 1, "{'kernel': '6.1', 'partial': true, 'sensors': {'power_w': 80.5}}", 1));
    store(&sql, timed_run("b", 2, "{'kernel': '6.2', 'interrupted': 'a job'}", 2));
    Run *upgraded = timed_run("p", DAY, "{'kernel': '6.2'}", 20);
    upgraded->device.driver_version[0] = '2';
    store(&sql, upgraded);
    json_t *series = series_of(&sql, NULL, PROFILE_COUNT, MIDNIGHT + DAY);
    assert_has(
        series, "series",
        "[{'name': 'wall_ns', 'unit': 'ns', 'points': [[1798156800, 10, 10, 10], [1798243200, 20, 20, 20]]},"
        " {'name': 'power_w', 'unit': 'W', 'points': [[1798156800, 70.5, 70.5, 70.5], [1798156801, 80.5, "
        "80.5, 80.5]]}]");
    assert_answer(series, "drivers",
                  "[{'at': '2026-12-25T00:00:00Z', 'driver': 'Acme OpenCL 1.0', 'kernel': '6.1'},"
                  " {'at': '2026-12-25T00:00:02Z', 'driver': 'Acme OpenCL 1.0', 'kernel': '6.2'},"
                  " {'at': '2026-12-26T00:00:00Z', 'driver': 'Acme OpenCL 2.0', 'kernel': '6.2'}]");
    assert_answer(
        series_of(&sql, NULL, PROFILE_COUNT, MIDNIGHT + 99 * DAY), "series",
        "[{'name': 'wall_ns', 'unit': 'ns', 'points': [[1798156800, 10, 10, 10], [1798243200, 20, 20, 20]]},"
        " {'name': 'power_w', 'unit': 'W', 'points': [[1798156800, 70.5, 75.5, 80.5]]}]");
    sql_close(&sql);
}

TEST(a_check_may_have_several_results_in_a_run_of_any_profile) {
    for (Profile profile = 0; profile < PROFILE_COUNT; profile++) {
        Sql sql = open_file(":memory:");
        Run *run = make_run("a", "pcfkp", MIDNIGHT, "{}");
        run->profile = profile;
        for (size_t i = 0; i < run->result_count; i++)
            run->results[i].check[strlen("family.c")] = '0';
        store(&sql, run);
        json_t *list;
        assert_true(days_list(&sql, &(RunFilter){.limit = 9}, "family.c0", &list));
        assert_has(
            json_array_get(json_object_get(list, "days"), 0), "counts",
            "{'pass': 2, 'fail': 2, 'crash': 1, 'timeout': 0, 'error': 0, 'skip': 0, 'busy': 0, 'known': 1}");
        json_decref(list);
        for (int64_t age = 0; age <= 99; age += 99)
            assert_answer(grid_of(&sql, 0, INT64_MAX, MIDNIGHT + age * DAY), "rows",
                          "[{'check': 'family.c0', 'cells': 'f'}]");
        assert_answer(series_of(&sql, "family.c0", PROFILE_COUNT, MIDNIGHT), "drivers",
                      "[{'at': '2026-12-25T00:00:00Z', 'driver': 'Acme OpenCL 1.0', 'kernel': null}]");
        sql_close(&sql);
    }
}

TEST(a_range_is_given_in_any_form_of_rfc_3339_or_as_days) {
    static const char *const midnights[] = {"2026-12-25",
                                            "2026-12-25T00:00:00Z",
                                            "2026-12-25t00:00:00.999z",
                                            "2026-12-25T05:30:00+05:30",
                                            "2026-12-25 01:00:00 01:00",
                                            "2026-12-24T16:00:00.5-08:00"};
    static const char *const wrong[] = {"",
                                        "7d",
                                        "2026-02-30",
                                        "2026-12-25T",
                                        "2026-12-25T00:00:00",
                                        "2026-12-25T00:00:00.Z",
                                        "2026-12-25T00:00:00Zx",
                                        "2026-12-25T00:00:00+1:00",
                                        "2026-12-25T00:00:00+24:00",
                                        "2026-12-25x00:00:00Z",
                                        "1969-12-31"};
    int64_t seconds;
    for (size_t i = 0; i < COUNT_OF(midnights); i++) {
        assert_true(timestamp_parse(midnights[i], false, &seconds));
        assert_int_equal(seconds, MIDNIGHT);
        assert_true(timestamp_parse(midnights[i], true, &seconds));
        assert_int_equal(seconds, i ? MIDNIGHT : MIDNIGHT + DAY - 1);
    }
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(timestamp_parse(wrong[i], false, &seconds));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_is_by_run_until_its_time_is_rolled_up_and_the_worst_wins),
        cmocka_unit_test(neighbours_share_a_column_or_a_point_and_lose_no_fault_or_extreme),
        cmocka_unit_test(
            a_series_has_the_passes_and_known_defects_of_one_profile_wherever_they_stand_in_the_run),
        cmocka_unit_test(metrics_read_the_same_in_any_form),
        cmocka_unit_test(without_a_check_it_has_whole_runs_sensors_and_each_change_of_driver_or_kernel),
        cmocka_unit_test(a_check_may_have_several_results_in_a_run_of_any_profile),
        cmocka_unit_test(a_range_is_given_in_any_form_of_rfc_3339_or_as_days),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
