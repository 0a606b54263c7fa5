/* The worker's side of the protocol. Any thread may send. */
#pragma once

#include "common/model/result.h"

/* Returns false if the runner's descriptor is not open. */
bool events_open(void);
/* Sends `fields`, which it consumes, as one line. */
void events_send(const char *event, json_t *fields);
/* Names a phase before it is entered. */
void events_phase(const Result *subject, const char *phase);
/* Call it with +1 before and -1 after a build for other checks than the current one, so that the runner does
 * not blame a crash in it on that check. */
void events_shared_work(int change);
