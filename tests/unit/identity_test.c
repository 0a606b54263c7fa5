#include "tests/unit/samples.h"

#include "daemon/state/identity.h"

static KnownDevice seen(const char *uuid, const char *pci, const char *ordinal) {
    Device device = sample_device(uuid, pci, ordinal);
    return identity_first(NULL, 0, &device, 100);
}

static size_t match_one(const KnownDevice *known, size_t count, Device found) {
    size_t match;
    identity_match(known, count, &found, 1, &match);
    return match;
}

static void the_strongest_shared_key_decides(void **state) {
    (void)state;
    static const struct {
        const char *before[3], *after[3];
        bool same;
    } cases[] = {
        {{"u1", "p1", "o0"}, {"u1", "p2", "o1"}, true},  /* moved to another slot */
        {{"u1", "p1", "o0"}, {"u2", "p1", "o0"}, false}, /* swapped for another card */
        {{"", "p1", "o0"}, {"u1", "p1", "o1"}, true},    /* gained a UUID */
        {{"u1", "p1", "o0"}, {"", "p1", "o1"}, true},    /* lost it */
        {{"", "p1", "o0"}, {"", "p2", "o0"}, false},     /* another slot, and no UUID to follow */
        {{"", "", "o0"}, {"u1", "p1", "o0"}, true},      /* gained both */
        {{"u1", "", "o0"}, {"", "p1", "o0"}, true},      /* traded one for the other */
        {{"u1", "", "o0"}, {"u2", "", "o0"}, false},     {{"", "", "o0"}, {"", "", "o1"}, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        KnownDevice known = seen(cases[i].before[0], cases[i].before[1], cases[i].before[2]);
        Device found = sample_device(cases[i].after[0], cases[i].after[1], cases[i].after[2]);
        assert_int_equal(match_one(&known, 1, found), cases[i].same ? 0 : IDENTITY_NEW);
    }
}

static void one_card_under_two_platforms_is_two_devices(void **state) {
    (void)state;
    KnownDevice known = seen("u1", "p1", "o0");
    Device found = known.device;
    text_copy_line(found.platform_key, sizeof found.platform_key, "other");
    assert_int_equal(match_one(&known, 1, found), IDENTITY_NEW);
}

static void a_strong_key_chooses_before_an_earlier_weak_one(void **state) {
    (void)state;
    KnownDevice known = seen("u1", "p1", "o0");
    Device found[] = {sample_device("", "", "o0"), sample_device("", "p1", "o1"),
                      sample_device("u1", "p2", "o2")};
    size_t matches[3];
    identity_match(&known, 1, found, 3, matches);
    assert_int_equal(matches[0], IDENTITY_NEW);
    assert_int_equal(matches[1], IDENTITY_NEW);
    assert_int_equal(matches[2], 0);
}

static void a_slot_goes_to_the_card_last_seen_in_it(void **state) {
    (void)state;
    KnownDevice known[] = {seen("u1", "p1", "o0"), seen("u2", "p1", "o0")};
    known[1].last_seen++;
    assert_int_equal(match_one(known, 2, sample_device("", "p1", "o0")), 1);
}

static void two_installs_of_a_driver_keep_their_own_devices(void **state) {
    (void)state;
    KnownDevice known[] = {seen("", "", "o0"), seen("", "", "o0")};
    text_copy_line(known[1].device.library, sizeof known[1].device.library, "/opt/libacme.so");
    assert_int_equal(match_one(known, 2, known[1].device), 1);
    assert_int_equal(match_one(known, 2, known[0].device), 0);
}

static void the_id_and_lost_keys_outlive_upgrades(void **state) {
    (void)state;
    KnownDevice known = seen("", "p1", "o0");
    Device gained = sample_device("u1", "p1", "o0"), lost = sample_device("", "", "o1");
    identity_update(&known, &gained, 200);
    identity_update(&known, &lost, 300);
    assert_string_equal(known.device.id, "acme-p1");
    assert_string_equal(known.device.keys[KEY_UUID], "");
    assert_int_equal(known.last_seen, 300);
    assert_int_equal(match_one(&known, 1, sample_device("u1", "p7", "o7")), 0);
    assert_int_equal(match_one(&known, 1, sample_device("u2", "p1", "o1")), IDENTITY_NEW);
}

static void a_new_device_never_takes_an_id_in_use(void **state) {
    (void)state;
    Device found = sample_device("", "p1", "o0");
    KnownDevice known[2] = {seen("", "p1", "o0")};
    known[1] = identity_first(known, 1, &found, 100);
    assert_string_equal(known[1].device.id, "acme-p1-2");
    KnownDevice third = identity_first(known, 2, &found, 100);
    assert_string_equal(third.device.id, "acme-p1-3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_strongest_shared_key_decides),
        cmocka_unit_test(one_card_under_two_platforms_is_two_devices),
        cmocka_unit_test(a_strong_key_chooses_before_an_earlier_weak_one),
        cmocka_unit_test(a_slot_goes_to_the_card_last_seen_in_it),
        cmocka_unit_test(two_installs_of_a_driver_keep_their_own_devices),
        cmocka_unit_test(the_id_and_lost_keys_outlive_upgrades),
        cmocka_unit_test(a_new_device_never_takes_an_id_in_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
