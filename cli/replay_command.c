#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/run_wait.h"
#include "cli/terminal.h"
#include "common/model/result.h"
#include "common/util/log.h"

typedef enum { ENDED_SAME, ENDED_OTHER, ENDED_PASSED, ENDED_UNTESTED, ENDING_COUNT } ReplayVerdict;

static const struct {
    const char *name, *words, *words_after_pass;
    Style style;
} endings[ENDING_COUNT] = {
    [ENDED_SAME] = {"same_fault", "The fault showed again", NULL, STYLE_BAD},
    [ENDED_OTHER] = {"other_fault", "Another fault showed", "A fault showed", STYLE_BAD},
    [ENDED_PASSED] = {"passed", "The fault did not show", "It passed", STYLE_GOOD},
    [ENDED_UNTESTED] = {"untested", "Nothing was tested", "Nothing was tested", STYLE_WARNING},
};

static Outcome outcome_of(const json_t *result) {
    Outcome outcome;
    return outcome_parse(json_get_text(result, "outcome"), &outcome) ? outcome : OUTCOME_SKIP;
}

static const json_t *result_of(const json_t *run) {
    return json_array_get(json_object_get(run, "results"), 0);
}

static ReplayVerdict verdict_of(const json_t *original, const json_t *result) {
    Outcome outcome = outcome_of(result);
    if (!outcome_is_fault(outcome))
        return outcome == OUTCOME_PASS ? ENDED_PASSED : ENDED_UNTESTED;
    bool same = outcome == outcome_of(original) &&
                text_equal(json_get_text(result, "signature"), json_get_text(original, "signature"));
    return same ? ENDED_SAME : ENDED_OTHER;
}

PRINTF_LIKE(3, 4)
static void add_paragraph(Text *out, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *words = xvasprintf(format, arguments);
    va_end(arguments);
    display_paragraph(out, terminal_display(STDOUT_FILENO), style, style == STYLE_DIM ? 2 : 0, words);
    free(words);
}

static void describe_original(Text *out, const json_t *original) {
    const json_t *run = json_object_get(original, "run");
    const char *variant = json_get_text(original, "variant");
    add_paragraph(out, STYLE_PLAIN, "Result %" PRId64 ": %s in %s%s%s, profile %s, seed %s, on %s at %s",
                  json_get_integer(original, "id", 0), json_get_text_or_empty(original, "outcome"),
                  json_get_text_or_empty(original, "check"), variant ? ", variant " : "",
                  variant ? variant : "", json_get_text_or_empty(run, "profile"),
                  json_get_text_or_empty(run, "seed"),
                  json_get_text_or_empty(json_object_get(run, "device"), "id"),
                  json_get_text_or_empty(run, "finished"));
    add_paragraph(out, STYLE_DIM, "%s", json_get_text_or_empty(original, "message"));
}

static void describe_replay(Text *out, const json_t *original, const json_t *run, ReplayVerdict ending) {
    const json_t *result = result_of(run), *before = json_object_get(original, "run"),
                 *device = json_object_get(run, "device");
    add_paragraph(out, endings[ending].style, "%s on %s (%s), as result %" PRId64,
                  outcome_is_fault(outcome_of(original)) ? endings[ending].words
                                                         : endings[ending].words_after_pass,
                  json_get_text_or_empty(device, "id"), json_get_text_or_empty(device, "name"),
                  json_get_integer(result, "id", 0));
    add_paragraph(out, STYLE_DIM, "%s: %s", json_get_text_or_empty(result, "outcome"),
                  json_get_text_or_empty(result, "message"));
    if (json_is_object(json_object_get(result, "known")))
        add_paragraph(out, STYLE_DIM, "It is the known defect %s.",
                      json_get_text_or_empty(json_object_get(result, "known"), "id"));
    const char *driver = json_get_text_or_empty(json_object_get(before, "device"), "driver");
    if (!text_equal(driver, json_get_text(device, "driver")))
        add_paragraph(out, STYLE_DIM, "The driver is %s, and was %s.",
                      json_get_text_or_empty(device, "driver"), driver);
    if (!text_equal(json_get_text(before, "version"), json_get_text(run, "version")))
        add_paragraph(out, STYLE_DIM, "The result is from gpuvet %s, whose inputs may differ.",
                      json_get_text_or_empty(before, "version"));
}

