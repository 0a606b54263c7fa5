#include "tests/unit/simulation.h"

#include <time.h>

#include "common/util/clock.h"
#include "daemon/schedule/next_task.h"
#include "daemon/schedule/rounds.h"
#include "settings/window.h"

#define SECONDS(count) ((count)*NS_PER_SECOND)

enum { HOUR = 3600, DAY = 24 * HOUR };

static void rounds_begin_at_once_and_do_not_drift(void **state) {
    (void)state;
    Rounds rounds = rounds_new((Timing){SECONDS(60), 0, 0}, 1, SECONDS(1000));
    assert_true(rounds_begin(&rounds, SECONDS(1000)));
    assert_false(rounds_begin(&rounds, SECONDS(1060) - 1));
    assert_true(rounds_begin(&rounds, SECONDS(1067)));
    assert_int_equal(rounds.next_round_at, SECONDS(1120));
}

static void rounds_that_were_slept_through_become_one(void **state) {
    (void)state;
    Rounds rounds = rounds_new((Timing){SECONDS(60), 0, 0}, 1, 0);
    assert_true(rounds_begin(&rounds, SECONDS(6030)));
    assert_false(rounds_begin(&rounds, SECONDS(6030)));
    assert_int_equal(rounds.next_round_at, SECONDS(6060));
}

static void discoveries_neither_overlap_nor_follow_at_once(void **state) {
    (void)state;
    Rounds rounds = rounds_new((Timing){NS_PER_MS, 0, 0}, 1, 0);
    assert_true(rounds_begin_discovery(&rounds, 0));
    assert_false(rounds_begin_discovery(&rounds, SECONDS(50)));
    rounds_end_discovery(&rounds, SECONDS(60));
    assert_false(rounds_begin_discovery(&rounds, SECONDS(64)));
    assert_true(rounds_begin_discovery(&rounds, SECONDS(65)));
}

static int64_t first_turn(int64_t interval_ns, StaggerSlot slot) {
    Rounds rounds = rounds_new((Timing){interval_ns, SECONDS(2), 0}, 1, 0);
    Turn turn = {0};
    rounds_begin(&rounds, 0);
    rounds_offer_turn(&rounds, &turn, slot, 0);
    return turn.due_at;
}

static void the_stagger_shrinks_to_fit_the_interval(void **state) {
    (void)state;
    assert_int_equal(first_turn(SECONDS(900), (StaggerSlot){0, 8}), 0);
    assert_int_equal(first_turn(SECONDS(900), (StaggerSlot){7, 8}), SECONDS(14));
    assert_int_equal(first_turn(SECONDS(8), (StaggerSlot){7, 8}), SECONDS(7));
}

static void a_device_has_one_turn_in_a_round(void **state) {
    (void)state;
    Rounds rounds = rounds_new((Timing){SECONDS(60), SECONDS(2), 0}, 1, 0);
    Turn turn = {0};
    StaggerSlot second = {1, 2};
    rounds_begin(&rounds, 0);
    assert_int_equal(rounds_next_turn(&rounds, &turn, second, SECONDS(1)), SECONDS(3));
    rounds_offer_turn(&rounds, &turn, second, SECONDS(1));
    assert_int_equal(rounds_next_turn(&rounds, &turn, second, SECONDS(2)), SECONDS(3));
    assert_false(rounds_take_turn(&turn, SECONDS(2)));
    assert_true(rounds_take_turn(&turn, SECONDS(3)));

    rounds_offer_turn(&rounds, &turn, second, SECONDS(10));
    assert_false(rounds_take_turn(&turn, SECONDS(59)));
    assert_int_equal(rounds_next_turn(&rounds, &turn, second, SECONDS(59)), SECONDS(62));
}

static void a_new_round_does_not_put_off_a_waiting_turn(void **state) {
    (void)state;
    Rounds rounds = rounds_new((Timing){SECONDS(4), SECONDS(2), 0}, 1, 0);
    Turn turn = {0};
    rounds_begin(&rounds, 0);
    rounds_offer_turn(&rounds, &turn, (StaggerSlot){1, 2}, SECONDS(3));
    rounds_begin(&rounds, SECONDS(4));
    rounds_offer_turn(&rounds, &turn, (StaggerSlot){1, 2}, SECONDS(4));
    assert_true(rounds_take_turn(&turn, SECONDS(5)));
    assert_false(rounds_take_turn(&turn, SECONDS(7)));
}

