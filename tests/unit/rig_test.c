#include "tests/unit/samples.h"

#include "common/util/clock.h"
#include "daemon/api/status.h"
#include "daemon/health/rig_verdict.h"

static Config config = {.timing.interval_ns = 900 * NS_PER_SECOND};

static Rig *empty_rig(const char *selector) {
    config.devices = (char *)selector;
    config.expected_gpus = 0;
    return rig_open(&config, &(SystemIdentity){0}, &(Stored){0}, moment_now());
}

/* A discovery by the one driver, which lists a device for each letter. */
static void discover(Rig *rig, DriverState state, const char *letters) {
    Device devices[4];
    DriverReport driver = {.library = "libacme.so", .state = state, .problem = "it hangs"};
    Inventory inventory = {
        .devices = devices, .drivers = &driver, .driver_count = 1, .complete = state != DRIVER_PENDING};
    for (; *letters; letters++)
        devices[inventory.device_count++] = sample_device((char[]){*letters, '\0'}, "", "");
    rig_take_inventory(rig, &inventory, clock_wall_seconds());
}

static void finish_run_at(Rig *rig, const char *id, const char *outcomes, int64_t finished) {
    Run *run = sample_run(&rig_find(rig, id)->identity.device, outcomes, finished);
    rig_take_run(rig, rig_find(rig, id), run, NULL);
    run_free(run);
}

static void finish_run(Rig *rig, const char *id, const char *outcomes) {
    finish_run_at(rig, id, outcomes, clock_wall_seconds());
}

static void assert_verdict(const Rig *rig, State state, const char *reason) {
    Verdict verdict = rig_verdict(rig, clock_wall_seconds());
    assert_contains(verdict.reason, reason);
    assert_int_equal(verdict.state, state);
}

static void the_rig_is_as_bad_as_its_worst_device(void **state) {
    (void)state;
    Rig *rig = empty_rig("gpu");
    assert_verdict(rig, STATE_UNTESTED, "listing");
    discover(rig, DRIVER_OK, "abc");
    finish_run(rig, "acme-a", "p");
    assert_verdict(rig, STATE_UNTESTED, "2 of 3 devices are untested; acme-b");
    finish_run(rig, "acme-b", "p");
    finish_run(rig, "acme-c", "p");
    assert_verdict(rig, STATE_OK, "all 3 devices are ok");
    config.expected_gpus = 4;
    assert_verdict(rig, STATE_MISSING, "expected_gpus is 4, but only 3 have been seen");
    finish_run(rig, "acme-c", "f");
    assert_verdict(rig, STATE_FAILING, "1 of 3 devices is failing; acme-c: fail in family.c0");
    rig_close(rig);
}

static void a_device_is_missing_only_once_its_driver_has_answered(void **state) {
    (void)state;
    Rig *rig = empty_rig("gpu");
    discover(rig, DRIVER_OK, "a");
    finish_run(rig, "acme-a", "p");
    discover(rig, DRIVER_PENDING, "");
    assert_verdict(rig, STATE_OK, "acme-a is ok");
    assert_true(rig->devices[0].awaited);

    discover(rig, DRIVER_BROKEN, "");
    assert_verdict(rig, STATE_MISSING, "acme-a is missing");
    discover(rig, DRIVER_PENDING, "");
    assert_verdict(rig, STATE_MISSING, "acme-a is missing");
    assert_same_json(json_text_list(&rig->driver_problems), json_pack("[s]", "libacme.so: it hangs"));

    discover(rig, DRIVER_OK, "a");
    assert_verdict(rig, STATE_OK, "acme-a is ok");
    assert_int_equal(rig->driver_problems.count, 0);
    rig_close(rig);
}

static void an_excluded_device_has_no_place_and_no_say(void **state) {
    (void)state;
    Rig *rig = empty_rig("!acme-a");
    discover(rig, DRIVER_OK, "ab");
    assert_false(rig_is_testable(rig_find(rig, "acme-a")));
    config.timing.stagger_ns = NS_PER_SECOND;
    Scheduler scheduler = scheduler_new(rig, NULL, 1, (Moment){0});
    assert_int_equal(scheduler_next_quick(&scheduler, rig_find(rig, "acme-b"), 0), 0);
    scheduler_clear(&scheduler);
    finish_run(rig, "acme-b", "p");
    discover(rig, DRIVER_OK, "b");
    assert_verdict(rig, STATE_OK, "acme-b is ok");
    rig_close(rig);
}

static void runs_that_test_nothing_do_not_keep_a_device_fresh(void **state) {
    (void)state;
    Rig *rig = empty_rig("gpu");
    discover(rig, DRIVER_OK, "a");
    finish_run_at(rig, "acme-a", "p", clock_wall_seconds() - 9000);
    finish_run(rig, "acme-a", "s");
    assert_verdict(rig, STATE_STALE, "last tested");
    rig_close(rig);
}

static void status_lists_the_worst_first_and_names_a_stuck_worker(void **state) {
    (void)state;
    Rig *rig = empty_rig("gpu");
    discover(rig, DRIVER_OK, "dbca");
    finish_run(rig, "acme-a", "p");
    finish_run(rig, "acme-c", "t");
    rig_find(rig, "acme-c")->record.stuck_worker = 4321;
    Scheduler scheduler = scheduler_new(rig, NULL, 1, moment_now());
    Problem problem;
    Setup setup = {.defects = known_defects_open(NULL, &problem)};
    json_t *status = status_to_json(&(StatusSources){&setup, &scheduler, &(NotifyQueue){0}}),
           *devices = json_object_get(status, "devices");
    const char *args[] = {"acme-c", "acme-b", "acme-d", "acme-a"};
    for (size_t i = 0; i < COUNT_OF(args); i++) {
        assert_string_equal(json_get_text(json_array_get(devices, i), "id"), args[i]);
        assert_int_equal(json_is_null(json_object_get(json_array_get(devices, i), "next_run")), i == 0);
    }
    assert_contains(json_string_value(json_array_get(json_object_get(status, "problems"), 0)),
                    "acme-c is not tested while its worker (pid 4321)");
    json_decref(status);
    known_defects_close(setup.defects);
    scheduler_clear(&scheduler);
    rig_close(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rig_is_as_bad_as_its_worst_device),
        cmocka_unit_test(a_device_is_missing_only_once_its_driver_has_answered),
        cmocka_unit_test(an_excluded_device_has_no_place_and_no_say),
        cmocka_unit_test(runs_that_test_nothing_do_not_keep_a_device_fresh),
        cmocka_unit_test(status_lists_the_worst_first_and_names_a_stuck_worker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