static ExitStatus print_replays(const Options *options, const json_t *original, json_t *runs, bool complete,
                                Text *out) {
    size_t counts[ENDING_COUNT] = {0};
    json_t *replays = json_array();
    if (!options->json)
        describe_original(out, original);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_t *run = json_array_get(runs, i);
        ReplayVerdict ending = verdict_of(original, result_of(run));
        counts[ending]++;
        json_array_append_new(replays, json_pack("{ss sO}", "verdict", endings[ending].name, "run", run));
        if (!options->json)
            describe_replay(out, original, run, ending);
    }
    if (options->json)
        terminal_add_json(out,
                          json_pack("{sI sO}", "result", (json_int_t)options->result, "replays", replays));
    json_decref(replays);
    if (counts[ENDED_SAME] || counts[ENDED_OTHER])
        return EXIT_FAULT;
    return complete && !counts[ENDED_UNTESTED] ? EXIT_OK : EXIT_NO_ANSWER;
}

/* Exit status 1 means a fault here, so the daemon's refusal must give another. */
static ExitStatus without_fault(ExitStatus status) {
    return status == EXIT_FAULT ? EXIT_NO_ANSWER : status;
}

static ExitStatus replay_and_wait(const DaemonApi *api, const json_t *original, Text *out) {
    const Options *options = api->options;
    int64_t mark;
    if (!run_wait_newest_id(api, &mark))
        return EXIT_NO_ANSWER;
    char *route = xasprintf("/api/v1/results/%" PRId64 "/replay", options->result);
    json_t *answer, *runs = json_array();
    ExitStatus status = without_fault(daemon_api_post(
        api, route, json_pack("{so*}", "devices", daemon_api_text(options->devices.bytes)), &answer));
    if (status == EXIT_OK) {
        bool complete = run_wait(api, answer, mark, options->timeout_ns, runs);
        status = print_replays(options, original, runs, complete, out);
    } else {
        daemon_api_add_answer(options, answer, NULL, out);
    }
    json_decref(runs);
    json_decref(answer);
    free(route);
    return status;
}

static ExitStatus replay(const Options *options, Text *out) {
    if (!options->result)
        log_error("name the result to replay; `gpuvet history RUN` and `gpuvet history --incident NUMBER` "
                  "give the numbers");
    DaemonApi api;
    if (!options->result || !daemon_api_open(&api, options))
        return EXIT_USAGE;
    ExitStatus status = EXIT_OK;
    char *route = xasprintf("/api/v1/results/%" PRId64, options->result);
    json_t *original = daemon_api_get(&api, route, "run", &status);
    status = original ? replay_and_wait(&api, original, out) : without_fault(status);
    json_decref(original);
    free(route);
    daemon_api_close(&api);
    return status;
}

const Command replay_command = {
    .name = "replay",
    .summary = "Run a stored result's check and seed again",
    .details = "The daemon runs the same check, variant, profile and seed, built as they were then. The run "
               "is stored, and a new "
               "fault in it opens or joins an incident.\nExit status: 0 if it passed on every device; 1 if a "
               "fault showed, even a "
               "known defect; 2 on wrong usage or without the right token; 3 if there is no such result, a "
               "device tested "
               "nothing or the daemon did not answer.",
    .operand_count = 1,
    .flags =
        (const Flag[]){
            {FLAG_RESULT, "The result, as `gpuvet history` and the dashboard number it."},
            {FLAG_DEVICES, "Which of the daemon's devices. Default: the result's own."},
            {FLAG_TIMEOUT, "Stop waiting after this long. Default: never."},
            DAEMON_API_TOKEN_FLAGS,
            {FLAG_JSON, "Print each run with its verdict: same_fault, other_fault, passed or untested."},
            {0},
        },
    .execute = replay,
};
