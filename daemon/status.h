/* The rig as the API shows it. */
#pragma once

#include "daemon/rig.h"

json_t *status_to_json(const Rig *rig);
/* Only the rig's state and its reason. */
json_t *status_health_to_json(const Rig *rig, bool *healthy);
/* For a rig whose `set_aside` is given. The caller frees it. */
char *status_describe_set_aside(const Rig *rig);
