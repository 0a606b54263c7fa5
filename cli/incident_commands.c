/* clear, accept and acknowledge. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/daemon_api.h"
#include "cli/terminal.h"
#include "common/util/log.h"

static ExitStatus post_incident_command(const Options *options, const char *route,
                                        void (*describe)(Text *, const json_t *), Text *out) {
    json_t *body = json_pack("{so* so* so* so* so*}",                                                //
                             "incident", options->incident ? json_integer(options->incident) : NULL, //
                             "devices", daemon_api_text(options->devices.bytes),                     //
                             "note", daemon_api_text(options->note),                                 //
                             "entry", daemon_api_text(options->entry),                               //
                             "undo", options->undo ? json_true() : NULL);
    return daemon_api_change(options, route, body, describe, out);
}

static ExitStatus clear_incidents(const Options *options, Text *out) {
    if (options->note)
        return post_incident_command(options, "/api/v1/clear", NULL, out);
    log_error("clear needs a note for the record; add one, such as --note 'reseated the card'");
    return EXIT_USAGE;
}

/* An entry is never wrapped, so that it can be copied to another rig. */
static void describe_entries(Text *out, const json_t *answer) {
    const json_t *accepted = json_object_get(answer, "accepted");
    for (size_t i = 0; i < json_array_size(accepted); i++) {
        const char *file = json_get_text(json_array_get(accepted, i), "file"),
                   *entry = json_get_text(json_array_get(accepted, i), "entry");
        if (!file || !entry)
            continue;
        char *clean = text_clean(entry, strlen(entry));
        text_add(out, "\n# ");
        display_add(out, terminal_display(STDOUT_FILENO), STYLE_BOLD, file);
        text_printf(out, "\n%s\n", text_trim(clean));
        free(clean);
    }
}

static ExitStatus accept_faults(const Options *options, Text *out) {
    return post_incident_command(options, "/api/v1/accept", describe_entries, out);
}

static ExitStatus acknowledge_loss(const Options *options, Text *out) {
    return daemon_api_change(options, "/api/v1/acknowledge", json_object(), NULL, out);
}

const Command clear_command = {
    .name = "clear",
    .summary = "Close incidents whose cause has been dealt with",
    .details = "`gpuvet status` shows the open incidents. A fault that comes back opens a new "
               "one.\n" DAEMON_API_EXIT_STATUSES,
    .operand_count = 1,
    .flags =
        (const Flag[]){
            {FLAG_INCIDENT, "The incident's number."},
            {FLAG_DEVICES, "Instead, every open incident of these devices."},
            {FLAG_NOTE, "What was done about it; kept with the incident. Required."},
            DAEMON_API_CHANGING_FLAGS,
            {0},
        },
    .execute = clear_incidents,
};

const Command accept_command = {
    .name = "accept",
    .summary = "Take a driver's fault as known, or a lower speed as usual",
    .details = "A fault becomes a known defect. Its entry and file are printed, and can be copied to other "
               "rigs. A slow device's present speed becomes its baseline.\n" DAEMON_API_EXIT_STATUSES,
    .operand_count = 1,
    .flags =
        (const Flag[]){
            {FLAG_INCIDENT, "The incident's number."},
            {FLAG_DEVICES, "Instead, the driver's faults and the present speed of these devices."},
            {FLAG_NOTE, "The known defect's note."},
            {FLAG_UNDO, "Take back what was accepted for that incident or those devices."},
            {FLAG_ENTRY, "With --undo, instead, one entry by the name that `gpuvet status` shows."},
            DAEMON_API_CHANGING_FLAGS,
            {0},
        },
    .execute = accept_faults,
};

const Command acknowledge_command = {
    .name = "acknowledge",
    .summary = "Acknowledge that records were lost",
    .details = "After the database was lost, emptied or restored, or a fault could not be stored, the rig is "
               "not ok until you run this. Open incidents stay open.\n" DAEMON_API_EXIT_STATUSES,
    .flags = (const Flag[]){DAEMON_API_CHANGING_FLAGS, {0}},
    .execute = acknowledge_loss,
};
