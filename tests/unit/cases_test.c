/* What is kept of a fault, and what the history says of it. */
#include "tests/unit/sample_history.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/util/random.h"
#include "db/cases.h"
#include "db/history.h"
#include "db/old_evidence.h"
#include "db/result_detail.h"

/* Of one result, whose case names the seed. */
static Run *run_with_case(const char *card, const char *outcome, uint64_t seed) {
    Run *run = make_run(card, outcome, MIDNIGHT + (int64_t)seed, "{}");
    run->seed = seed;
    json_object_set_new(run->results->evidence, "shrinking", json_integer((json_int_t)seed));
    json_object_set_new(run->results->evidence, "case",
                        json_pack("{so sI sf}", "source", json_sprintf("%3000s\r\x01", "kernel"), "seed",
                                  (json_int_t)seed, "bound", 0.1 + 0.2));
    return run;
}

static json_t *subject_of(Sql *sql, int64_t result, int64_t now) {
    json_t *detail;
    assert_true(result_detail_find(sql, result, now, &detail));
    assert_non_null(detail);
    return detail;
}

/* The seed in the case that the result is served with, or -1. */
static int64_t case_of(Sql *sql, int64_t result) {
    json_t *detail = subject_of(sql, result, MIDNIGHT);
    int64_t seed = json_get_integer(json_object_get(json_object_get(detail, "evidence"), "case"), "seed", -1);
    int64_t owner = json_get_integer(json_object_get(detail, "case_from"), "result", result);
    int64_t shrinking = json_get_integer(json_object_get(detail, "evidence"), "shrinking", -1);
    assert_true(seed < 0 || (seed == owner && seed == shrinking));
    json_decref(detail);
    return seed;
}

TEST(a_case_comes_back_exactly_but_not_with_its_run) {
    Sql sql = open_file(":memory:");
    Run *run = run_with_case("a", "f", 1);
    json_t *evidence = json_deep_copy(run->results->evidence), *detail;
    store(&sql, run);
    detail = subject_of(&sql, 1, MIDNIGHT);
    assert_same_json(json_incref(json_object_get(detail, "evidence")), evidence);
    json_decref(detail);
    assert_true(history_find_run(&sql, 1, &run));
    assert_null(json_object_get(run->results->evidence, "case"));
    run_free(run);
    assert_true(result_detail_find(&sql, 2, MIDNIGHT, &detail));
    assert_null(detail);
    sql_close(&sql);
}

TEST(a_failing_card_keeps_the_evidence_of_its_first_its_newest_and_its_incidents_faults) {
    Sql sql = open_file(":memory:");
    change(&sql, "{'incidents': [{'id': 1, 'device': 'acme-a', 'faults': [{'run': 7}]}]}");
    for (uint64_t seed = 1; seed <= 60; seed++) {
        Run *run = run_with_case("a", "f", seed);
        result_set(run->results, OUTCOME_FAIL, "compare", "unexplained", "value %d is wrong", (int)seed);
        json_object_set_new(run->results->evidence, "stderr", json_sprintf("%100d", (int)seed));
        store(&sql, run);
    }
    int64_t whole = 2 + RUNS_WITH_EVIDENCE;
    assert_int_equal(sql_integer(&sql, "SELECT count(*) FROM attachments"), whole);
    /* Each has a message, an attachment and a case; all share a source, and the others a message. */
    assert_int_equal(sql_integer(&sql, "SELECT count(*) FROM texts"), 3 * whole + 2);
    assert_int_equal(sql_integer(&sql, "SELECT max(uses) FROM texts"), 60 - whole);
    json_t *dropped = subject_of(&sql, 8, MIDNIGHT), *kept = subject_of(&sql, 7, MIDNIGHT);
    assert_contains(json_get_text(dropped, "message"), "dropped to save space");
    assert_string_equal(json_get_text(dropped, "signature"), "unexplained");
    assert_null(json_object_get(json_object_get(dropped, "evidence"), "stderr"));
    assert_string_equal(json_get_text(kept, "message"), "value 7 is wrong");
    json_decref(dropped);
    json_decref(kept);
    sql_close(&sql);
}

