#include "daemon/state/setup.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/util/log.h"
#include "runner/run/check_files.h"
#include "runner/run/check_list.h"

bool setup_read_settings(Setup *setup, DaemonMode *mode, Problem *problem) {
    setup->config = config_defaults();
    return flags_read(setup->argc, setup->argv, mode, &setup->config, problem);
}

char *setup_accepted_folder(const Setup *setup) {
    return xasprintf("%s/" ACCEPTED_DEFECTS_FOLDER, setup->config.state_dir);
}

bool setup_read_defects(Setup *setup, Problem *problem) {
    KnownDefects *defects = known_defects_open(setup->config.known_defects, problem);
    if (!defects || !known_defects_add_accepted(defects, setup->config.state_dir, problem)) {
        known_defects_close(defects);
        return false;
    }
    if (setup->defects)
        known_defects_replace(setup->defects, defects);
    else
        setup->defects = defects;
    return true;
}

bool setup_add_defects(Setup *setup, const char *path, Problem *problem) {
    if (setup_read_defects(setup, problem))
        return true;
    unlink(path);
    return false;
}

static bool read_check_files(Setup *setup, Problem *problem) {
    const char *folder = setup->config.check_dir;
    setup->check_files = json_object();
    if (!check_files_add_folder(setup->check_files, folder ? folder : setup->config.usual_check_dir, !folder,
                                problem))
        return false;
    json_t *earlier = setup->catalogue;
    setup->catalogue = check_files_list(setup->check_files, earlier);
    json_decref(earlier);
    Problem first;
    size_t wrong = check_files_log_problems(setup->check_files, &first);
    if (wrong)
        problem_set(&setup->wrong_checks, "%zu of your own checks cannot run; the first is %s", wrong,
                    first.text);
    json_t *unmatched = known_defects_list_unmatched(setup->defects, setup->catalogue, false);
    for (size_t i = 0; i < json_array_size(unmatched); i++)
        log_warning("%s", json_get_text(json_array_get(unmatched, i), "message"));
    json_decref(unmatched);
    return true;
}

bool setup_select_checks(Setup *setup, Problem *problem) {
    if (!read_check_files(setup, problem))
        return false;
    /* The timed profiles have checks of their own, which the setting cannot name. */
    for (Profile profile = 0; profile < PROFILE_COUNT; profile++)
        if (!check_list_select(setup->catalogue, profile,
                               profile_has_duration(profile) ? &(TextList){0} : &setup->config.checks,
                               &setup->checks[profile], problem))
            return false;
    return true;
}

Profile setup_first_profile(const Setup *setup, const char *check) {
    TextList name = {0}, found = {0};
    Problem ignored;
    Profile profile = 0;
    text_list_add(&name, check);
    while (profile < PROFILE_COUNT && !check_list_select(setup->catalogue, profile, &name, &found, &ignored))
        profile++;
    text_list_clear(&name);
    text_list_clear(&found);
    return profile < PROFILE_COUNT ? profile : PROFILE_QUICK;
}

bool setup_read_token(Setup *setup, Problem *problem) {
    const Config *config = &setup->config;
    char *path = config->token_file ? xstrdup(config->token_file) : xasprintf("%s/token", config->state_dir);
    char *token = token_load_or_create(path, problem);
    bool found = token;
    if (found)
        snprintf(setup->token, sizeof setup->token, "%s", token);
    free(token);
    free(path);
    return found;
}

static void keep_what_needs_a_restart(Config *newer, const Config *older) {
    if (!text_equal(listen_address_format(&newer->listen).text, listen_address_format(&older->listen).text))
        log_warning("the new 'listen' applies after a restart");
    if (!text_equal(newer->state_dir, older->state_dir))
        log_warning("the new 'state_dir' applies after a restart");
    newer->listen = older->listen;
    free(newer->state_dir);
    newer->state_dir = xstrdup(older->state_dir);
}

bool setup_reload(Setup *setup, Problem *problem) {
    Setup newer = {.argc = setup->argc, .argv = setup->argv, .catalogue = json_incref(setup->catalogue)};
    DaemonMode mode;
    bool valid = setup_read_settings(&newer, &mode, problem);
    if (valid)
        keep_what_needs_a_restart(&newer.config, &setup->config);
    valid = valid && setup_read_defects(&newer, problem) && setup_select_checks(&newer, problem) &&
            setup_read_token(&newer, problem);
    if (valid) {
        known_defects_replace(setup->defects, newer.defects);
        Setup older = *setup;
        *setup = newer;
        setup->defects = older.defects;
        newer = older;
        newer.defects = NULL;
    }
    setup_clear(&newer);
    return valid;
}

void setup_clear(Setup *setup) {
    config_clear(&setup->config);
    json_decref(setup->catalogue);
    json_decref(setup->check_files);
    for (Profile profile = 0; profile < PROFILE_COUNT; profile++)
        text_list_clear(&setup->checks[profile]);
    known_defects_close(setup->defects);
}
