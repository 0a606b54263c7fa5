/* pause and resume. */
#include "cli/remote.h"
#include "common/util/duration.h"

static ExitStatus place_hold(const Options *options, Text *out) {
    DurationText span = duration_format(options->for_ns);
    json_t *body = json_pack("{so* so* ss* so*}",                            //
                             "hold", remote_text(options->hold),             //
                             "devices", remote_text(options->devices.bytes), //
                             "for", options->for_ns ? span.text : NULL,      //
                             "reason", remote_text(options->reason));
    return remote_change(options, "/api/v1/pause", body, NULL, out);
}

static ExitStatus lift_hold(const Options *options, Text *out) {
    json_t *body = json_pack("{so*}", "hold", remote_text(options->hold));
    return remote_change(options, "/api/v1/resume", body, NULL, out);
}

const Command pause_command = {
    .name = "pause",
    .summary = "Keep the daemon off some or all devices",
    .details = "It returns once the workers are gone. If one is stuck it names it and fails, but the hold "
               "stands. A hold outlives restarts.\n" REMOTE_EXIT_STATUSES,
    .flags =
        (const FlagUse[]){
            {FLAG_HOLD, "A name for the hold, so that it can be lifted without the others. Default: manual."},
            {FLAG_DEVICES, "Hold only these. Default: all."},
            {FLAG_FOR, "Lift the hold after this long, such as 2h. Default: never."},
            {FLAG_REASON, "Why; the status shows it."},
            REMOTE_CHANGING_FLAGS,
            {FLAG_NONE, NULL},
        },
    .execute = place_hold,
};

const Command resume_command = {
    .name = "resume",
    .summary = "Lift one hold",
    .details = "Other holds stay in force.\n" REMOTE_EXIT_STATUSES,
    .operand = FLAG_HOLD,
    .flags =
        (const FlagUse[]){
            {FLAG_HOLD, "The hold's name. Default: manual."},
            REMOTE_CHANGING_FLAGS,
            {FLAG_NONE, NULL},
        },
    .execute = lift_hold,
};
