#include "tests/unit/samples.h"

#include "common/clock.h"
#include "daemon/verdict.h"

enum { NOW = 1798193700 /* 2026-12-25T10:15:00Z */, INTERVAL = 900, NEVER = NOW };

/* The verdict on a device whose last run has these outcomes, and which was last tested `age` seconds ago. */
static Verdict judge(const char *outcomes, Presence presence, int64_t age, int64_t interval) {
    DeviceHistory history = {.sighting = {.device = sample_device("u1", "", "o0"), .last_seen = NOW - 60},
                             .last_tested = NOW - age};
    text_copy_line(history.sighting.device.pci, sizeof history.sighting.device.pci, "0000:41:00.0");
    history.last_run = outcomes ? sample_run(&history.sighting.device, outcomes, NOW - age) : NULL;
    Verdict verdict = verdict_of_device(&history, presence, interval * NS_PER_SECOND, NOW);
    run_free(history.last_run);
    return verdict;
}

static void each_history_has_its_state(void **state) {
    (void)state;
    static const struct {
        const char *outcomes;
        Presence presence;
        int64_t age;
        const char *state, *reason;
    } cases[] = {
        {NULL, PRESENCE_FOUND, NEVER, "untested", "no run has finished yet"},
        {"sb", PRESENCE_FOUND, NEVER, "untested", "tested nothing: message 0"},
        {"s", PRESENCE_FOUND, 60, "untested", "tested nothing"},
        {"p", PRESENCE_FOUND, 0, "ok", "1 check passed"},
        {"p", PRESENCE_UNKNOWN, 0, "ok", "1 check passed"},
        {"ppskk", PRESENCE_FOUND, 0, "ok", "2 checks passed, 1 skipped, 2 known defects"},
        {"k", PRESENCE_FOUND, 0, "ok", "1 known defect"},
        {"pf", PRESENCE_FOUND, 0, "failing", "fail in family.c1: message 1"},
        {"kc", PRESENCE_FOUND, 0, "failing", "crash in family.c1"},
        {"pt", PRESENCE_UNKNOWN, 0, "failing", "timeout in family.c1"},
        {"ektf", PRESENCE_FOUND, 0, "failing", "fail in family.c3: message 3 (and 2 more faults)"},
        {"p", PRESENCE_ABSENT, 0, "missing", "last seen 2026-12-25T10:14:00Z at PCI 0000:41:00.0"},
        {NULL, PRESENCE_ABSENT, NEVER, "missing", "add !acme-u1 to the devices setting"},
        {"p", PRESENCE_FOUND, 3 * INTERVAL, "ok", "passed"},
        {"p", PRESENCE_FOUND, 3 * INTERVAL + 1, "stale", "09:29:59Z, which is not within 45m"},
        {"p", PRESENCE_FOUND, -10, "ok", "passed"},
        {"p", PRESENCE_FOUND, -86400, "stale", "last tested 2026-12-26"},
        /* Where two states apply, the worse one is given. */
        {"s", PRESENCE_FOUND, 86400, "stale", "last tested"},
        {"p", PRESENCE_ABSENT, 86400, "missing", "last seen"},
        {"f", PRESENCE_FOUND, 86400, "failing", "message 0"},
        {"f", PRESENCE_ABSENT, 0, "failing", "message 0; now no driver lists it"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Verdict verdict = judge(cases[i].outcomes, cases[i].presence, cases[i].age, INTERVAL);
        assert_contains(verdict.reason, cases[i].reason);
        assert_string_equal(verdict_state_name(verdict.state), cases[i].state);
    }
}

static void a_short_interval_goes_stale_only_after_five_minutes(void **state) {
    (void)state;
    assert_int_equal(judge("p", PRESENCE_FOUND, 300, 1).state, STATE_OK);
    assert_int_equal(judge("p", PRESENCE_FOUND, 301, 1).state, STATE_STALE);
}

static void only_ok_and_slow_are_healthy(void **state) {
    (void)state;
    for (State each = STATE_FAILING; each <= STATE_OK; each++)
        assert_int_equal(verdict_is_healthy(each), each == STATE_OK || each == STATE_SLOW);
}

static void a_build_log_is_cut_to_one_line_that_keeps_the_remedy(void **state) {
    (void)state;
    DeviceHistory history = {.sighting.device = sample_device("u1", "", "o0")};
    history.last_run = sample_run(&history.sighting.device, "e", NOW);
    result_set(&history.last_run->results[0], OUTCOME_ERROR, "build", NULL, "first\nsecond%9000s", "last");
    Verdict verdict = verdict_of_device(&history, PRESENCE_ABSENT, NS_PER_SECOND, NOW);
    assert_contains(verdict.reason, "first second");
    assert_contains(verdict.reason, "gone for good");
    run_free(history.last_run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_history_has_its_state),
        cmocka_unit_test(a_short_interval_goes_stale_only_after_five_minutes),
        cmocka_unit_test(only_ok_and_slow_are_healthy),
        cmocka_unit_test(a_build_log_is_cut_to_one_line_that_keeps_the_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
