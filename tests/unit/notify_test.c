/* Which changes become messages, and how messages wait, on a simulated clock. */
#include "tests/unit/simulation.h"

#include "common/util/clock.h"
#include "daemon/bulletin.h"

enum { HOUR = 3600, STEP = 30 };

static void open_rig(Simulation *simulation, size_t present) {
    simulation_open(simulation, present);
    simulation->config.notify.command = xstrdup("/bin/true");
}

static void run_for(Simulation *simulation, int64_t seconds) {
    for (; seconds > 0; seconds -= STEP) {
        simulation_step(simulation, 0);
        bulletin_update(&simulation->rig, random_next(&simulation->random), simulation->now);
        simulation->now.wall += STEP;
        simulation->now.monotonic_ns += STEP * NS_PER_SECOND;
    }
}

static const char *or_dash(const json_t *object, const char *key) {
    return json_get_text(object, key) ? json_get_text(object, key) : "-";
}

/* Takes the waiting messages, each as "ok>failing acme-a:ok>failing;". */
static void assert_told(Simulation *simulation, const char *expected) {
    json_t *messages = simulation->rig.outbox.boxes[TARGET_COMMAND].messages, *message, *change;
    Text told = {0};
    size_t i, k;
    json_array_foreach(messages, i, message) {
        text_printf(&told, "%s>%s", or_dash(message, "previous"), or_dash(message, "state"));
        json_array_foreach(json_object_get(message, "changes"), k, change) {
            text_printf(&told, " %s:%s>%s", or_dash(change, "id"), or_dash(change, "previous"),
                        or_dash(change, "state"));
        }
        text_add(&told, ";");
    }
    assert_string_equal(told.bytes ? told.bytes : "", expected);
    free(told.bytes);
    json_array_clear(messages);
    simulation->rig.outbox.unsaved = true;
}

static void restart_after(Simulation *simulation, int64_t seconds) {
    simulation->now.wall += seconds;
    simulation_restart(simulation);
    bulletin_update(&simulation->rig, 1, simulation->now);
    run_for(simulation, HOUR);
}

TEST(a_healthy_rig_is_silent_at_its_first_start_and_after_any_stop) {
    Simulation simulation;
    open_rig(&simulation, 4);
    run_for(&simulation, HOUR);
    restart_after(&simulation, 1);
    restart_after(&simulation, 30 * 24 * HOUR);
    simulation_assert(&simulation, 3, STATE_OK, "passed");
    assert_told(&simulation, "");
    simulation_close(&simulation);
}

TEST(trouble_is_told_once_and_a_restart_does_not_repeat_it) {
    Simulation simulation;
    open_rig(&simulation, 3);
    run_for(&simulation, HOUR);
    simulation.cards[0].present = simulation.cards[1].present = false;
    run_for(&simulation, HOUR);
    assert_told(&simulation, "ok>missing acme-a:ok>missing acme-b:ok>missing;");
    simulation.cards[2].outcomes = "fp";
    run_for(&simulation, HOUR);
    assert_told(&simulation, "missing>failing acme-c:ok>failing;");
    restart_after(&simulation, 1);
    restart_after(&simulation, 24 * HOUR);
    assert_told(&simulation, "");

    /* It comes back stale, which its run ends. */
    simulation.cards[0].present = true;
    restart_after(&simulation, 1);
    assert_told(&simulation, "failing>failing acme-a:missing>ok;");
    rig_forget(&simulation.rig, simulation_device(&simulation, 1), simulation.now.wall);
    run_for(&simulation, STEP);
    assert_told(&simulation, "failing>failing acme-b:missing>-;");
    simulation_close(&simulation);
}

TEST(a_new_card_is_news_only_if_it_is_bad) {
    Simulation simulation;
    open_rig(&simulation, 1);
    simulation.cards[0].busy = true;
    run_for(&simulation, 2 * HOUR);
    simulation.cards[0].busy = false;
    simulation.cards[1].present = true;
    run_for(&simulation, HOUR);
    assert_told(&simulation, "");
    simulation.cards[2].present = true;
    simulation.cards[2].outcomes = "ss";
    run_for(&simulation, HOUR);
    assert_told(&simulation, "ok>untested acme-c:->untested;");
    simulation_close(&simulation);
}

TEST(the_rig_has_states_of_its_own) {
    Simulation simulation;
    open_rig(&simulation, 0);
    run_for(&simulation, HOUR);
    restart_after(&simulation, 1);
    assert_told(&simulation, "->untested;");
    simulation.cards[0].present = true;
    run_for(&simulation, HOUR);
    assert_told(&simulation, "untested>ok;");
    simulation.config.expected_gpus = 2;
    restart_after(&simulation, 1);
    assert_told(&simulation, "ok>missing;");
    simulation_close(&simulation);
}

TEST(stale_is_told_when_the_run_that_should_end_it_does_not_come) {
    Simulation simulation;
    open_rig(&simulation, 1);
    run_for(&simulation, HOUR);
    simulation.now.wall += 24 * HOUR;
    simulation_device(&simulation, 0)->turn.waiting = true;
    for (int seconds = 0; seconds < BULLETIN_PATIENCE_SECONDS; seconds++) {
        bulletin_update(&simulation.rig, 1, simulation.now);
        simulation.now.monotonic_ns += NS_PER_SECOND;
    }
    assert_told(&simulation, "");
    bulletin_update(&simulation.rig, 1, simulation.now);
    assert_told(&simulation, "ok>stale acme-a:ok>stale;");
    simulation_close(&simulation);
}

typedef struct {
    Outbox outbox;
    NotifySettings settings;
    Journal journal;
} Office;