TEST(a_known_defect_keeps_its_first_its_newest_and_its_pinned_case) {
    Sql sql = open_file(":memory:");
    change(
        &sql,
        "{'pins': {'finding': [20]}, 'incidents': [{'id': 1, 'device': 'acme-a', 'faults': [{'run': 7}]}]}");
    for (uint64_t seed = 1; seed <= 30; seed++)
        store(&sql, run_with_case("a", "k", seed));
    assert_int_equal(sql_integer(&sql, "SELECT sum(result) FROM cases"), 1 + 20 + 30);
    static const int64_t served[][2] = {{1, 1}, {7, 1}, {19, 20}, {20, 20}, {29, 30}, {30, 30}};
    for (size_t i = 0; i < COUNT_OF(served); i++)
        assert_int_equal(case_of(&sql, served[i][0]), served[i][1]);
    /* The message, one source and the rest of three cases. */
    assert_int_equal(sql_integer(&sql, "SELECT count(*) FROM texts"), 5);
    assert_in_range(sql_integer(&sql, "SELECT sum(length(packed)) FROM texts"), 1, 400);

    store(&sql, make_run("a", "p", MIDNIGHT + 99, "{}"));
    expire(&sql, MIDNIGHT + 99 * DAY);
    assert_int_equal(case_of(&sql, 7), 20);
    change(&sql, "{'pins': {'finding': []}}");
    expire(&sql, MIDNIGHT + 99 * DAY);
    assert_int_equal(case_of(&sql, 7), -1);
    assert_int_equal(sql_integer(&sql, "SELECT count(*) FROM texts"), 1);
    sql_close(&sql);
}

static json_t *noise(Random *random, int words) {
    json_t *list = json_array();
    while (words--)
        json_array_append_new(list, json_hex(random_next(random)));
    return list;
}

TEST(cases_that_are_thinned_out_leave_no_gaps_in_the_file) {
    int64_t pages[2];
    for (int with_cases = 0; with_cases < 2; with_cases++) {
        Sql sql = open_file(":memory:");
        Random random = {0};
        for (uint64_t seed = 1; seed <= 200; seed++) {
            Run *run = make_run("a", "kkkk", MIDNIGHT, "{}");
            for (Result *result = run->results; result < run->results + run->result_count; result++) {
                json_object_set_new(result->evidence, "mismatches", noise(&random, 60));
                if (with_cases)
                    json_object_set_new(result->evidence, "case",
                                        json_pack("{so}", "data", noise(&random, 80)));
            }
            store(&sql, run);
        }
        pages[with_cases] = sql_integer(&sql, "PRAGMA page_count");
        sql_close(&sql);
    }
    assert_in_range(pages[1], pages[0], pages[0] + pages[0] / 10);
}

TEST(a_replay_keeps_its_case_which_was_shrunk_on_request) {
    Sql sql = open_file(":memory:");
    for (uint64_t seed = 1; seed <= 4; seed++) {
        Run *run = run_with_case("a", "k", seed);
        if (seed == 2)
            run->details = (RunDetails){.reason = RUN_REASON_RERUN, .replayed = 1};
        store(&sql, run);
    }
    assert_int_equal(sql_integer(&sql, "SELECT sum(result) FROM cases"), 1 + 2 + 4);
    sql_close(&sql);
}

TEST(no_case_is_borrowed_from_another_device_variant_outcome_or_build) {
    Sql sql = open_file(":memory:");
    store(&sql, run_with_case("a", "f", 1));
    Run *others[] = {
        make_run("b", "f", MIDNIGHT, "{}"), make_run("a", "c", MIDNIGHT, "{}"),
        make_run("a", "k", MIDNIGHT, "{}"), make_run("a", "p", MIDNIGHT, "{}"),
        make_run("a", "f", MIDNIGHT, "{}"), make_run("a", "f", MIDNIGHT, "{'step': 'unoptimised'}")};
    others[4]->results->variant = xstrdup("wide");
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        store(&sql, others[i]);
        assert_int_equal(case_of(&sql, (int64_t)i + 2), -1);
    }
    sql_close(&sql);
}

TEST(every_fault_that_an_incident_keeps_has_its_case_and_a_rerun_that_of_its_seed) {
    Sql sql = open_file(":memory:");
    change(&sql, "{'incidents': [{'id': 1, 'device': 'acme-a', 'faults': [{'run': 2}, {'run': 3}]}]}");
    for (uint64_t seed = 1; seed <= 60; seed++)
        store(&sql, run_with_case("a", "f", seed));
    assert_int_equal(sql_integer(&sql, "SELECT count(*) FROM cases"), 3 + CASES_OF_NEW_FAULT);
    assert_int_equal(case_of(&sql, 3), 3);
    assert_int_equal(case_of(&sql, 4), 3);
    Run *rerun = make_run("a", "f", MIDNIGHT + 61, "{'cause': 'rerun'}");
    rerun->seed = 2;
    store(&sql, rerun);
    assert_int_equal(case_of(&sql, 61), 2);
    sql_close(&sql);
}

