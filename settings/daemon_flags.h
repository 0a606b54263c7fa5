/* gpuvetd's command line. */
#pragma once

#include "settings/config.h"

typedef enum { ACTION_SERVE, ACTION_CHECK_CONFIG, ACTION_HELP, ACTION_VERSION } Action;

/* Applies the configuration file and then the flags to `config`; for help and version, neither. */
bool flags_read(int argc, char **argv, Action *action, Config *config, Problem *problem);
void flags_print_help(FILE *stream);
