#include <unistd.h>

#include "cli/daemon_api.h"
#include "cli/terminal.h"
#include "common/format/status_table.h"

static ExitStatus show_status(const Options *options, Text *out) {
    DaemonApi api;
    if (!daemon_api_open(&api, options))
        return EXIT_USAGE;
    json_t *status = daemon_api_get(&api, "/api/v1/status", "devices", NULL);
    daemon_api_close(&api);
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
        (const Flag[]){
            DAEMON_API_READING_FLAGS,
            {FLAG_JSON, "Print the answer of /api/v1/status."},
            {0},
        },
    .execute = show_status,
};
