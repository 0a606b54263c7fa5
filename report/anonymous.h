/* Removes what identifies a machine from the subject of a report. */
#pragma once

#include "common/util/json.h"

/* A new subject without the host's name, the card's UUID and identity, and the device's id, in their own
 * members or in what drivers and gpuvet said. It shares the case. */
json_t *anonymous_subject(const json_t *subject);
/* The same for the subject of a card's report. */
json_t *anonymous_card_subject(const json_t *subject);
