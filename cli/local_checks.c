#include "cli/local_checks.h"

#include "common/util/log.h"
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

void local_checks_clear(LocalChecks *checks) {
    config_clear(&checks->config);
    json_decref(checks->catalogue);
    json_decref(checks->files);
    text_list_clear(&checks->given);
}
