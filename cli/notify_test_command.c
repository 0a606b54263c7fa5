#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/local_daemon.h"
#include "cli/loop.h"
#include "cli/terminal.h"
#include "common/util/clock.h"
#include "common/util/log.h"
#include "common/util/paths.h"
#include "common/util/random.h"
#include "daemon/notify/delivery.h"

typedef struct {
    Delivery *delivery; /* NULL if the target is not configured */
    DeliveryEnd end;
    bool ended;
} Trial;

static void on_end(const DeliveryEnd *end, void *context) {
    Trial *trial = context;
    trial->end = *end;
    trial->ended = true;
}

/* With every member of a real one, so that a script or a template can be tried on it. */
static json_t *test_message(void) {
    json_t *message =
        delivery_new_message("test", "this is a test of its notifications, and says nothing of the GPUs",
                             random_fresh_seed(), clock_wall_seconds());
    json_object_update_new(message, json_pack("{ss sn ss s[] si}", "state", "test", "previous", "reason",
                                              "gpuvet notify-test was run", "changes", "sequence", 0));
    return message;
}

/* False if it was interrupted. */
static bool try_targets(const NotifySettings *settings, const json_t *message, Trial *trials) {
    sd_event *loop = loop_open();
    bool whole = loop;
    for (Target target = 0; loop && target < TARGET_COUNT; target++)
        if (notify_settings_has(settings, target))
            trials[target].delivery = delivery_open(loop, settings, target, message, on_end, &trials[target]);
    for (Trial *trial = trials; trial < trials + TARGET_COUNT; trial++) {
        whole = whole && (!trial->delivery || loop_wait(loop, &trial->ended));
        delivery_close(trial->delivery);
    }
    loop_close(loop);
    return whole;
}

static json_t *trial_to_json(const Trial *trial) {
    if (!trial->ended)
        return json_null();
    return json_pack("{sb so so}", "delivered", trial->end.fate == DELIVERY_DONE, "how",
                     json_text(trial->end.how.text), "stderr", json_text_or_null(trial->end.last_words.text));
}

static void add_trial(Text *out, Target target, const Trial *trial) {
    Display display = terminal_display(STDOUT_FILENO);
    text_printf(out, "%s: ", notify_target_name(target));
    if (!trial->ended) {
        text_add(out, "not configured\n");
        return;
    }
    bool delivered = trial->end.fate == DELIVERY_DONE;
    display_add(out, display, delivered ? STYLE_GOOD : STYLE_BAD, delivered ? "delivered" : "FAILED");
    text_printf(out, "; it %s\n", trial->end.how.text);
    if (*trial->end.last_words.text)
        display_paragraph(out, display, STYLE_DIM, 2, trial->end.last_words.text);
}

static ExitStatus test_targets(const Options *options, const NotifySettings *settings, Text *out) {
    Trial trials[TARGET_COUNT] = {0};
    json_t *message = test_message();
    if (!try_targets(settings, message, trials)) {
        json_decref(message);
        return EXIT_NO_ANSWER;
    }
    json_t *answer = json_pack("{so}", "message", message);
    ExitStatus status = EXIT_OK;
    for (Target target = 0; target < TARGET_COUNT; target++) {
        if (trials[target].ended && trials[target].end.fate != DELIVERY_DONE)
            status = EXIT_FAULT;
        json_object_set_new(answer, notify_target_name(target), trial_to_json(&trials[target]));
        if (!options->json)
            add_trial(out, target, &trials[target]);
    }
    if (options->json)
        terminal_add_json(out, answer);
    else
        json_decref(answer);
    return status;
}

static ExitStatus test_notifications(const Options *options, Text *out) {
    NotifySettings settings = notify_settings_defaults();
    Problem problem;
    ExitStatus status = EXIT_USAGE;
    if (!local_daemon_read_notify(&settings, options->config, &problem)) {
        log_error("%s", problem.text);
    } else if (settings.command || settings.webhook) {
        status = test_targets(options, &settings, out);
    } else {
        char *usual = paths_configuration("gpuvet.ini");
        log_error("there is nothing to try; set command or webhook under [notify] in %s",
                  options->config ? options->config : usual);
        free(usual);
        status = EXIT_NO_ANSWER;
    }
    notify_settings_clear(&settings);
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
        (const FlagUse[]){
            {FLAG_CONFIG, "The daemon's configuration file, if it is not the usual one."},
            {FLAG_JSON, "Print {\"message\", \"command\", \"webhook\"}."},
            {FLAG_NONE, NULL},
        },
    .execute = test_notifications,
};
