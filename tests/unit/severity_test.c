/* How urgent each state is, and what the status remembers of runs, on a simulated clock. */
#include "tests/unit/simulation.h"

#include "common/model/fuzz_result.h"
#include "daemon/api/status.h"
#include "daemon/health/severity.h"

enum { HOUR = 3600, DAY = 24 * HOUR };

static Health health_now(const Simulation *rig) {
    size_t count;
    DeviceVerdict *list = device_verdicts_list(rig->rig, rig->now.wall, &count);
    Health health = health_of_rig(rig->rig, list, count);
    free(list);
    return health;
}

static void assert_health(const Simulation *rig, Severity severity, const char *summary) {
    Health health = health_now(rig);
    assert_contains(health.summary, summary);
    assert_string_equal(severity_name(health.severity), severity_name(severity));
}

static void run_with(Simulation *rig, const char *outcomes, size_t runs) {
    rig->cards[0].outcomes = outcomes;
    simulation_run_quick(rig, 0, runs);
}

/* One moment of it would drain the node. */
static void assert_never_critical(Simulation *rig, int64_t seconds) {
    for (; seconds > 0; seconds -= 10) {
        simulation_step(rig, 10);
        if (health_now(rig).severity == SEVERITY_CRITICAL)
            fail_msg("it is critical: %s", health_now(rig).summary);
    }
}

/* A triggered run of one check, whose variants all pass but `wrong`. */
static void take_variants(Simulation *rig, const char *check, const char *right, const char *wrong) {
    Run *run = sample_run(&rig->cards[0].device, wrong ? "f" : "p", rig->now.wall);
    run->details = (RunDetails){.partial = true, .findings_fail = true};
    run->profile = text_equal(check, FUZZ_CHECK) ? PROFILE_FUZZ : PROFILE_QUICK;
    json_object_set_new(run->results->evidence, "repeatable",
                        json_boolean(!wrong || !strstr(wrong, FUZZ_ONCE_PREFIX)));
    free(run->results->check);
    run->results->check = xstrdup(check);
    run->results->variant = xstrdup(wrong);
    TextList names = {0};
    text_list_split(&names, right, ",");
    for (size_t i = 0; i < names.count; i++)
        result_add_variant(run->results, &(Result){.variant = names.items[i], .outcome = OUTCOME_PASS});
    text_list_clear(&names);
    rig_take_run(rig->rig, simulation_device(rig, 0), run, NULL);
    run_free(run);
}

SIMULATED(states_without_a_fault, 2) {
    assert_health(rig, SEVERITY_UNKNOWN, "listing");
    simulation_step(rig, 1);
    assert_health(rig, SEVERITY_WARNING, "2 devices; acme-a (0000:01:00.0) untested: no run has finished");
    rig->cards[0].bandwidth = 100;
    simulation_run_quick(rig, 0, 6);
    assert_health(rig, SEVERITY_OK, "all 2 devices are ok");
    rig->cards[0].bandwidth = 50;
    simulation_run_quick(rig, 0, 3);
    assert_health(rig, SEVERITY_WARNING, "acme-a (0000:01:00.0) slow: read_bandwidth");
    rig->now.wall += DAY;
    assert_health(rig, SEVERITY_WARNING, "acme-a (0000:01:00.0) stale");
    rig->cards[1].present = false;
    simulation_run_quick(rig, 0, 2);
    assert_health(rig, SEVERITY_CRITICAL, "acme-b (0000:02:00.0) missing: no driver lists it");
}

SIMULATED(a_restart_does_not_make_a_missing_card_ok, 2) {
    simulation_run_quick(rig, 1, 1);
    rig->cards[1].present = false;
    simulation_run_quick(rig, 0, 1);
    simulation_restart(rig);
    assert_health(rig, SEVERITY_UNKNOWN, "listing");
    simulation_step(rig, 1);
    assert_health(rig, SEVERITY_CRITICAL, "acme-b (0000:02:00.0) missing");
}

