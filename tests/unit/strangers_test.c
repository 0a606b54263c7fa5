/* The rules by which another user of a GPU is told from ourselves, on made-up series of looks. */
#include "common/util/clock.h"
#include "kernels/card/strangers.h"
#include "tests/unit/unit.h"

static const Traits headless = {.lists_this_process = true, .idles_empty = true};
static const Traits desktop = {.lists_this_process = true, .idles_empty = true, .display = true};
static const OwnUse idle = {0}, working = {.working_ns = 100 * NS_PER_MS},
                    allocating = {.working_ns = 100 * NS_PER_MS, .allocated = true};
enum { NEVER = 100 };

static Use use(int64_t processes, int64_t mebibytes, int64_t load) {
    return (Use){.processes = processes, .used_memory = mebibytes * MEBIBYTE, .load = load};
}

/* How many such looks it takes to be certain. */
static int looks_before(Traits traits, Use seen) {
    Strangers strangers = strangers_new(traits);
    int count = 1;
    while (strangers_look_before(&strangers, &seen) != SIGHTING_CERTAIN && count < NEVER)
        count++;
    return count;
}

static int looks_during(Strangers *strangers, Use seen, OwnUse own) {
    int count = 1;
    while (strangers_look_during(strangers, &seen, own) != SIGHTING_CERTAIN && count < NEVER)
        count++;
    return count;
}

static Strangers found_free(Traits traits, Use seen) {
    Strangers strangers = strangers_new(traits);
    assert_int_equal(strangers_look_before(&strangers, &seen), SIGHTING_NONE);
    return strangers;
}

static void a_process_counts_at_once_and_load_or_memory_once_it_lasts(void **state) {
    (void)state;
    assert_int_equal(looks_before(headless, use(1, 400, 0)), 2);
    assert_int_equal(looks_before(headless, use(0, 400, 0)), 2 * LOOKS_PER_SECOND);
    assert_int_equal(looks_before(desktop, use(0, 900, 95)), 2 * LOOKS_PER_SECOND);
    assert_int_equal(looks_before(desktop, use(0, 900, 35)), NEVER);
    assert_int_equal(looks_before((Traits){0}, use(UNKNOWN, 900, UNKNOWN)), NEVER);
}

static void load_left_on_a_vacant_card_is_not_waited_for_or_blamed_later(void **state) {
    (void)state;
    Strangers strangers = found_free(headless, use(0, 0, 100));
    Use seen = use(1, 400, 100);
    for (int look = 0; look < LOOKS_REMEMBERED - 1; look++)
        assert_int_equal(strangers_look_during(&strangers, &seen, idle), SIGHTING_NONE);
}

static void our_own_process_memory_and_load_are_no_stranger(void **state) {
    (void)state;
    Strangers strangers = found_free(headless, use(0, 0, 0));
    assert_int_equal(looks_during(&strangers, use(1, 500, 0), idle), NEVER);
    assert_int_equal(looks_during(&strangers, use(1, 70000, 100), allocating), NEVER);
    assert_int_equal(looks_during(&strangers, use(1, 70000, 100), working), NEVER);
    assert_true(strangers.saw_itself);
    Use lingering = use(1, 500, 100);
    for (int look = 0; look < LOOKS_REMEMBERED; look++)
        assert_int_not_equal(strangers_look_during(&strangers, &lingering, idle), SIGHTING_CERTAIN);
}

static void an_arrival_is_seen_within_a_second_with_or_without_a_list(void **state) {
    (void)state;
    const Use arrivals[] = {use(2, 500, 0), use(0, 900, 0), use(0, 500, 100)};
    for (size_t i = 0; i < COUNT_OF(arrivals); i++) {
        Strangers strangers = found_free(headless, use(0, 0, 0));
        assert_int_equal(looks_during(&strangers, use(0, 500, 0), idle), NEVER);
        assert_true(strangers.saw_itself);
        assert_in_range(looks_during(&strangers, arrivals[i], idle), 2, LOOKS_PER_SECOND - 1);
    }
}

static void memory_that_rises_in_steps_adds_up(void **state) {
    (void)state;
    Strangers strangers = found_free(headless, use(0, 0, 0));
    assert_int_equal(looks_during(&strangers, use(0, 70000, 100), working), NEVER);
    assert_int_equal(looks_during(&strangers, use(0, 70200, 100), working), NEVER);
    assert_int_equal(looks_during(&strangers, use(0, 70400, 100), working), 2);
    assert_string_equal(strangers.reason, "another process holds 400 MiB of the GPU's memory");
}

static void a_desktop_may_take_memory_and_have_spikes(void **state) {
    (void)state;
    Strangers strangers = found_free(desktop, use(0, 900, 5));
    for (int look = 0; look < NEVER; look++) {
        Use seen = use(0, 900 + 50 * look, look % LOOKS_PER_SECOND < 4 ? 100 : 5);
        assert_int_not_equal(strangers_look_during(&strangers, &seen, idle), SIGHTING_CERTAIN);
    }
    assert_false(strangers.saw_itself);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_process_counts_at_once_and_load_or_memory_once_it_lasts),
        cmocka_unit_test(load_left_on_a_vacant_card_is_not_waited_for_or_blamed_later),
        cmocka_unit_test(our_own_process_memory_and_load_are_no_stranger),
        cmocka_unit_test(an_arrival_is_seen_within_a_second_with_or_without_a_list),
        cmocka_unit_test(memory_that_rises_in_steps_adds_up),
        cmocka_unit_test(a_desktop_may_take_memory_and_have_spikes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
