#include <unistd.h>

#include "cli/remote.h"
#include "cli/terminal.h"
#include "common/format/status_table.h"

static ExitStatus show_status(const Options *options, Text *out) {
    Remote remote;
    if (!remote_open(&remote, options))
        return EXIT_USAGE;
    json_t *status = remote_get(&remote, "/api/v1/status", "devices", NULL);
    remote_close(&remote);
    if (!status)
        return EXIT_NO_ANSWER;
    if (options->json) {
        terminal_add_json(out, status);
    } else {
        status_table_add(out, terminal_display(STDOUT_FILENO), status);
        json_decref(status);
    }
    return EXIT_OK;
}

const Command status_command = {
    .name = "status",
    .summary = "Show what the daemon knows of each device",
    .details = "Exit status: 0 if the daemon answered, whatever the rig's state; 2 on wrong usage; "
               "3 if it did not answer.",
    .flags =
        (const FlagUse[]){
            REMOTE_READING_FLAGS,
            {FLAG_JSON, "Print the answer of /api/v1/status."},
            {FLAG_NONE, NULL},
        },
    .execute = show_status,
};
