#include <unistd.h>

#include "cli/local_checks.h"
#include "cli/terminal.h"
#include "common/util/log.h"
#include "runner/run/check_files.h"
#include "runner/run/check_list.h"

/* Unlike a run, the list spans all profiles: a glob is wrong only if it matches in none. */
static bool select_in_any_profile(const json_t *catalogue, const TextList *globs, TextList *names,
                                  Problem *problem) {
    for (size_t i = 0; i < globs->count; i++) {
        const TextList glob = {&globs->items[i], 1};
        bool matched = false;
        for (Profile profile = 0; profile < PROFILE_COUNT; profile++) {
            TextList found = {0};
            matched |= check_list_select(catalogue, profile, &glob, &found, problem);
            for (size_t j = 0; j < found.count; j++)
                text_list_add(names, found.items[j]);
            text_list_clear(&found);
        }
        if (!matched)
            return false;
    }
    return true;
}

static void keep_only(json_t *catalogue, const TextList *names) {
    for (size_t i = json_array_size(catalogue); i-- > 0;)
        if (!text_list_has(names, json_get_text(json_array_get(catalogue, i), "name")))
            json_array_remove(catalogue, i);
}

static void add_check(const json_t *check, Display display, Text *out) {
    const json_t *profiles = json_object_get(check, "profiles");
    const char *description = json_get_text(check, "description");
    display_add(out, display, STYLE_BOLD, json_get_text(check, "name"));
    for (size_t i = 0; i < json_array_size(profiles); i++) {
        const char *profile = json_string_value(json_array_get(profiles, i));
        text_add(out, i ? ", " : "  ");
        display_add(out, display, STYLE_DIM, profile ? profile : "");
    }
    text_add(out, "\n");
    display_paragraph(out, display, STYLE_PLAIN, 4, description ? description : "");
}

static ExitStatus list_checks(const Options *options, Text *out) {
    Problem problem;
    TextList names = {0};
    LocalChecks checks;
    ExitStatus status = local_checks_open(&checks, options, &problem);
    json_t *catalogue = checks.catalogue;
    if (status == EXIT_OK && !select_in_any_profile(catalogue, &options->checks, &names, &problem))
        status = EXIT_USAGE;
    if (status != EXIT_OK) {
        log_error("%s", problem.text);
        goto finish;
    }
    check_files_log_problems(checks.files, &problem);
    if (options->checks.count)
        keep_only(catalogue, &names);
    if (options->json) {
        terminal_add_json(out, json_pack("{sO}", "checks", catalogue));
        goto finish;
    }
    Display display = terminal_prose_display(STDOUT_FILENO);
    for (size_t i = 0; i < json_array_size(catalogue); i++) {
        text_add(out, i ? "\n" : "");
        add_check(json_array_get(catalogue, i), display, out);
    }
finish:
    text_list_clear(&names);
    local_checks_clear(&checks);
    return status;
}

const Command checks_command = {
    .name = "checks",
    .summary = "List the checks and what each one tests",
    .details = "Each name is followed by the profiles that run it. No driver is loaded. `gpuvet run --list` "
               "lists the variants.",
    .flags =
        (const Flag[]){
            {FLAG_CHECK, "List only these: a name, a family or a glob such as 'offset.*'. May be repeated."},
            LOCAL_CHECKS_FLAG,
            {FLAG_CONFIG, "The daemon's configuration, which may name that folder."},
            {FLAG_JSON, "Print {\"checks\": [...]}."},
            {0},
        },
    .execute = list_checks,
};
