/* Which changes become messages, and how messages wait, on a simulated clock. */
#include "tests/unit/simulation.h"

#include "common/util/clock.h"
#include "daemon/notify/changes.h"

enum { HOUR = 3600, STEP = 30 };

static void open_rig(Simulation *simulation, size_t present) {
    simulation_open(simulation, present);
    simulation->config.notify.command = xstrdup("/bin/true");
}

static void run_for(Simulation *simulation, int64_t seconds) {
    for (; seconds > 0; seconds -= STEP) {
        simulation_step(simulation, 0);
        changes_notify(&simulation->scheduler, &simulation->queue, random_next(&simulation->random),
                       simulation->now);
        simulation->now.wall += STEP;
        simulation->now.monotonic_ns += STEP * NS_PER_SECOND;
    }
}

static const char *or_dash(const json_t *object, const char *key) {
    return json_get_text(object, key) ? json_get_text(object, key) : "-";
}

/* Takes the waiting messages, each as "ok>failing acme-a:ok>failing;". */
static void assert_told(Simulation *simulation, const char *expected) {
    json_t *messages = simulation->queue.targets[TARGET_COMMAND].messages, *message, *change;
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
    simulation->queue.unsaved = true;
}

static void restart_after(Simulation *simulation, int64_t seconds) {
    simulation->now.wall += seconds;
    simulation_restart(simulation);
    changes_notify(&simulation->scheduler, &simulation->queue, 1, simulation->now);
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
    /* These reruns take over a minute, so the cause follows in a second message. */
    assert_told(&simulation, "missing>failing acme-c:ok>failing;failing>failing acme-c:failing>failing;");
    restart_after(&simulation, 1);
    restart_after(&simulation, 24 * HOUR);
    assert_told(&simulation, "");

    /* It comes back stale, which its run ends. */
    simulation.cards[0].present = true;
    restart_after(&simulation, 1);
    assert_told(&simulation, "failing>failing acme-a:missing>ok;");
    scheduler_forget(&simulation.scheduler, simulation_device(&simulation, 1), simulation.now.wall);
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
    simulation_schedule(&simulation, 0)->turn.waiting = true;
    for (int seconds = 0; seconds < CHANGES_DELAY_SECONDS; seconds++) {
        changes_notify(&simulation.scheduler, &simulation.queue, 1, simulation.now);
        simulation.now.monotonic_ns += NS_PER_SECOND;
    }
    assert_told(&simulation, "");
    changes_notify(&simulation.scheduler, &simulation.queue, 1, simulation.now);
    assert_told(&simulation, "ok>stale acme-a:ok>stale;");
    simulation_close(&simulation);
}

typedef struct {
    NotifyQueue queue;
    NotifySettings settings;
    LogLines log;
} Targets;

static Targets *open_targets(size_t messages) {
    Targets *given = xmalloc(sizeof *given);
    *given = (Targets){.settings = notify_settings_defaults()};
    given->settings.command = xstrdup("/bin/true");
    given->settings.webhook = xstrdup("http://127.0.0.1/");
    given->queue = notify_queue_new(NULL, &given->settings, &given->log);
    given->queue.reloads = 0;
    while (messages--)
        notify_queue_post(&given->queue, json_object());
    given->queue.cleared_to_send = given->queue.newest;
    return given;
}

static void close_targets(Targets *given) {
    notify_queue_clear(&given->queue);
    notify_settings_clear(&given->settings);
    log_lines_clear(&given->log);
    free(given);
}

static int64_t due(const Targets *given, Target target) {
    return json_get_integer(notify_queue_due(&given->queue, target, INT64_MAX), "sequence", 0);
}

static void try_command(Targets *given, int64_t sequence, DeliveryOutcome outcome) {
    DeliveryEnd end = {.outcome = outcome, .how = {"said no"}};
    notify_queue_take_attempt(&given->queue,
                              (DeliveryAttempt){TARGET_COMMAND, sequence, &end, 0, SIMULATED_START, 0});
}

TEST(waits_double_up_to_a_limit_and_an_unreachable_target_loses_nothing) {
    static const int64_t waits[] = {10, 20, 40, 80, 160, 320, 640, 900};
    Targets *given = open_targets(2);
    for (size_t i = 0; i < 100; i++) {
        try_command(given, 1, DELIVERY_FAILED);
        int64_t wait_ns = waits[i < COUNT_OF(waits) ? i : COUNT_OF(waits) - 1] * NS_PER_SECOND;
        assert_null(notify_queue_due(&given->queue, TARGET_COMMAND, wait_ns - 1));
        assert_non_null(notify_queue_due(&given->queue, TARGET_COMMAND, wait_ns));
        assert_non_null(notify_queue_due(&given->queue, TARGET_WEBHOOK, 0));
        json_t *problems = json_array();
        notify_queue_add_problems(&given->queue, problems);
        assert_int_equal(json_array_size(problems), i >= 2);
        json_decref(problems);
    }
    assert_int_equal(due(given, TARGET_COMMAND), 1);
    try_command(given, 1, DELIVERY_DONE);
    assert_non_null(notify_queue_due(&given->queue, TARGET_COMMAND, 0));
    assert_int_equal(due(given, TARGET_COMMAND), 2);
    assert_int_equal(due(given, TARGET_WEBHOOK), 1);
    close_targets(given);
}

TEST(a_refused_message_makes_way_for_a_newer_one_but_the_newest_stays) {
    Targets *given = open_targets(2);
    for (int i = 0; i < NOTIFY_MAX_REFUSALS; i++) {
        assert_int_equal(due(given, TARGET_COMMAND), 1);
        try_command(given, 1, DELIVERY_REFUSED);
    }
    for (int i = 0; i < 10 * NOTIFY_MAX_REFUSALS; i++) {
        assert_int_equal(due(given, TARGET_COMMAND), 2);
        try_command(given, 2, DELIVERY_REFUSED);
    }
    assert_contains(given->log.items[0].text, "is dropped");
    close_targets(given);
}

TEST(a_reload_ends_the_wait_even_while_an_attempt_is_being_made) {
    Targets *given = open_targets(1);
    try_command(given, 1, DELIVERY_FAILED);
    assert_null(notify_queue_due(&given->queue, TARGET_COMMAND, 0));
    notify_queue_reconfigure(&given->queue);
    assert_non_null(notify_queue_due(&given->queue, TARGET_COMMAND, 0));
    try_command(given, 1, DELIVERY_FAILED);
    assert_non_null(notify_queue_due(&given->queue, TARGET_COMMAND, 0));
    close_targets(given);
}

TEST(the_queue_is_bounded_and_a_message_waits_until_it_is_stored) {
    Targets *given = open_targets(NOTIFY_MAX_MESSAGES + 5);
    assert_int_equal(json_array_size(given->queue.targets[TARGET_COMMAND].messages), NOTIFY_MAX_MESSAGES);
    /* The first was on its way when it was dropped. */
    try_command(given, 1, DELIVERY_DONE);
    assert_int_equal(due(given, TARGET_COMMAND), 6);
    given->queue.cleared_to_send = 5;
    assert_int_equal(due(given, TARGET_COMMAND), 0);

    assert_true(notify_settings_read_webhook("none", &given->settings.webhook, &(Problem){0}));
    notify_queue_reconfigure(&given->queue);
    assert_int_equal(json_array_size(given->queue.targets[TARGET_WEBHOOK].messages), 0);
    assert_int_equal(json_array_size(given->queue.targets[TARGET_COMMAND].messages), NOTIFY_MAX_MESSAGES);
    close_targets(given);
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
