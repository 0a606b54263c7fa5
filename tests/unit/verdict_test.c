/* A device's state through its life, on a simulated clock. */
#include "tests/unit/simulation.h"

#include "common/util/clock.h"
#include "daemon/persist.h"
#include "daemon/schedule/next_task.h"
#include "daemon/state/unsaved.h"

enum { HOUR = 3600, DAY = 24 * HOUR };

static void run_with(Simulation *rig, const char *outcomes, size_t runs) {
    rig->cards[0].outcomes = outcomes;
    simulation_run_quick(rig, 0, runs);
}

TEST(each_first_run_has_its_state) {
    static const struct {
        const char *outcomes;
        State state;
        const char *reason;
    } cases[] = {
        {"p", STATE_OK, "1 check passed"},
        {"ppskkb", STATE_OK, "2 checks passed, 1 skipped, 1 busy, 2 known defects"},
        {"ss", STATE_UNTESTED, "tested nothing: message 0"},
        {"bb", STATE_UNTESTED, "no run has finished yet: message 0"},
        {"kc", STATE_FAILING, "crash in family.c1: message 1 (incident 1)"},
        {"ektf", STATE_FAILING, "fail in family.c3: message 3 (incident 1, with 3 symptoms)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Simulation rig;
        simulation_open(&rig, 1);
        run_with(&rig, cases[i].outcomes, 1);
        simulation_assert(&rig, 0, cases[i].state, cases[i].reason);
        simulation_close(&rig);
    }
}

SIMULATED(a_fleeting_wrong_answer_outlasts_passes_restarts_and_drivers, 2) {
    run_with(rig, "pf", 1);
    run_with(rig, "pp", 3);
    simulation_assert(rig, 0, STATE_FAILING, "0 of 20 reruns, sibling clean: the card");
    simulation_upgrade(rig, "2.0");
    simulation_restart(rig);
    simulation_run_for(rig, DAY);
    simulation_assert(rig, 0, STATE_FAILING, "0 of 20 reruns, sibling clean: the card");
    simulation_assert(rig, 1, STATE_OK, "passed");
}

SIMULATED(a_new_driver_closes_what_failed_every_time_once_it_passes, 2) {
    rig->cards[1].outcomes = "pf";
    run_with(rig, "pf", 2);
    simulation_assert(rig, 0, STATE_FAILING,
                      "5 of 5 reruns, also with the optimiser off, sibling wrong too: the driver");
    simulation_upgrade(rig, "2.0");
    run_with(rig, "pf", 2);
    simulation_assert(rig, 0, STATE_FAILING, "(incident 1)");
    simulation_upgrade(rig, "3.0");
    run_with(rig, "pp", 2);
    simulation_assert(rig, 0, STATE_OK, "2 checks passed");
    simulation_assert(rig, 1, STATE_FAILING, "sibling clean: the card");
}

SIMULATED(a_fault_that_went_away_under_the_old_driver_is_not_closed_by_the_new, 1) {
    run_with(rig, "f", 2);
    run_with(rig, "p", 1);
    simulation_upgrade(rig, "2.0");
    run_with(rig, "p", 2);
    simulation_assert(rig, 0, STATE_FAILING, "5 of 5 reruns");
}

SIMULATED(an_incident_keeps_its_first_and_last_faults_and_a_count, 1) {
    run_with(rig, "c", 100);
    simulation_restart(rig);
    json_t *incident = incident_to_stored(simulation_incident(rig, 0)),
           *faults = json_object_get(incident, "faults");
    assert_int_equal(json_array_size(faults), 40);
    assert_int_equal(json_get_integer(incident, "count", 0), rig->last_run_id);
    for (size_t i = 0; i < 40; i++)
        assert_int_equal(json_get_integer(json_array_get(faults, i), "run", 0),
                         i < 20 ? (int64_t)i + 1 : rig->last_run_id - 39 + (int64_t)i);
    json_decref(incident);
}

SIMULATED(three_passes_close_a_crash_unless_it_keeps_coming_back, 1) {
    for (int episode = 0; episode < 2; episode++) {
        run_with(rig, "ce", 1);
        run_with(rig, "pp", 2);
        simulation_assert(rig, 0, STATE_FAILING, "crash in");
        run_with(rig, "pp", 1);
        simulation_assert(rig, 0, STATE_OK, "passed");
    }
    run_with(rig, "pt", 1);
    run_with(rig, "pp", 10);
    simulation_assert(rig, 0, STATE_FAILING, "keep coming back");
}

SIMULATED(crashes_that_are_over_a_week_apart_each_close, 1) {
    for (int episode = 0; episode < 3; episode++) {
        run_with(rig, "c", 1);
        rig->cards[0].outcomes = "p";
        simulation_run_for(rig, 4 * DAY);
        simulation_assert(rig, 0, STATE_OK, "passed");
    }
}

SIMULATED(a_skip_is_no_pass, 1) {
    run_with(rig, "pc", 1);
    run_with(rig, "ps", 10);
    simulation_assert(rig, 0, STATE_FAILING, "crash in family.c1");
}

SIMULATED(a_cleared_device_is_not_ok_until_it_has_passed, 1) {
    run_with(rig, "f", 1);
    simulation_clear_incidents(rig, 0);
    simulation_assert(rig, 0, STATE_UNTESTED, "no run has passed since");
    rig->cards[0].outcomes = "p";
    simulation_run_for(rig, 120);
    simulation_assert(rig, 0, STATE_OK, "passed");
}

SIMULATED(a_device_is_stale_three_intervals_after_its_run_was_due, 1) {
    run_with(rig, "p", 1);
    int64_t tested = simulation_device(rig, 0)->record.tested_at;
    rig->now.wall = tested + 4 * SIMULATED_INTERVAL;
    simulation_assert(rig, 0, STATE_OK, "passed");
    rig->now.wall++;
    simulation_assert(rig, 0, STATE_STALE, "which is not within 1h");
    rig->now.wall = tested - DAY;
    simulation_assert(rig, 0, STATE_STALE, "last tested 2026-12-25");
}

SIMULATED(busy_and_paused_time_counts_only_after_seven_days, 1) {
    run_with(rig, "p", 1);
    rig->cards[0].busy = true;
    simulation_run_for(rig, 3 * DAY);
    holds_put(&rig->rig->holds, &(Hold){.name = "job"});
    simulation_restart(rig);
    simulation_run_for(rig, 4 * DAY);
    simulation_assert(rig, 0, STATE_OK, "1 check passed");
    simulation_run_for(rig, 2 * HOUR);
    simulation_assert(rig, 0, STATE_STALE, "busy or paused for over seven days");
}

SIMULATED(a_device_that_keeps_hanging_is_backed_off, 1) {
    rig->cards[0].outcomes = "ttts";
    simulation_run_for(rig, DAY);
    assert_in_range(rig->cards[0].runs[PROFILE_QUICK], 6, 10);
    assert_int_equal(rig->cards[0].reruns + rig->cards[0].runs[PROFILE_DEEP], 0);
    run_with(rig, "pppp", 1);
    simulation_run_for(rig, HOUR);
    simulation_assert(rig, 0, STATE_OK, "4 checks passed");
}

static void run_at(Simulation *rig, double bandwidth, size_t runs) {
    rig->cards[0].bandwidth = bandwidth;
    simulation_run_quick(rig, 0, runs);
}

SIMULATED(a_lasting_drop_is_slow_within_three_runs_and_until_it_is_accepted, 1) {
    run_at(rig, 1000, 2);
    run_at(rig, 400, 1);
    run_at(rig, 1000, 3);
    run_at(rig, 500, 2);
    run_at(rig, 1000, 1);
    simulation_assert(rig, 0, STATE_OK, "passed");
    run_at(rig, 900, 3);
    simulation_assert(rig, 0, STATE_SLOW, "10% below its baseline (900 against 1000 GB/s)");
    simulation_upgrade(rig, "2.0");
    simulation_restart(rig);
    run_at(rig, 900, 300);
    simulation_assert(rig, 0, STATE_SLOW, "900 against 1000");
    assert_true(baselines_accept(&simulation_device(rig, 0)->record.baselines));
    run_at(rig, 900, 5);
    simulation_assert(rig, 0, STATE_OK, "passed");
    run_at(rig, 810, 3);
    simulation_assert(rig, 0, STATE_SLOW, "810 against 900");
    run_at(rig, 900, 2);
    simulation_assert(rig, 0, STATE_OK, "passed");
}

SIMULATED(a_creeping_decline_is_not_absorbed, 1) {
    for (int bandwidth = 1000; bandwidth >= 890; bandwidth--)
        run_at(rig, bandwidth, 1);
    simulation_assert(rig, 0, STATE_SLOW, "against 998");
}

SIMULATED(each_power_limit_has_its_own_baseline, 1) {
    rig->cards[0].power_limit_w = 700;
    run_at(rig, 1000, 5);
    rig->cards[0].power_limit_w = 300;
    run_at(rig, 600, 10);
    simulation_assert(rig, 0, STATE_OK, "passed");
    rig->cards[0].power_limit_w = 700;
    run_at(rig, 600, 3);
    simulation_assert(rig, 0, STATE_SLOW, "600 against 1000");
}

static void assert_copied_baseline(const Simulation *rig, double usual, bool is_slow) {
    const json_t *device = json_array_get(json_object_get(rig->recovery, "devices"), 0);
    DeviceRecord record = device_record_from_json(json_object_get(device, "record"));
    Baseline copied = {0};
    for (size_t i = 0; record.baselines.count && i < JUDGED_SPEED_COUNT; i++)
        if (record.baselines.sets->of[i].usual > 0)
            copied = record.baselines.sets->of[i];
    device_record_clear(&record);
    assert_float_equal(copied.usual, usual, 0);
    assert_int_equal(copied.slow, is_slow);
}

SIMULATED(the_recovery_copy_follows_a_baseline_but_not_every_run, 1) {
    run_at(rig, 1000, 6);
    assert_copied_baseline(rig, 1000, false);
    json_t *earlier = json_incref(rig->recovery);
    run_at(rig, 990, 5);
    assert_ptr_equal(rig->recovery, earlier);
    json_decref(earlier);
    run_at(rig, 900, 4);
    assert_copied_baseline(rig, 1000, true);
}

SIMULATED(changes_whose_write_failed_are_written_later, 1) {
    run_with(rig, "ff", 1);
    Run *run = sample_run(&rig->cards[0].device, "pf", rig->now.wall);
    rig_take_run(rig->rig, simulation_device(rig, 0), run, NULL);
    run_free(run);
    simulation_clear_incidents(rig, 0);
    holds_put(&rig->rig->holds, &(Hold){.name = "job"});
    json_t *failed = persist_take_changes(&rig->scheduler, &rig->queue);
    assert_int_equal(json_array_size(json_object_get(failed, "incidents")), 1);
    assert_null(persist_take_changes(&rig->scheduler, &rig->queue));
    unsaved_restore(rig->rig, failed);
    assert_same_json(persist_take_changes(&rig->scheduler, &rig->queue), failed);
}

TEST(only_ok_and_slow_are_healthy) {
    for (State each = STATE_FAILING; each <= STATE_OK; each++)
        assert_int_equal(verdict_is_healthy(each), each == STATE_OK || each == STATE_SLOW);
}

SIMULATED(a_run_that_outlives_its_driver_does_not_bring_the_old_version_back, 1) {
    simulation_step(rig, 0);
    assert_true(simulation_schedule(rig, 0)->task.kind);
    Device upgraded = rig->cards[0].device;
    text_copy_line(upgraded.driver_version, sizeof upgraded.driver_version, "newer");
    rig_take_inventory(rig->rig, &(Inventory){.devices = &upgraded, .device_count = 1, .complete = true},
                       rig->now.wall);
    simulation_step(rig, 0);
    assert_int_equal(rig->cards[0].runs[PROFILE_QUICK], 1);
    assert_string_equal(simulation_device(rig, 0)->identity.device.driver_version, "newer");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_first_run_has_its_state),
        cmocka_unit_test(a_fleeting_wrong_answer_outlasts_passes_restarts_and_drivers),
        cmocka_unit_test(a_new_driver_closes_what_failed_every_time_once_it_passes),
        cmocka_unit_test(a_fault_that_went_away_under_the_old_driver_is_not_closed_by_the_new),
        cmocka_unit_test(an_incident_keeps_its_first_and_last_faults_and_a_count),
        cmocka_unit_test(three_passes_close_a_crash_unless_it_keeps_coming_back),
        cmocka_unit_test(crashes_that_are_over_a_week_apart_each_close),
        cmocka_unit_test(a_skip_is_no_pass),
        cmocka_unit_test(a_cleared_device_is_not_ok_until_it_has_passed),
        cmocka_unit_test(a_device_is_stale_three_intervals_after_its_run_was_due),
        cmocka_unit_test(busy_and_paused_time_counts_only_after_seven_days),
        cmocka_unit_test(a_device_that_keeps_hanging_is_backed_off),
        cmocka_unit_test(a_lasting_drop_is_slow_within_three_runs_and_until_it_is_accepted),
        cmocka_unit_test(a_creeping_decline_is_not_absorbed),
        cmocka_unit_test(each_power_limit_has_its_own_baseline),
        cmocka_unit_test(the_recovery_copy_follows_a_baseline_but_not_every_run),
        cmocka_unit_test(changes_whose_write_failed_are_written_later),
        cmocka_unit_test(only_ok_and_slow_are_healthy),
        cmocka_unit_test(a_run_that_outlives_its_driver_does_not_bring_the_old_version_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
