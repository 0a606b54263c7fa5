/* How another user of a GPU is told from this process, on made-up series of samples. */
#include "common/util/clock.h"
#include "kernels/sensors/other_users.h"
#include "tests/unit/unit.h"

static const CardTraits headless = {.lists_this_process = true, .idles_empty = true};
static const CardTraits desktop = {.lists_this_process = true, .idles_empty = true, .display = true};
static const OwnUsage idle = {0}, working = {.working_ns = 100 * NS_PER_MS},
                      allocating = {.working_ns = 100 * NS_PER_MS, .allocated = true};
enum { NEVER = 100 };

static CardUsage use(int64_t processes, int64_t mebibytes, int64_t load) {
    return (CardUsage){.processes = processes, .used_memory = mebibytes * MEBIBYTE, .load = load};
}

/* How many such samples it takes to be certain. */
static int samples_before(CardTraits traits, CardUsage seen) {
    OtherUsers others = other_users_new(traits, SHARE_NEVER);
    int count = 1;
    while (other_users_sample_before(&others, &seen) != USE_CERTAIN && count < NEVER)
        count++;
    return count;
}

static int samples_during(OtherUsers *others, CardUsage seen, OwnUsage own) {
    int count = 1;
    while (other_users_sample_during(others, &seen, own) != USE_CERTAIN && count < NEVER)
        count++;
    return count;
}

static OtherUsers found_free(CardTraits traits, CardUsage seen) {
    OtherUsers others = other_users_new(traits, SHARE_NEVER);
    assert_int_equal(other_users_sample_before(&others, &seen), USE_NONE);
    return others;
}

static void a_process_counts_at_once_and_load_or_memory_once_it_lasts(void **state) {
    (void)state;
    assert_int_equal(samples_before(headless, use(1, 400, 0)), 2);
    assert_int_equal(samples_before(headless, use(0, 400, 0)), 2 * SAMPLES_PER_SECOND);
    assert_int_equal(samples_before(desktop, use(0, 900, 95)), 2 * SAMPLES_PER_SECOND);
    assert_int_equal(samples_before(desktop, use(0, 900, 35)), NEVER);
    assert_int_equal(samples_before((CardTraits){0}, use(UNKNOWN, 900, UNKNOWN)), NEVER);
}

static void load_left_on_a_vacant_card_is_not_waited_for_or_blamed_later(void **state) {
    (void)state;
    OtherUsers others = found_free(headless, use(0, 0, 100));
    CardUsage seen = use(1, 400, 100);
    for (int sample = 0; sample < SAMPLES_REMEMBERED - 1; sample++)
        assert_int_equal(other_users_sample_during(&others, &seen, idle), USE_NONE);
}

static void our_own_process_memory_and_load_are_no_stranger(void **state) {
    (void)state;
    OtherUsers others = found_free(headless, use(0, 0, 0));
    assert_int_equal(samples_during(&others, use(1, 500, 0), idle), NEVER);
    assert_int_equal(samples_during(&others, use(1, 70000, 100), allocating), NEVER);
    assert_int_equal(samples_during(&others, use(1, 70000, 100), working), NEVER);
    assert_true(others.saw_itself);
    CardUsage lingering = use(1, 500, 100);
    for (int sample = 0; sample < SAMPLES_REMEMBERED; sample++)
        assert_int_not_equal(other_users_sample_during(&others, &lingering, idle), USE_CERTAIN);
}

static void an_arrival_is_seen_within_a_second_with_or_without_a_list(void **state) {
    (void)state;
    const CardUsage arrivals[] = {use(2, 500, 0), use(0, 900, 0), use(0, 500, 100)};
    for (size_t i = 0; i < COUNT_OF(arrivals); i++) {
        OtherUsers others = found_free(headless, use(0, 0, 0));
        assert_int_equal(samples_during(&others, use(0, 500, 0), idle), NEVER);
        assert_true(others.saw_itself);
        assert_in_range(samples_during(&others, arrivals[i], idle), 2, SAMPLES_PER_SECOND - 1);
    }
}

static void memory_that_rises_in_steps_adds_up(void **state) {
    (void)state;
    OtherUsers others = found_free(headless, use(0, 0, 0));
    assert_int_equal(samples_during(&others, use(0, 70000, 100), working), NEVER);
    assert_int_equal(samples_during(&others, use(0, 70200, 100), working), NEVER);
    assert_int_equal(samples_during(&others, use(0, 70400, 100), working), 2);
    assert_string_equal(others.reason, "another process holds 400 MiB of the GPU's memory");
}

static void a_desktop_may_take_memory_and_have_spikes(void **state) {
    (void)state;
    OtherUsers others = found_free(desktop, use(0, 900, 5));
    for (int sample = 0; sample < NEVER; sample++) {
        CardUsage seen = use(0, 900 + 50 * sample, sample % SAMPLES_PER_SECOND < 4 ? 100 : 5);
        assert_int_not_equal(other_users_sample_during(&others, &seen, idle), USE_CERTAIN);
    }
    assert_false(others.saw_itself);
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
