#include "cli/local_checks.h"

#include "common/util/log.h"
#include "common/util/paths.h"
#include "runner/run/check_files.h"
#include "runner/run/check_list.h"

ExitStatus local_checks_open(LocalChecks *checks, const Options *options, Problem *problem) {
    *checks = (LocalChecks){.files = json_object()};
    if (!config_read_file(&checks->config, options->config, CONFIG_LOCATION, problem)) {
        if (options->config)
            return EXIT_USAGE;
        /* The usual file may be wrong, or not for this user to read, and testing does not need it. */
        log_warning("%s", problem->text);
    }
    const char *folder = options->check_dir ? options->check_dir : checks->config.check_dir;
    if (!check_files_add_folder(checks->files, folder ? folder : checks->config.usual_check_dir, !folder,
                                problem) ||
        !check_files_add(checks->files, &options->check_files, &checks->given, problem))
        return EXIT_USAGE;
    json_t *built_in = check_list_load(problem);
    if (!built_in)
        return EXIT_NO_ANSWER;
    checks->catalogue = check_files_list(checks->files, built_in);
    json_decref(built_in);
    return EXIT_OK;
}

KnownDefects *local_checks_open_defects(const LocalChecks *checks, const Options *options, Problem *problem) {
    const Config *config = &checks->config;
    if (options->expect || options->write_expectations)
        return known_defects_open_expectations(options->expect, problem);
    TextList folders = {0};
    if (options->state_dir || config->state_dir)
        text_list_add(&folders, options->state_dir ? options->state_dir : config->state_dir);
    else
        paths_list_state_dirs(&folders);
    KnownDefects *defects = known_defects_open(options->known_defects, problem);
    for (size_t i = 0; defects && i < folders.count; i++)
        if (!known_defects_add_accepted(defects, folders.items[i], problem)) {
            known_defects_close(defects);
            defects = NULL;
        }
    text_list_clear(&folders);
    return defects;
}

void local_checks_clear(LocalChecks *checks) {
    config_clear(&checks->config);
    json_decref(checks->catalogue);
    json_decref(checks->files);
    text_list_clear(&checks->given);
}
