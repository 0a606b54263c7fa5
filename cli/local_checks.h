/* The checks that a command can run without the daemon: the built-in ones, the folder's, and the files given.
 */
#pragma once

#include "cli/command.h"
#include "common/util/json.h"
#include "runner/defects/known_defects.h"
#include "settings/config.h"

typedef struct {
    Config config;             /* only what CONFIG_LOCATION reads */
    json_t *catalogue, *files; /* see runner/run/check_list.h and check_files.h */
    TextList given;            /* the checks of the files on the command line */
} LocalChecks;

/* EXIT_NO_ANSWER if the worker does not list its checks. The caller clears them, even after a failure. */
ExitStatus local_checks_open(LocalChecks *checks, const Options *options, Problem *problem);
/* The known defects, with those that `gpuvet accept` gave to a daemon on this machine, unless the user's
 * expectations replace all. NULL after a problem. */
KnownDefects *local_checks_open_defects(const LocalChecks *checks, const Options *options, Problem *problem);
void local_checks_clear(LocalChecks *checks);

#define LOCAL_CHECKS_FLAG                                                                                    \
    {                                                                                                        \
        FLAG_CHECK_DIR,                                                                                      \
            "The folder of your own checks: NAME.cl there is custom.NAME. Default: the setting check_dir, "  \
            "or checks.d beside the configuration."                                                          \
    }