SIMULATED(a_driver_bug_that_was_always_there_is_never_critical, 2) {
    rig->cards[0].outcomes = rig->cards[1].outcomes = "pfcet";
    assert_never_critical(rig, 20);
    assert_health(rig, SEVERITY_WARNING, "undiagnosed fault in family.c1");
    assert_never_critical(rig, 2 * DAY);
    simulation_restart(rig);
    assert_never_critical(rig, HOUR);
    assert_health(rig, SEVERITY_WARNING,
                  "2 devices; acme-a (0000:01:00.0) failing: driver fault in family.c1");

    simulation_upgrade(rig, "2.0");
    rig->cards[0].outcomes = rig->cards[1].outcomes = "ppppp";
    assert_never_critical(rig, 2 * HOUR);
    assert_health(rig, SEVERITY_OK, "all 2");
}

SIMULATED(a_fault_in_what_the_card_has_passed_is_critical_at_once, 2) {
    run_with(rig, "pp", 1);
    simulation_restart(rig);
    run_with(rig, "pf", 1);
    assert_health(rig, SEVERITY_CRITICAL, "acme-a (0000:01:00.0) failing: wrong answer in family.c1");
}

SIMULATED(a_bug_that_a_new_driver_brings_is_critical_only_by_the_setting, 4) {
    simulation_run_for(rig, HOUR);
    simulation_upgrade(rig, "2.0");
    for (size_t i = 0; i < SIMULATED_CARDS; i++)
        rig->cards[i].outcomes = "pf";
    assert_never_critical(rig, HOUR);
    simulation_restart(rig);
    assert_never_critical(rig, HOUR);
    assert_health(rig, SEVERITY_WARNING,
                  "report_driver_bug: 4 devices; acme-a (0000:01:00.0) failing: driver fault");
    assert_int_equal(incident_list_count(rig->rig->incidents, NULL), 1);
    rig->config.driver_faults_critical = true;
    simulation_step(rig, 1);
    assert_health(rig, SEVERITY_CRITICAL, "report_driver_bug: 4 devices");
}

