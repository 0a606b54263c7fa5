#include "cli/remote.h"
#include "common/util/log.h"

static ExitStatus forget_devices(const Options *options, Text *out) {
    if (!options->devices.bytes) {
        log_error("forget needs a device; give its id from `gpuvet status`");
        return EXIT_USAGE;
    }
    json_t *body = json_pack("{so}", "devices", json_text(options->devices.bytes));
    return remote_change(options, "/api/v1/forget", body, NULL, out);
}

const Command forget_command = {
    .name = "forget",
    .summary = "Stop expecting a device that is gone for good",
    .details = REMOTE_EXIT_STATUSES,
    .operand = FLAG_DEVICES,
    .flags =
        (const FlagUse[]){
            {FLAG_DEVICES, "The missing device's id, slot or name. Required."},
            REMOTE_CHANGING_FLAGS,
            {FLAG_NONE, NULL},
        },
    .execute = forget_devices,
};
