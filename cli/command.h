/* A command of gpuvet. Each has a file, or shares one with its counterpart, and a line in main.c. */
#pragma once

#include "cli/options.h"

typedef enum {
    EXIT_OK = 0,
    EXIT_FAULT = 1, /* or a change that the daemon could not make */
    EXIT_USAGE = 2,
    EXIT_NO_ANSWER = 3,     /* nothing could be tested, fetched or written */
    EXIT_BISECT_SKIP = 125, /* what `git bisect run` takes for "cannot be tested" */
} ExitStatus;

typedef struct {
    const char *name, *summary, *details;
    const Flag *flags;
    size_t operand_count; /* the values of the first so many flags may stand alone */
    bool repeats_operand; /* the last of those may be given many times */
    /* What it adds to `out` goes to standard output when it returns. */
    ExitStatus (*execute)(const Options *options, Text *out);
    /* Answers wrong usage, for a command whose exit statuses mean other things. Optional. */
    ExitStatus (*refuse)(const char *problem, Text *out);
} Command;

extern const Command backup_command, checks_command, devices_command, qualify_command, run_command,
    status_command;
extern const Command accept_command, acknowledge_command, clear_command, forget_command, history_command,
    pause_command, resume_command, trigger_command;
extern const Command compare_command, export_command, health_command, kubernetes_command, notify_post_command,
    notify_test_command, replay_command, report_command;
