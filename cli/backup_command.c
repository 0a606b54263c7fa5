#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "cli/command.h"
#include "common/util/log.h"
#include "db/backup.h"
#include "settings/config.h"

/* The caller frees it. NULL after a problem. */
static char *find_database(const Options *options, Problem *problem) {
    Config config = config_defaults();
    char *path = NULL;
    if (options->state_dir || config_read_file(&config, options->config, CONFIG_LOCATION, problem))
        path = xasprintf("%s/gpuvet.db", options->state_dir ? options->state_dir : config.state_dir);
    config_clear(&config);
    return path;
}

static ExitStatus back_up(const Options *options, Text *out) {
    if (!options->file) {
        log_error("backup needs a file to write; write `gpuvet backup FILE`");
        return EXIT_USAGE;
    }
    Problem problem;
    char *database = find_database(options, &problem);
    /* A limit on file size is then a failed write, after which the unfinished copy is removed. */
    signal(SIGXFSZ, SIG_IGN);
    /* The daemon and the rig's real work come first. */
    setpriority(PRIO_PROCESS, 0, PRIO_MAX - 1);
    ExitStatus status = !database                                         ? EXIT_USAGE
                        : backup_write(database, options->file, &problem) ? EXIT_OK
                                                                          : EXIT_NO_ANSWER;
    if (status == EXIT_OK)
        text_printf(out, "copied %s to %s\n", database, options->file);
    else
        log_error("%s", problem.text);
    free(database);
    return status;
}

const Command backup_command = {
    .name = "backup",
    .summary = "Copy the daemon's database, even while it runs",
    .details = "The copy appears under its name only once it is whole and has been checked. The "
               "command reads the state directory itself, so run it on the rig.\n"
               "Exit status: 0 if it was written; 2 on wrong usage; 3 if it was not.",
    .flags =
        (const Flag[]){
            {FLAG_FILE, "Where to write the copy. It must not exist."},
            {FLAG_STATE_DIR, "The daemon's state directory. Default: as for gpuvetd."},
            {FLAG_CONFIG, "The daemon's configuration, which may name its state directory."},
            {0},
        },
    .operand_count = 1,
    .execute = back_up,
};