/* Its case is then made to take that share of the quota, since compressing as much would take seconds. */
static void store_with_share(Sql *sql, const char *variant, uint64_t seed, int percent) {
    Run *run = run_with_case("a", "f", seed);
    run->results->variant = xstrdup(variant);
    store(sql, run);
    Statement grow = sql_prepare(sql, "UPDATE texts SET packed = zeroblob(?1) WHERE ?1 AND id ="
                                      " (SELECT rest FROM cases ORDER BY result DESC LIMIT 1)");
    sql_bind_integer(&grow, (int64_t)CASES_MIN_DEVICES * CASES_BYTES_PER_DEVICE / 100 * percent);
    sql_run(&grow);
}

static void assert_cases_of(Sql *sql, const char *results) {
    Statement row =
        sql_prepare(sql, "SELECT group_concat(result, ' ') FROM (SELECT result FROM cases ORDER BY 1)");
    assert_true(sql_step(&row));
    assert_string_equal(sql_read_text(&row), results);
    sql_finish(&row);
}

TEST(cases_beyond_their_room_go_even_from_an_incident_and_the_spare_and_the_large_first) {
    Sql sql = open_file(":memory:");
    change(&sql, "{'incidents': [{'id': 1, 'device': 'acme-a',"
                 " 'faults': [{'run': 1}, {'run': 2}, {'run': 3}, {'run': 4}, {'run': 5}]}]}");
    store_with_share(&sql, "x", 1, 0);
    store_with_share(&sql, "y", 2, 30);
    for (uint64_t seed = 3; seed <= 5; seed++)
        store_with_share(&sql, "x", seed, 20);
    store_with_share(&sql, "x", 6, 25);
    assert_cases_of(&sql, "1 2 3 4 5 6");
    /* No more cases are deleted than needed. */
    store_with_share(&sql, "z", 7, 40);
    assert_cases_of(&sql, "1 2 4 5 6 7");
    /* The sixth will expire, so the fifth is not spare; nor is the first, which is the only small one. */
    store_with_share(&sql, "w", 8, 0);
    assert_cases_of(&sql, "1 5 6 7 8");
    assert_int_equal(case_of(&sql, 2), -1);
    assert_int_equal(sql_integer(&sql, "SELECT count(*) FROM texts WHERE id < 0"), 5);
    sql_close(&sql);
}

TEST(a_run_stays_while_any_key_or_a_comparison_pins_it) {
    Sql sql = open_file(":memory:");
    for (int i = 0; i < 5; i++)
        store(&sql, make_run("a", "p", MIDNIGHT, "{}"));
    change(&sql,
           "{'pins': {'x': [1, 2, 0, null], 'y': [2]}, 'comparisons': [{'device': 'acme-a', 'run': 3}]}");
    change(&sql, "{'pins': {'x': []}}");
    expire(&sql, MIDNIGHT + 99 * DAY);
    assert_true(
        sql_integer(&sql, "SELECT group_concat(id, '') = '235' FROM (SELECT id FROM runs ORDER BY id)"));
    sql_close(&sql);
}

static const char *describe_mark(const json_t *mark, char text[32]) {
    if (json_is_integer(json_object_get(mark, "run")))
        snprintf(text, 32, "%" PRId64, json_get_integer(mark, "result", 0));
    else
        snprintf(text, 32, "%.5s", json_is_null(mark) ? "-" : json_get_text(mark, "at") + strlen("2026-"));
    return text;
}

/* "LAST-GOOD FIRST-BAD FAULTS/RUNS", each point as a result's id, as a day or as a dash. */
static void assert_history(Sql *sql, int64_t result, int64_t now, const char *expected) {
    json_t *detail = subject_of(sql, result, now), *history = json_object_get(detail, "history");
    char good[32], bad[32];
    char *actual =
        xasprintf("%s %s %" PRId64 "/%" PRId64, describe_mark(json_object_get(history, "last_good"), good),
                  describe_mark(json_object_get(history, "first_bad"), bad),
                  json_get_integer(history, "faults", -1), json_get_integer(history, "runs", -1));
    assert_string_equal(actual, expected);
    free(actual);
    json_decref(detail);
}

TEST(a_fault_dates_from_the_last_pass_of_its_device_and_profile) {
    Sql sql = open_file(":memory:");
    static const char *const outcomes[] = {"k", "p", "p", "s", "k", "b", "k"};
    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        store(&sql, make_run("a", outcomes[i], MIDNIGHT + (int64_t)i * DAY, "{}"));
    Run *deep = make_run("a", "p", MIDNIGHT + 7 * DAY, "{}");
    deep->profile = PROFILE_DEEP;
    store(&sql, deep);
    store(&sql, make_run("a", "p", MIDNIGHT + 7 * DAY, "{'cause': 'rerun'}"));
    store(&sql, make_run("b", "p", MIDNIGHT + 7 * DAY, "{}"));
    store(&sql, make_run("a", "k", MIDNIGHT + 8 * DAY, "{}"));
    assert_history(&sql, 11, MIDNIGHT + 8 * DAY, "3 5 3/3");
    assert_history(&sql, 1, MIDNIGHT + 8 * DAY, "- 1 4/6");
    assert_history(&sql, 4, MIDNIGHT + 8 * DAY, "3 - 4/6");
    expire(&sql, MIDNIGHT + 17 * DAY);
    assert_history(&sql, 11, MIDNIGHT + 17 * DAY, "12-27 5 3/3");
    expire(&sql, MIDNIGHT + 99 * DAY);
    assert_history(&sql, 11, MIDNIGHT + 99 * DAY, "12-27 12-29 3/3");
    sql_close(&sql);
}

