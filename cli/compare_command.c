#include <unistd.h>

#include "cli/command.h"
#include "cli/compare_devices.h"
#include "cli/compare_input.h"
#include "cli/compare_text.h"
#include "cli/terminal.h"
#include "common/util/log.h"

static ExitStatus exit_status_of(const json_t *comparison) {
    if (json_get_integer(comparison, "regressions", 0))
        return EXIT_FAULT;
    if (json_get_integer(comparison, "compared", 0))
        return EXIT_OK;
    log_error("nothing can be compared: no check was tested on one device in both files; make both runs with "
              "the same --devices, --profile and --check");
    return EXIT_NO_ANSWER;
}

static ExitStatus compare_files(const Options *options, Text *out) {
    if (!options->old_file || !options->new_file) {
        log_error("compare needs two files; write `gpuvet compare OLD.json NEW.json`");
        return EXIT_USAGE;
    }
    Problem problem;
    json_t *before = compare_input_read(options->old_file, &problem);
    json_t *after = before ? compare_input_read(options->new_file, &problem) : NULL;
    ExitStatus status = EXIT_USAGE;
    if (after) {
        json_t *comparison = compare_devices(before, after);
        status = exit_status_of(comparison);
        if (options->json)
            terminal_add_json(out, json_incref(comparison));
        else
            compare_text_add(out, terminal_display(STDOUT_FILENO), comparison);
        json_decref(comparison);
    } else {
        log_error("%s", problem.text);
    }
    json_decref(before);
    json_decref(after);
    return status;
}

const Command compare_command = {
    .name = "compare",
    .summary = "Tell a driver's regressions from its fixes, in two saved runs",
    .details =
        "Each file is the output of `gpuvet run --json` or of /api/v1/runs/ID. Make both with the same "
        "--seed. A regression is a new fault, a check that passed and is now skipped, or a lost device. "
        "Changes of speed are shown, and do not count.\n"
        "Exit status: 0 with no regression, 1 with one, 2 on wrong usage or a wrong file, 3 if nothing "
        "can be compared.",
    .flags =
        (const Flag[]){
            {FLAG_OLD, "The runs from before the change."},
            {FLAG_NEW, "The runs from after it."},
            {FLAG_JSON, "Print {\"verdict\", \"regressions\", \"fixes\", \"compared\", \"devices\"}."},
            {0},
        },
    .operand_count = 2,
    .execute = compare_files,
};
