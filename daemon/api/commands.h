/* What each command does to the rig. The loop carries out what follows. */
#pragma once

#include "daemon/api/command_args.h"
#include "daemon/schedule/scheduler.h"
#include "daemon/state/setup.h"

enum { MAX_TRIGGERS = 16 };

Answer command_run(Setup *setup, Scheduler *scheduler, const char *name, const json_t *body, Moment now);