TEST(a_fault_that_comes_and_goes_dates_from_its_incident) {
    Sql sql = open_file(":memory:");
    static const char *const outcomes[] = {"p", "f", "p", "f", "p", "f"};
    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        store(&sql, make_run("a", outcomes[i], MIDNIGHT + (int64_t)i, "{}"));
    change(&sql, "{'incidents': [{'id': 8, 'device': 'acme-b', 'cause': {'kind': 'card'}, 'state': ["
                 " {'device': 'acme-b', 'check': 'family.c0', 'outcome': 'fail', 'diagnosis': {'reruns': 5, "
                 "'repeats': 5}},"
                 " {'device': 'acme-a', 'check': 'family.c0', 'outcome': 'fail',"
                 " 'opened': '2026-12-25T00:00:01Z', 'last_fault': '2026-12-25T00:00:03Z',"
                 " 'diagnosis': {'reruns': 20, 'repeats': 3}, 'faults': [{'run': 2, 'result': 2}]}]},"
                 " {'id': 9, 'device': 'acme-a', 'state': [{'device': 'acme-a', 'check': 'family.c0', "
                 "'outcome': 'crash',"
                 " 'opened': '2026-12-25T00:00:01Z', 'last_fault': '2026-12-25T00:00:03Z'}]}]}");
    assert_history(&sql, 4, MIDNIGHT, "1 2 3/5");
    json_t *joined = subject_of(&sql, 4, MIDNIGHT), *later = subject_of(&sql, 6, MIDNIGHT);
    assert_has(joined, "incident", "8");
    assert_has(joined, "cause", "{'kind': 'card'}");
    assert_has(joined, "reruns", "{'failed': 3, 'total': 20}");
    assert_has(later, "incident", "null");
    json_decref(joined);
    json_decref(later);
    sql_close(&sql);
}

TEST(a_replay_of_a_replay_is_built_with_the_checks_of_the_first_run) {
    Sql sql = open_file(":memory:");
    store(&sql, make_run("a", "fp", MIDNIGHT, "{}"));
    store(&sql, make_run("a", "f", MIDNIGHT, "{'cause': 'rerun', 'replayed': 1}"));
    store(&sql, make_run("b", "f", MIDNIGHT, "{'cause': 'rerun', 'replayed': 3}"));
    store(&sql, make_run("a", "f", MIDNIGHT, "{'cause': 'rerun', 'step': 'unoptimised'}"));
    for (int64_t result = 1; result <= 5; result++) {
        json_t *replay;
        assert_true(result_detail_find_replay(&sql, result, &replay));
        assert_has(replay, "built_with", result < 5 ? "['family.c0', 'family.c1']" : "null");
        assert_has(replay, "unoptimised", result < 5 ? "false" : "true");
        json_decref(replay);
    }
    sql_close(&sql);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_case_comes_back_exactly_but_not_with_its_run),
        cmocka_unit_test(a_failing_card_keeps_the_evidence_of_its_first_its_newest_and_its_incidents_faults),
        cmocka_unit_test(a_known_defect_keeps_its_first_its_newest_and_its_pinned_case),
        cmocka_unit_test(cases_that_are_thinned_out_leave_no_gaps_in_the_file),
        cmocka_unit_test(a_replay_keeps_its_case_which_was_shrunk_on_request),
        cmocka_unit_test(no_case_is_borrowed_from_another_device_variant_outcome_or_build),
        cmocka_unit_test(every_fault_that_an_incident_keeps_has_its_case_and_a_rerun_that_of_its_seed),
        cmocka_unit_test(cases_beyond_their_room_go_even_from_an_incident_and_the_spare_and_the_large_first),
        cmocka_unit_test(a_run_stays_while_any_key_or_a_comparison_pins_it),
        cmocka_unit_test(a_fault_dates_from_the_last_pass_of_its_device_and_profile),
        cmocka_unit_test(a_fault_that_comes_and_goes_dates_from_its_incident),
        cmocka_unit_test(a_replay_of_a_replay_is_built_with_the_checks_of_the_first_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
