#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/event_loop.h"
#include "cli/terminal.h"
#include "common/util/clock.h"
#include "common/util/log.h"
#include "common/util/paths.h"
#include "common/util/random.h"
#include "daemon/notify/delivery.h"
#include "settings/config.h"

typedef struct {
    Delivery *delivery; /* NULL if the target is not configured */
    DeliveryEnd end;
    bool ended;
} TestDelivery;

static void on_end(const DeliveryEnd *end, void *context) {
    TestDelivery *attempt = context;
    attempt->end = *end;
    attempt->ended = true;
}

/* It has every member of a real message, so that a script or a template can be tried on it. */
static json_t *test_message(void) {
    json_t *message =
        delivery_new_message("test", "this is a test of its notifications, and says nothing of the GPUs",
                             random_fresh_seed(), clock_wall_seconds());
    json_object_update_new(message, json_pack("{ss sn ss s[] si}", "state", "test", "previous", "reason",
                                              "gpuvet notify-test was run", "changes", "sequence", 0));
    return message;
}

/* False if it was interrupted. */
static bool try_targets(const NotifySettings *settings, const json_t *message, TestDelivery *attempts) {
    sd_event *loop = event_loop_open();
    bool whole = loop;
    for (Target target = 0; loop && target < TARGET_COUNT; target++)
        if (notify_settings_has(settings, target))
            attempts[target].delivery =
                delivery_open(loop, settings, target, message, on_end, &attempts[target]);
    for (TestDelivery *attempt = attempts; attempt < attempts + TARGET_COUNT; attempt++) {
        whole = whole && (!attempt->delivery || event_loop_wait(loop, &attempt->ended));
        delivery_close(attempt->delivery);
    }
    event_loop_close(loop);
    return whole;
}

static json_t *attempt_to_json(const TestDelivery *attempt) {
    if (!attempt->ended)
        return json_null();
    return json_pack("{sb so so}", "delivered", attempt->end.outcome == DELIVERY_DONE, "how",
                     json_text(attempt->end.how.text), "stderr",
                     json_text_or_null(attempt->end.stderr_tail.text));
}

static void add_attempt(Text *out, Target target, const TestDelivery *attempt) {
    Display display = terminal_display(STDOUT_FILENO);
    text_printf(out, "%s: ", notify_target_name(target));
    if (!attempt->ended) {
        text_add(out, "not configured\n");
        return;
    }
    bool delivered = attempt->end.outcome == DELIVERY_DONE;
    display_add(out, display, delivered ? STYLE_GOOD : STYLE_BAD, delivered ? "delivered" : "FAILED");
    text_printf(out, "; it %s\n", attempt->end.how.text);
    if (*attempt->end.stderr_tail.text)
        display_paragraph(out, display, STYLE_DIM, 2, attempt->end.stderr_tail.text);
}

static ExitStatus test_targets(const Options *options, const NotifySettings *settings, Text *out) {
    TestDelivery attempts[TARGET_COUNT] = {0};
    json_t *message = test_message();
    if (!try_targets(settings, message, attempts)) {
        json_decref(message);
        return EXIT_NO_ANSWER;
    }
    json_t *answer = json_pack("{so}", "message", message);
    ExitStatus status = EXIT_OK;
    for (Target target = 0; target < TARGET_COUNT; target++) {
        if (attempts[target].ended && attempts[target].end.outcome != DELIVERY_DONE)
            status = EXIT_FAULT;
        json_object_set_new(answer, notify_target_name(target), attempt_to_json(&attempts[target]));
        if (!options->json)
            add_attempt(out, target, &attempts[target]);
    }
    if (options->json)
        terminal_add_json(out, answer);
    else
        json_decref(answer);
    return status;
}

static ExitStatus test_notifications(const Options *options, Text *out) {
    Config config = config_defaults();
    Problem problem;
    ExitStatus status = EXIT_USAGE;
    if (!config_read_file(&config, options->config, CONFIG_NOTIFY, &problem) ||
        !notify_settings_load_file(&config.notify, &problem)) {
        log_error("%s", problem.text);
    } else if (config.notify.command || config.notify.webhook) {
        status = test_targets(options, &config.notify, out);
    } else {
        char *usual = paths_configuration("gpuvet.ini");
        log_error("there is nothing to try; set command or webhook under [notify] in %s",
                  options->config ? options->config : usual);
        free(usual);
        status = EXIT_NO_ANSWER;
    }
    config_clear(&config);
    return status;
}

const Command notify_test_command = {
    .name = "notify-test",
    .summary = "Send a test message to the configured command and webhook",
    .details = "Each is tried once, as the daemon would, but as you and without the daemon. To try them with "
               "its rights, put `sudo -u gpuvet` in front.\n"
               "Exit status: 0 if each took the message, 1 if one did not, 2 on wrong usage or a wrong "
               "setting, 3 if neither is configured.",
    .flags =
        (const Flag[]){
            {FLAG_CONFIG, "The daemon's configuration file, if it is not the usual one."},
            {FLAG_JSON, "Print {\"message\", \"command\", \"webhook\"}."},
            {0},
        },
    .execute = test_notifications,
};
