/* The comparison by check. tests/scenarios/ci.test.js tries the one by variant, through `gpuvet compare`. */
#include "tests/unit/unit.h"

#include "common/model/run_diff.h"

static Result *add_result(Run *run, const char *check, Outcome outcome) {
    Result *result = APPEND(run->results, run->result_count);
    *result = result_new(check, NULL);
    result->outcome = outcome;
    return result;
}

TEST(a_check_that_the_old_run_lacks_has_passed) {
    static const struct {
        Outcome before, after;
        DiffKind kind;
    } cases[] = {
        {OUTCOME_PASS, OUTCOME_PASS, DIFF_NONE},          {OUTCOME_PASS, OUTCOME_CRASH, DIFF_NEWLY_FAILING},
        {OUTCOME_PASS, OUTCOME_SKIP, DIFF_NEWLY_SKIPPED}, {OUTCOME_FAIL, OUTCOME_PASS, DIFF_FIXED},
        {OUTCOME_FAIL, OUTCOME_CRASH, DIFF_NONE},         {OUTCOME_FAIL, OUTCOME_SKIP, DIFF_NEWLY_SKIPPED},
        {OUTCOME_FAIL, OUTCOME_BUSY, DIFF_NONE},          {OUTCOME_SKIP, OUTCOME_FAIL, DIFF_NEWLY_FAILING},
        {OUTCOME_SKIP, OUTCOME_SKIP, DIFF_NONE},          {OUTCOME_SKIP, OUTCOME_PASS, DIFF_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Run *before = run_new(), *after = run_new();
        if (cases[i].before != OUTCOME_PASS)
            add_result(before, "a.b", cases[i].before);
        add_result(after, "a.b", cases[i].after);
        RunDiff diff = run_diff(before, after, DIFF_BY_CHECK);
        assert_int_equal(diff.change_count ? diff.changes[0].kind : DIFF_NONE, cases[i].kind);
        run_diff_clear(&diff);
        run_free(before);
        run_free(after);
    }
}

TEST(only_speeds_of_both_runs_beyond_the_tolerance_count) {
    Run *before = run_new(), *after = run_new();
    result_set_metric(add_result(before, "a.b", OUTCOME_PASS), "read", 100, "GB/s");
    result_set_metric(add_result(before, "a.b", OUTCOME_PASS), "write", 100, "GB/s");
    Result *result = add_result(after, "a.b", OUTCOME_PASS);
    result_set_metric(result, "read", 93, "GB/s");
    result_set_metric(result, "write", 91, "GB/s");
    result_set_metric(result, "copy", 1, "GB/s");
    RunDiff diff = run_diff(before, after, DIFF_BY_CHECK);
    assert_int_equal(diff.speed_count, 1);
    assert_string_equal(diff.speeds[0].metric, "write");
    assert_string_equal(run_diff_speed_name(&diff.speeds[0]), "slower");
    run_diff_clear(&diff);
    run_free(before);
    run_free(after);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_check_that_the_old_run_lacks_has_passed),
        cmocka_unit_test(only_speeds_of_both_runs_beyond_the_tolerance_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
