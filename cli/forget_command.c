#include "cli/daemon_api.h"
#include "common/util/log.h"

static ExitStatus forget_devices(const Options *options, Text *out) {
    if (!options->devices.bytes) {
        log_error("forget needs a device; give its id from `gpuvet status`");
        return EXIT_USAGE;
    }
    json_t *body = json_pack("{so}", "devices", json_text(options->devices.bytes));
    return daemon_api_change(options, "/api/v1/forget", body, NULL, out);
}

const Command forget_command = {
    .name = "forget",
    .summary = "Stop expecting a device that is gone for good",
    .details = DAEMON_API_EXIT_STATUSES,
    .operand_count = 1,
    .flags =
        (const Flag[]){
            {FLAG_DEVICES, "The missing device's id, slot or name. Required."},
            DAEMON_API_CHANGING_FLAGS,
            {0},
        },
    .execute = forget_devices,
};
