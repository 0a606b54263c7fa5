#include "tests/unit/samples.h"

#include "common/clock.h"
#include "daemon/deep_plan.h"
#include "daemon/schedule.h"

#define SECONDS(count) ((count)*NS_PER_SECOND)

static void rounds_begin_at_once_and_do_not_drift(void **state) {
    (void)state;
    Schedule schedule = schedule_new((Pace){SECONDS(60), 0, 0}, 1, SECONDS(1000));
    assert_true(schedule_begin_round(&schedule, SECONDS(1000)));
    assert_false(schedule_begin_round(&schedule, SECONDS(1060) - 1));
    assert_true(schedule_begin_round(&schedule, SECONDS(1067)));
    assert_int_equal(schedule.next_round_at, SECONDS(1120));
}

static void rounds_that_were_slept_through_become_one(void **state) {
    (void)state;
    Schedule schedule = schedule_new((Pace){SECONDS(60), 0, 0}, 1, 0);
    assert_true(schedule_begin_round(&schedule, SECONDS(6030)));
    assert_false(schedule_begin_round(&schedule, SECONDS(6030)));
    assert_int_equal(schedule.next_round_at, SECONDS(6060));
}

static void surveys_neither_overlap_nor_follow_at_once(void **state) {
    (void)state;
    Schedule schedule = schedule_new((Pace){NS_PER_MS, 0, 0}, 1, 0);
    assert_true(schedule_begin_survey(&schedule, 0));
    assert_false(schedule_begin_survey(&schedule, SECONDS(50)));
    schedule_end_survey(&schedule, SECONDS(60));
    assert_false(schedule_begin_survey(&schedule, SECONDS(64)));
    assert_true(schedule_begin_survey(&schedule, SECONDS(65)));
}

static int64_t first_turn(int64_t interval_ns, Place place) {
    Schedule schedule = schedule_new((Pace){interval_ns, SECONDS(2), 0}, 1, 0);
    Turn turn = {0};
    schedule_begin_round(&schedule, 0);
    schedule_offer_turn(&schedule, &turn, place, 0);
    return turn.due_at;
}

static void the_stagger_shrinks_to_fit_the_interval(void **state) {
    (void)state;
    assert_int_equal(first_turn(SECONDS(900), (Place){0, 8}), 0);
    assert_int_equal(first_turn(SECONDS(900), (Place){7, 8}), SECONDS(14));
    assert_int_equal(first_turn(SECONDS(8), (Place){7, 8}), SECONDS(7));
}

static void a_device_has_one_turn_in_a_round(void **state) {
    (void)state;
    Schedule schedule = schedule_new((Pace){SECONDS(60), SECONDS(2), 0}, 1, 0);
    Turn turn = {0};
    Place second = {1, 2};
    schedule_begin_round(&schedule, 0);
    assert_int_equal(schedule_next_turn(&schedule, &turn, second, SECONDS(1)), SECONDS(3));
    schedule_offer_turn(&schedule, &turn, second, SECONDS(1));
    assert_int_equal(schedule_next_turn(&schedule, &turn, second, SECONDS(2)), SECONDS(3));
    assert_false(schedule_take_turn(&turn, SECONDS(2)));
    assert_true(schedule_take_turn(&turn, SECONDS(3)));

    schedule_offer_turn(&schedule, &turn, second, SECONDS(10));
    assert_false(schedule_take_turn(&turn, SECONDS(59)));
    assert_int_equal(schedule_next_turn(&schedule, &turn, second, SECONDS(59)), SECONDS(62));
}

static void a_new_round_does_not_put_off_a_waiting_turn(void **state) {
    (void)state;
    Schedule schedule = schedule_new((Pace){SECONDS(4), SECONDS(2), 0}, 1, 0);
    Turn turn = {0};
    schedule_begin_round(&schedule, 0);
    schedule_offer_turn(&schedule, &turn, (Place){1, 2}, SECONDS(3));
    schedule_begin_round(&schedule, SECONDS(4));
    schedule_offer_turn(&schedule, &turn, (Place){1, 2}, SECONDS(4));
    assert_true(schedule_take_turn(&turn, SECONDS(5)));
    assert_false(schedule_take_turn(&turn, SECONDS(7)));
}

static void in_a_day_each_device_runs_once_an_interval_and_alone(void **state) {
    (void)state;
    enum { DEVICES = 8 };
    Schedule schedule = schedule_new((Pace){SECONDS(900), SECONDS(2), 0}, 1, 0);
    Turn turns[DEVICES] = {0};
    int runs[DEVICES] = {0};
    for (int64_t now = 0; now < SECONDS(86400); now += SECONDS(1)) {
        int started = 0;
        schedule_begin_round(&schedule, now);
        for (size_t i = 0; i < DEVICES; i++) {
            schedule_offer_turn(&schedule, &turns[i], (Place){i, DEVICES}, now);
            bool due = schedule_take_turn(&turns[i], now);
            runs[i] += due;
            started += due;
        }
        assert_in_range(started, 0, 1);
    }
    for (size_t i = 0; i < DEVICES; i++)
        assert_int_equal(runs[i], 96);
}

static void a_window_is_read_or_refused(void **state) {
    (void)state;
    static const char *const read[][2] = {{"22:00-06:00", "22:00-06:00"},
                                          {"1:05 - 24:00", "01:05-00:00"},
                                          {"ANY", "any"},
                                          {"0:00-24:00", "any"}};
    static const char *const refused[] = {
        "", "22:00", "22-6", "22:60-23:00", "24:01-01:00", "1:00-1:00", "1:00-2:00x", "123:00-1:00"};
    Window window;
    Problem problem;
    for (size_t i = 0; i < COUNT_OF(read); i++) {
        assert_true(window_parse(read[i][0], &window, &problem));
        char *text = window_format(window);
        assert_string_equal(text, read[i][1]);
        free(text);
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(window_parse(refused[i], &window, &problem));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_window_is_read_or_refused),
        cmocka_unit_test(rounds_begin_at_once_and_do_not_drift),
        cmocka_unit_test(rounds_that_were_slept_through_become_one),
        cmocka_unit_test(surveys_neither_overlap_nor_follow_at_once),
        cmocka_unit_test(the_stagger_shrinks_to_fit_the_interval),
        cmocka_unit_test(a_device_has_one_turn_in_a_round),
        cmocka_unit_test(a_new_round_does_not_put_off_a_waiting_turn),
        cmocka_unit_test(in_a_day_each_device_runs_once_an_interval_and_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
