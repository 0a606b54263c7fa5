/* The command that begins a qualification, or stops it. */
#pragma once

#include "daemon/api/command_args.h"

Answer qualify_command_run(CommandCall *call);
