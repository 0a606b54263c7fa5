#include "cli/command.h"
#include "common/log.h"

static ExitStatus refuse(const Options *options, Text *out) {
    (void)options, (void)out;
    log_error("this command is not written yet");
    return EXIT_NO_ANSWER;
}

const Command export_command = {.name = "export",
                                .summary = "",
                                .details = "",
                                .flags = (const FlagUse[]){{FLAG_NONE, NULL}},
                                .execute = refuse};
