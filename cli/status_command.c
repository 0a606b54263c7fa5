#include <unistd.h>

#include "cli/client.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "common/log.h"
#include "common/status_table.h"

static ExitStatus show_status(const Options *options, Text *out) {
    Problem problem;
    Client *client = client_open(options->url, &problem);
    if (!client) {
        log_error("%s", problem.text);
        return EXIT_USAGE;
    }
    json_t *status = client_get(client, "/api/v1/status", "devices", &problem);
    client_close(client);
    if (!status) {
        log_error("%s", problem.text);
        return EXIT_NO_ANSWER;
    }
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
            {FLAG_URL, "The daemon's address. Default: $GPUVET_URL, else " CLIENT_DEFAULT_URL "."},
            {FLAG_JSON, "Print the answer of /api/v1/status."},
            {FLAG_NONE, NULL},
        },
    .execute = show_status,
};
