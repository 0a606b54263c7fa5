/* A qualification without the daemon. */
#pragma once

#include "cli/command.h"
#include "common/util/json.h"

/* `reference` may be NULL. Gives the record, or NULL with an error logged and `status` set. */
json_t *qualify_local(const Options *options, const json_t *reference, ExitStatus *status);
