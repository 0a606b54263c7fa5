/* What a worker says of its card, as details of the run. */
#pragma once

#include "common/util/json.h"

/* Takes "sensors", "sharing" and "contended" from an event. A later reading replaces an earlier one, and
 * whatever has an unknown name or the wrong type is left out. */
void card_details_take(json_t *details, const json_t *event);
