/* A command of gpuvet. Each has a file of its own and a line in main.c. */
#pragma once

#include "cli/options.h"

typedef enum {
    EXIT_OK = 0,
    EXIT_FAULT = 1,
    EXIT_USAGE = 2,
    EXIT_NO_ANSWER = 3, /* nothing could be tested, fetched or written */
} ExitStatus;

typedef struct {
    const char *name, *summary, *details;
    const FlagUse *flags;
    /* What it adds to `out` goes to standard output when it returns. */
    ExitStatus (*execute)(const Options *options, Text *out);
} Command;

extern const Command checks_command, devices_command, run_command, status_command;