TEST(a_card_that_is_bad_from_the_start_ends_up_critical) {
    static const struct {
        size_t cards;
        const char *first, *later, *summary;
    } cases[] = {
        {2, "pf", "pf", "wrong answer in family.c1"},
        {2, "pc", "pc", "crash in family.c1"},
        {1, "pf", "pf", "wrong answer in family.c1"},
        {1, "pf", "pp", "wrong answer in family.c1"},
        {1, "pe", "pp", "error in family.c1"},
        {1, "pttt", "pttt", "it hangs"},
        {1, "pcccccfffff", "pcccccfffff", "most checks go wrong"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Simulation rig;
        simulation_open(&rig, cases[i].cards);
        run_with(&rig, cases[i].first, 1);
        run_with(&rig, cases[i].later, 1);
        assert_health(&rig, SEVERITY_CRITICAL, cases[i].summary);
        simulation_close(&rig);
    }
}

SIMULATED(a_pass_vouches_only_for_its_variant, 1) {
    run_with(rig, "p", 1);
    take_variants(rig, "family.wide", "int,float", NULL);
    take_variants(rig, "family.wide", "int,float", "rare");
    take_variants(rig, "family.wide", "int,float", "rare");
    assert_health(rig, SEVERITY_WARNING, "family.wide");
    take_variants(rig, "family.wide", "int", "float");
    assert_health(rig, SEVERITY_CRITICAL, "family.wide");
}

SIMULATED(a_driver_bug_that_only_deep_meets_is_a_warning_and_a_new_driver_ends_it, 2) {
    rig->cards[0].deep_outcomes = rig->cards[1].deep_outcomes = "pf";
    assert_never_critical(rig, 3 * DAY);
    assert_health(rig, SEVERITY_WARNING, "driver fault in family.c1");
    simulation_upgrade(rig, "2.0");
    rig->cards[0].deep_outcomes = rig->cards[1].deep_outcomes = "pp";
    assert_never_critical(rig, DAY);
    assert_health(rig, SEVERITY_OK, "all 2");
}

SIMULATED(quick_does_not_close_a_crash_of_deep, 1) {
    rig->cards[0].deep_outcomes = "pc";
    simulation_run_for(rig, DAY + 3 * HOUR);
    simulation_assert(rig, 0, STATE_FAILING, "(incident 1)");
}

SIMULATED(a_crash_that_a_run_has_just_met_is_not_tried_again, 1) {
    run_with(rig, "pc", 4);
    assert_int_equal(rig->cards[0].reruns, 0);
}

SIMULATED(reruns_that_never_happen_excuse_a_fault_for_an_hour, 1) {
    rig->cards[0].passes_unoptimised = true;
    run_with(rig, "pf", 1);
    rig_judge_incidents(rig->rig, rig->now.wall += HOUR - 100);
    assert_health(rig, SEVERITY_WARNING, "undiagnosed");
    rig_judge_incidents(rig->rig, rig->now.wall += 200);
    assert_health(rig, SEVERITY_CRITICAL, "wrong answer");
    simulation_run_for(rig, HOUR);
    assert_health(rig, SEVERITY_WARNING, "driver fault");
}

SIMULATED(a_generated_kernel_whose_fault_did_not_repeat_is_critical_at_once, 1) {
    run_with(rig, "p", 1);
    take_variants(rig, "fuzz.generated", "programs", "wrong-plain");
    assert_health(rig, SEVERITY_WARNING, "fuzz.generated");
    take_variants(rig, "fuzz.generated", "programs", "once-00000000000000ff");
    assert_health(rig, SEVERITY_CRITICAL, "wrong answer in fuzz.generated");
}

SIMULATED(a_warning_hides_no_missing_card, 1) {
    rig->cards[0].passes_unoptimised = true;
    run_with(rig, "pf", 2);
    assert_health(rig, SEVERITY_WARNING, "driver fault");
    rig->config.expected_gpus = 3;
    assert_health(rig, SEVERITY_CRITICAL, "missing: 2 of 3 expected GPUs");
    rig->config.expected_gpus = 0;
    rig->cards[0].present = false;
    simulation_run_for(rig, HOUR);
    assert_health(rig, SEVERITY_CRITICAL, "now missing too");
}

SIMULATED(a_device_that_gets_no_runs_is_not_ok, 1) {
    run_with(rig, "p", 1);
    RigDevice *device = simulation_device(rig, 0);
    device->record.stuck_worker = 77;
    simulation_assert(rig, 0, STATE_UNTESTED, "(pid 77) is stuck");
    device->record.stuck_worker = 0;
    device_record_quarantine(&device->record, QUARANTINE_OPEN, &device->identity.device, rig->now.wall);
    simulation_assert(rig, 0, STATE_UNTESTED, "the machine went down");
}

SIMULATED(a_run_that_was_mostly_busy_makes_nothing_fresh, 1) {
    run_with(rig, "pbb", 2);
    simulation_assert(rig, 0, STATE_UNTESTED, "no run has finished yet: message 1");
}

SIMULATED(the_latest_results_are_of_the_last_whole_quick_run_and_outlive_a_restart, 1) {
    rig->cards[0].bandwidth = 125;
    run_with(rig, "ppkcs", 1);
    rig->cards[0].busy = true;
    simulation_run_quick(rig, 0, 1);
    simulation_restart(rig);
    assert_same_json(
        latest_results_to_json(&simulation_device(rig, 0)->record.latest),
        json_loads(
            "{\"families\": {\"family\": {\"pass\": 2, \"fail\": 1, \"crash\": 1, \"timeout\": 0, \"error\": "
            "0, "
            "\"skip\": 1, \"busy\": 0, \"known\": 1}, \"throughput\": {\"pass\": 1, \"fail\": 0, \"crash\": "
            "0, "
            "\"timeout\": 0, \"error\": 0, \"skip\": 0, \"busy\": 0, \"known\": 0}}, \"families_run\": 1, "
            "\"figures\": [{\"check\": \"throughput.memory_bandwidth\", \"metric\": \"read_bandwidth\", "
            "\"unit\": \"GB/s\", \"value\": 125.0}]}",
            0, NULL));
    rig->cards[0].busy = false;
    rig->cards[0].bandwidth = 0;
    run_with(rig, "p", 1);
    const LatestResults *latest = &simulation_device(rig, 0)->record.latest;
    assert_int_equal(latest->family_count, 1);
    assert_true(latest->speeds[1] == 0);
}

/* These follow the real clock, which may tick between two renderings. */
static json_t *without_times(json_t *status) {
    json_t *device;
    size_t i;
    json_object_del(status, "now");
    json_array_foreach(json_object_get(status, "devices"), i, device) {
        assert_int_equal(json_object_del(device, "next_run") | json_object_del(device, "next_deep"), 0);
    }
    return status;
}

static void assert_line_is_status(const Simulation *rig, StatusCache *cache) {
    Problem problem;
    Setup setup = {.defects = known_defects_open(NULL, &problem)};
    StatusSources sources = {&setup, &rig->scheduler, &rig->queue};
    json_t *status = status_to_json(&sources);
    char *line = status_to_line(&sources, cache), *expected = json_to_line(status);
    assert_same_json(without_times(json_loads(line, JSON_REJECT_DUPLICATES, NULL)),
                     without_times(json_loads(expected, 0, NULL)));
    json_decref(status);
    known_defects_close(setup.defects);
    free(expected);
    free(line);
}

SIMULATED(the_kept_text_of_the_status_is_never_out_of_date, 3) {
    StatusCache cache = {0};
    assert_line_is_status(rig, &cache);
    rig->cards[2].outcomes = "pf";
    rig->cards[1].bandwidth = 1.0 / 3;
    for (int step = 0; step < 8; step++) {
        simulation_step(rig, SIMULATED_INTERVAL);
        rig->rig->revision++;
        assert_line_is_status(rig, &cache);
        assert_line_is_status(rig, &cache);
    }
    SensorReadings worn_out = {0};
    sensors_add(&worn_out, SENSOR_BEYOND_REPAIR, 1, 1);
    rig_take_reading(rig->rig, simulation_device(rig, 0), &worn_out, rig->now.wall);
    rig_judge_incidents(rig->rig, rig->now.wall);
    assert_non_null(simulation_incident(rig, 0));
    assert_line_is_status(rig, &cache);
    status_cache_clear(&cache);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(states_without_a_fault),
        cmocka_unit_test(a_restart_does_not_make_a_missing_card_ok),
        cmocka_unit_test(a_driver_bug_that_was_always_there_is_never_critical),
        cmocka_unit_test(a_fault_in_what_the_card_has_passed_is_critical_at_once),
        cmocka_unit_test(a_bug_that_a_new_driver_brings_is_critical_only_by_the_setting),
        cmocka_unit_test(a_card_that_is_bad_from_the_start_ends_up_critical),
        cmocka_unit_test(a_pass_vouches_only_for_its_variant),
        cmocka_unit_test(a_driver_bug_that_only_deep_meets_is_a_warning_and_a_new_driver_ends_it),
        cmocka_unit_test(quick_does_not_close_a_crash_of_deep),
        cmocka_unit_test(a_crash_that_a_run_has_just_met_is_not_tried_again),
        cmocka_unit_test(reruns_that_never_happen_excuse_a_fault_for_an_hour),
        cmocka_unit_test(a_generated_kernel_whose_fault_did_not_repeat_is_critical_at_once),
        cmocka_unit_test(a_warning_hides_no_missing_card),
        cmocka_unit_test(a_device_that_gets_no_runs_is_not_ok),
        cmocka_unit_test(a_run_that_was_mostly_busy_makes_nothing_fresh),
        cmocka_unit_test(the_latest_results_are_of_the_last_whole_quick_run_and_outlive_a_restart),
        cmocka_unit_test(the_kept_text_of_the_status_is_never_out_of_date),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