static Office open_office(size_t messages) {
    Office office = {outbox_from_json(NULL), notify_settings_defaults(), journal_new(0)};
    office.settings.command = xstrdup("/bin/true");
    office.settings.webhook = xstrdup("http://127.0.0.1/");
    while (messages--)
        outbox_post(&office.outbox, &office.settings, json_object(), &office.journal);
    office.outbox.cleared_to_send = office.outbox.newest;
    return office;
}

static void close_office(Office *office) {
    outbox_clear(&office->outbox);
    notify_settings_clear(&office->settings);
    journal_clear(&office->journal);
}

static int64_t due(const Office *office, Target target) {
    return json_get_integer(outbox_due(&office->outbox, target, INT64_MAX), "sequence", 0);
}

static void try_command(Office *office, int64_t sequence, DeliveryFate fate) {
    DeliveryEnd end = {.fate = fate, .how = {"said no"}};
    outbox_take_attempt(&office->outbox, &office->settings,
                        (Attempt){TARGET_COMMAND, sequence, &end, 0, SIMULATED_START, 0}, &office->journal);
}

TEST(waits_double_up_to_a_limit_and_an_unreachable_target_loses_nothing) {
    static const int64_t waits[] = {10, 20, 40, 80, 160, 320, 640, 900};
    Office office = open_office(2);
    for (size_t i = 0; i < 100; i++) {
        try_command(&office, 1, DELIVERY_FAILED);
        int64_t wait_ns = waits[i < COUNT_OF(waits) ? i : COUNT_OF(waits) - 1] * NS_PER_SECOND;
        assert_null(outbox_due(&office.outbox, TARGET_COMMAND, wait_ns - 1));
        assert_non_null(outbox_due(&office.outbox, TARGET_COMMAND, wait_ns));
        assert_non_null(outbox_due(&office.outbox, TARGET_WEBHOOK, 0));
        json_t *problems = json_array();
        outbox_add_problems(&office.outbox, problems);
        assert_int_equal(json_array_size(problems), i >= 2);
        json_decref(problems);
    }
    assert_int_equal(due(&office, TARGET_COMMAND), 1);
    try_command(&office, 1, DELIVERY_DONE);
    assert_non_null(outbox_due(&office.outbox, TARGET_COMMAND, 0));
    assert_int_equal(due(&office, TARGET_COMMAND), 2);
    assert_int_equal(due(&office, TARGET_WEBHOOK), 1);
    close_office(&office);
}

TEST(a_refused_message_makes_way_for_a_newer_one_but_the_newest_stays) {
    Office office = open_office(2);
    for (int i = 0; i < OUTBOX_MAX_REFUSALS; i++) {
        assert_int_equal(due(&office, TARGET_COMMAND), 1);
        try_command(&office, 1, DELIVERY_REFUSED);
    }
    for (int i = 0; i < 10 * OUTBOX_MAX_REFUSALS; i++) {
        assert_int_equal(due(&office, TARGET_COMMAND), 2);
        try_command(&office, 2, DELIVERY_REFUSED);
    }
    assert_contains(office.journal.news.items[0], "is dropped");
    close_office(&office);
}

TEST(a_reload_ends_the_wait_even_while_an_attempt_is_being_made) {
    Office office = open_office(1);
    try_command(&office, 1, DELIVERY_FAILED);
    assert_null(outbox_due(&office.outbox, TARGET_COMMAND, 0));
    outbox_reconfigure(&office.outbox, &office.settings, &office.journal);
    assert_non_null(outbox_due(&office.outbox, TARGET_COMMAND, 0));
    try_command(&office, 1, DELIVERY_FAILED);
    assert_non_null(outbox_due(&office.outbox, TARGET_COMMAND, 0));
    close_office(&office);
}

TEST(the_queue_is_bounded_and_a_message_waits_until_it_is_stored) {
    Office office = open_office(OUTBOX_MAX_MESSAGES + 5);
    assert_int_equal(json_array_size(office.outbox.boxes[TARGET_COMMAND].messages), OUTBOX_MAX_MESSAGES);
    /* The first was on its way when it was dropped. */
    try_command(&office, 1, DELIVERY_DONE);
    assert_int_equal(due(&office, TARGET_COMMAND), 6);
    office.outbox.cleared_to_send = 5;
    assert_int_equal(due(&office, TARGET_COMMAND), 0);

    assert_true(notify_settings_read_webhook("none", &office.settings.webhook, &(Problem){0}));
    outbox_reconfigure(&office.outbox, &office.settings, &office.journal);
    assert_int_equal(json_array_size(office.outbox.boxes[TARGET_WEBHOOK].messages), 0);
    assert_int_equal(json_array_size(office.outbox.boxes[TARGET_COMMAND].messages), OUTBOX_MAX_MESSAGES);
    close_office(&office);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_healthy_rig_is_silent_at_its_first_start_and_after_any_stop),
        cmocka_unit_test(trouble_is_told_once_and_a_restart_does_not_repeat_it),
        cmocka_unit_test(a_new_card_is_news_only_if_it_is_bad),
        cmocka_unit_test(the_rig_has_states_of_its_own),
        cmocka_unit_test(stale_is_told_when_the_run_that_should_end_it_does_not_come),
        cmocka_unit_test(waits_double_up_to_a_limit_and_an_unreachable_target_loses_nothing),
        cmocka_unit_test(a_refused_message_makes_way_for_a_newer_one_but_the_newest_stays),
        cmocka_unit_test(a_reload_ends_the_wait_even_while_an_attempt_is_being_made),
        cmocka_unit_test(the_queue_is_bounded_and_a_message_waits_until_it_is_stored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