static void in_a_day_each_device_runs_once_an_interval_and_alone(void **state) {
    (void)state;
    enum { DEVICES = 8 };
    Rounds rounds = rounds_new((Timing){SECONDS(900), SECONDS(2), 0}, 1, 0);
    Turn turns[DEVICES] = {0};
    int runs[DEVICES] = {0};
    for (int64_t now = 0; now < SECONDS(86400); now += SECONDS(1)) {
        int started = 0;
        rounds_begin(&rounds, now);
        for (size_t i = 0; i < DEVICES; i++) {
            rounds_offer_turn(&rounds, &turns[i], (StaggerSlot){i, DEVICES}, now);
            bool due = rounds_take_turn(&turns[i], now);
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

TEST(a_suspend_brings_the_next_round_forward) {
    Rounds rounds = rounds_new((Timing){SECONDS(60), 0, 0}, 1, 0);
    assert_true(rounds_begin(&rounds, 0));
    rounds_skip(&rounds, SECONDS(6030));
    assert_true(rounds_begin(&rounds, SECONDS(1)));
    assert_int_equal(rounds.next_round_at, SECONDS(30));
}

TEST(a_deep_run_dated_in_the_future_does_not_put_off_the_next_for_long) {
    DeepSettings plan = {.mode = DEEP_ALWAYS, .interval_ns = SECONDS(DAY)};
    int64_t now = SIMULATED_START;
    assert_int_equal(deep_plan_next(&plan, now + 5, 0, now), now + 5 + DAY);
    assert_int_equal(deep_plan_next(&plan, now + INT64_C(365) * DAY, 0, now), now);
}

static void let_pass(Simulation *rig, int64_t seconds) {
    next_task_prepare(&rig->scheduler, rig->now);
    rig->now.wall += seconds;
    next_task_prepare(&rig->scheduler, rig->now);
}

TEST(a_long_soak_makes_its_card_no_staler) {
    Simulation rig;
    simulation_open(&rig, 3);
    Device *twin = &rig.cards[1].device;
    memcpy(twin->pci, rig.cards[0].device.pci, sizeof twin->pci);
    text_copy_line(twin->platform_key, sizeof twin->platform_key, "other");
    simulation_run_for(&rig, 300);
    simulation_schedule(&rig, 0)->task = (Task){.kind = TASK_TRIGGER, .profile = PROFILE_SOAK};
    let_pass(&rig, DAY);
    simulation_assert(&rig, 0, STATE_OK, "passed");
    simulation_assert(&rig, 1, STATE_OK, "passed");
    simulation_assert(&rig, 2, STATE_STALE, "last tested");
    simulation_close(&rig);
}

TEST(having_been_busy_does_not_excuse_a_stuck_card) {
    Simulation rig;
    simulation_open(&rig, 1);
    simulation_run_quick(&rig, 0, 1);
    rig.cards[0].busy = true;
    simulation_run_quick(&rig, 0, 1);
    simulation_device(&rig, 0)->record.stuck_worker = 4321;
    let_pass(&rig, HOUR);
    assert_int_equal(simulation_verdict(&rig, 0).state, STATE_STALE);
    simulation_close(&rig);
}

TEST(a_diagnosis_does_not_wait_for_a_sibling_that_has_the_check_in_quarantine) {
    Simulation rig;
    simulation_open(&rig, 2);
    simulation_run_quick(&rig, 1, 1);
    device_record_quarantine(&simulation_device(&rig, 1)->record, "family.c1", &rig.cards[1].device,
                             rig.now.wall);
    rig.cards[0].outcomes = "pf";
    simulation_run_for(&rig, HOUR);
    simulation_assert(&rig, 0, STATE_FAILING, "no sibling to compare");
    simulation_close(&rig);
}

TEST(a_lasting_hang_in_deep_is_retried_twice_and_only_in_the_window) {
    setenv("TZ", "UTC", 1);
    tzset();
    Simulation rig;
    simulation_open(&rig, 1);
    rig.config.deep = (DeepSettings){DEEP_NEVER, SECONDS(DAY), {22 * 60, 6 * 60}};
    SimulatedCard *card = &rig.cards[0];
    card->deep_outcomes = "ppt";
    simulation_run_quick(&rig, 0, 1);
    simulation_schedule(&rig, 0)->task = (Task){.kind = TASK_TRIGGER, .profile = PROFILE_DEEP};
    simulation_run_for(&rig, DAY / 3);
    assert_int_equal(card->reruns, 0);
    simulation_run_for(&rig, DAY);
    assert_int_equal(card->reruns, 2);
    simulation_assert(&rig, 0, STATE_FAILING, "timeout in family.c2");

    card->deep_outcomes = "ppp";
    text_copy_line(card->device.driver_version, sizeof card->device.driver_version, "2.0");
    simulation_run_for(&rig, DAY);
    simulation_assert(&rig, 0, STATE_OK, "passed");
    simulation_close(&rig);
}

TEST(an_outage_that_began_in_deep_ends_without_another_deep_run) {
    Simulation rig;
    simulation_open(&rig, 1);
    rig.config.deep = (DeepSettings){DEEP_NEVER, SECONDS(DAY), {0, 1}};
    simulation_run_quick(&rig, 0, 1);
    rig.cards[0].outcomes = "cs";
    Run *run = sample_run(&rig.cards[0].device, "cs", rig.now.wall);
    run->profile = PROFILE_DEEP;
    result_set(run->results, OUTCOME_CRASH, "open", "crash:open", "it cannot be opened");
    rig_take_run(rig.rig, simulation_device(&rig, 0), run, NULL);
    run_free(run);
    simulation_run_for(&rig, HOUR);
    rig.cards[0].outcomes = "pp";
    simulation_run_for(&rig, HOUR);
    simulation_assert(&rig, 0, STATE_OK, "passed");
    simulation_close(&rig);
}

SIMULATED(hunts_come_at_their_interval_on_one_card_at_a_time, 2) {
    simulation_run_for(rig, DAY);
    assert_int_equal(rig->cards[0].runs[PROFILE_HUNT], 0);
    rig->config.hunt.interval_ns = SECONDS(DAY);
    for (int step = 0; step < 24 * 5 * 6 - 1; step++) {
        simulation_step(rig, 600);
        assert_false(simulation_schedule(rig, 0)->task.profile == PROFILE_HUNT &&
                     simulation_schedule(rig, 1)->task.profile == PROFILE_HUNT);
    }
    assert_int_equal(rig->cards[0].runs[PROFILE_HUNT] + rig->cards[1].runs[PROFILE_HUNT], 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hunts_come_at_their_interval_on_one_card_at_a_time),
        cmocka_unit_test(a_window_is_read_or_refused),
        cmocka_unit_test(rounds_begin_at_once_and_do_not_drift),
        cmocka_unit_test(rounds_that_were_slept_through_become_one),
        cmocka_unit_test(discoveries_neither_overlap_nor_follow_at_once),
        cmocka_unit_test(the_stagger_shrinks_to_fit_the_interval),
        cmocka_unit_test(a_device_has_one_turn_in_a_round),
        cmocka_unit_test(a_new_round_does_not_put_off_a_waiting_turn),
        cmocka_unit_test(in_a_day_each_device_runs_once_an_interval_and_alone),
        cmocka_unit_test(a_suspend_brings_the_next_round_forward),
        cmocka_unit_test(a_deep_run_dated_in_the_future_does_not_put_off_the_next_for_long),
        cmocka_unit_test(a_long_soak_makes_its_card_no_staler),
        cmocka_unit_test(having_been_busy_does_not_excuse_a_stuck_card),
        cmocka_unit_test(a_diagnosis_does_not_wait_for_a_sibling_that_has_the_check_in_quarantine),
        cmocka_unit_test(a_lasting_hang_in_deep_is_retried_twice_and_only_in_the_window),
        cmocka_unit_test(an_outage_that_began_in_deep_ends_without_another_deep_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
