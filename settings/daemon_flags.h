/* gpuvetd's command line. */
#pragma once

#include "settings/config.h"

typedef enum { MODE_SERVE, MODE_CHECK_CONFIG, MODE_HELP, MODE_VERSION } DaemonMode;

/* Applies the configuration file and then the flags to `config`; for help and version, neither. */
bool flags_read(int argc, char **argv, DaemonMode *mode, Config *config, Problem *problem);
void flags_print_help(FILE *stream);
