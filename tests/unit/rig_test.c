#include "tests/unit/samples.h"

#include "common/util/clock.h"
#include "daemon/standing.h"
#include "daemon/status.h"

static Config config = {.timing.interval_ns = 900 * NS_PER_SECOND};

static Rig empty_rig(const char *selector) {
    config.devices = (char *)selector;
    config.expected_gpus = 0;
    return rig_new(&config, &(Stored){0}, 1, moment_now());
}

/* A survey of the one driver, which lists a device for each letter. */
static void survey(Rig *rig, DriverState state, const char *letters) {
    Device devices[4];
    DriverReport driver = {.library = "libacme.so", .state = state, .problem = "it hangs"};
    Inventory inventory = {
        .devices = devices, .drivers = &driver, .driver_count = 1, .complete = state != DRIVER_PENDING};
    for (; *letters; letters++)
        devices[inventory.device_count++] = sample_device((char[]){*letters, '\0'}, "", "");
    rig_apply_survey(rig, &inventory, clock_wall_seconds());
}

static void finish_run(Rig *rig, const char *id, const char *outcomes) {
    rig_apply_run(rig, sample_run(&rig_find(rig, id)->sighting.device, outcomes, clock_wall_seconds()),
                  moment_now());
}

static void assert_verdict(const Rig *rig, State state, const char *reason) {
    Verdict verdict = standing_of_rig(rig, clock_wall_seconds());
    assert_contains(verdict.reason, reason);
    assert_int_equal(verdict.state, state);
}

static void the_rig_is_as_bad_as_its_worst_device(void **state) {
    (void)state;
    Rig rig = empty_rig("gpu");
    assert_verdict(&rig, STATE_UNTESTED, "listing");
    survey(&rig, DRIVER_OK, "abc");
    finish_run(&rig, "acme-a", "p");
    assert_verdict(&rig, STATE_UNTESTED, "2 of 3 devices are untested; acme-b");
    finish_run(&rig, "acme-b", "p");
    finish_run(&rig, "acme-c", "p");
    assert_verdict(&rig, STATE_OK, "all 3 devices are ok");
    config.expected_gpus = 4;
    assert_verdict(&rig, STATE_MISSING, "expected_gpus is 4, but only 3 have been seen");
    finish_run(&rig, "acme-c", "f");
    assert_verdict(&rig, STATE_FAILING, "1 of 3 devices is failing; acme-c: fail in family.c0");
    rig_clear(&rig);
}

static void a_device_is_missing_only_once_its_driver_has_answered(void **state) {
    (void)state;
    Rig rig = empty_rig("gpu");
    survey(&rig, DRIVER_OK, "a");
    finish_run(&rig, "acme-a", "p");
    survey(&rig, DRIVER_PENDING, "");
    assert_verdict(&rig, STATE_OK, "acme-a is ok");
    assert_true(rig.devices[0].awaited);

    survey(&rig, DRIVER_BROKEN, "");
    assert_verdict(&rig, STATE_MISSING, "acme-a is missing");
    survey(&rig, DRIVER_PENDING, "");
    assert_verdict(&rig, STATE_MISSING, "acme-a is missing");
    assert_same_json(json_text_list(&rig.driver_problems), json_pack("[s]", "libacme.so: it hangs"));

    survey(&rig, DRIVER_OK, "a");
    assert_verdict(&rig, STATE_OK, "acme-a is ok");
    assert_int_equal(rig.driver_problems.count, 0);
    rig_clear(&rig);
}

static void an_excluded_device_has_no_place_and_no_say(void **state) {
    (void)state;
    Rig rig = empty_rig("!acme-a");
    survey(&rig, DRIVER_OK, "ab");
    assert_false(rig_is_testable(rig_find(&rig, "acme-a")));
    assert_int_equal(rig_find(&rig, "acme-b")->place.index, 0);
    finish_run(&rig, "acme-b", "p");
    survey(&rig, DRIVER_OK, "b");
    assert_verdict(&rig, STATE_OK, "acme-b is ok");
    rig_clear(&rig);
}

static void runs_that_test_nothing_do_not_keep_a_device_fresh(void **state) {
    (void)state;
    Rig rig = empty_rig("gpu");
    survey(&rig, DRIVER_OK, "a");
    rig_apply_run(&rig, sample_run(&rig.devices[0].sighting.device, "p", clock_wall_seconds() - 9000),
                  moment_now());
    finish_run(&rig, "acme-a", "s");
    assert_verdict(&rig, STATE_STALE, "last tested");
    rig_clear(&rig);
}

static void status_lists_the_worst_first_and_names_a_stuck_worker(void **state) {
    (void)state;
    Rig rig = empty_rig("gpu");
    survey(&rig, DRIVER_OK, "dbca");
    finish_run(&rig, "acme-a", "p");
    finish_run(&rig, "acme-c", "t");
    rig_find(&rig, "acme-c")->dossier.stuck_worker = 4321;
    json_t *status = status_to_json(&rig), *devices = json_object_get(status, "devices");
    const char *order[] = {"acme-c", "acme-b", "acme-d", "acme-a"};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        assert_string_equal(json_get_text(json_array_get(devices, i), "id"), order[i]);
        assert_int_equal(json_is_null(json_object_get(json_array_get(devices, i), "next_run")), i == 0);
    }
    assert_contains(json_string_value(json_array_get(json_object_get(status, "problems"), 0)),
                    "acme-c is not tested while its worker (pid 4321)");
    json_decref(status);
    rig_clear(&rig);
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
