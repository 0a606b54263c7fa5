/* pause and resume. */
#include "cli/daemon_api.h"
#include "common/util/duration.h"

static ExitStatus place_hold(const Options *options, Text *out) {
    DurationText span = duration_format(options->for_ns);
    json_t *body = json_pack("{so* so* ss* so*}",                                //
                             "hold", daemon_api_text(options->hold),             //
                             "devices", daemon_api_text(options->devices.bytes), //
                             "for", options->for_ns ? span.text : NULL,          //
                             "reason", daemon_api_text(options->reason));
    return daemon_api_change(options, "/api/v1/pause", body, NULL, out);
}

static ExitStatus lift_hold(const Options *options, Text *out) {
    json_t *body = json_pack("{so*}", "hold", daemon_api_text(options->hold));
    return daemon_api_change(options, "/api/v1/resume", body, NULL, out);
}

const Command pause_command = {
    .name = "pause",
    .summary = "Keep the daemon off some or all devices",
    .details = "It returns once the workers are gone. If one is stuck it names it and fails, but the hold "
               "stands. A hold outlives restarts. The name of a hold on other devices is refused, "
               "unless the new hold covers those too.\n" DAEMON_API_EXIT_STATUSES,
    .flags =
        (const Flag[]){
            {FLAG_HOLD, "A name for the hold, so that it can be lifted without the others. Default: manual."},
            {FLAG_DEVICES, "Hold only these. Default: all."},
            {FLAG_FOR, "Lift the hold after this long, such as 2h. Default: never."},
            {FLAG_REASON, "Why; the status shows it."},
            DAEMON_API_CHANGING_FLAGS,
            {0},
        },
    .execute = place_hold,
};

const Command resume_command = {
    .name = "resume",
    .summary = "Lift one hold",
    .details = "Other holds stay in force.\n" DAEMON_API_EXIT_STATUSES,
    .operand_count = 1,
    .flags =
        (const Flag[]){
            {FLAG_HOLD, "The hold's name. Default: manual."},
            DAEMON_API_CHANGING_FLAGS,
            {0},
        },
    .execute = lift_hold,
};
