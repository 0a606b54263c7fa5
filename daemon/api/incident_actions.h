/* The commands that close incidents or undo that: clear, accept and acknowledge. */
#pragma once

#include "daemon/api/command_args.h"

Answer incident_actions_clear(CommandCall *call);
Answer incident_actions_accept(CommandCall *call);
Answer incident_actions_acknowledge(CommandCall *call);
