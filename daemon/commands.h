/* What each command does to the rig. The monitor carries out what follows. */
#pragma once

#include "daemon/order.h"
#include "daemon/rig.h"
#include "daemon/setup.h"

enum { MAX_TRIGGERS = 16 };

Answer commands_obey(Setup *setup, Rig *rig, const char *name, const json_t *body, Moment now);
