/* The worker's side of the protocol. Any thread may send. */
#pragma once

#include "common/model/result.h"

/* False if the runner's descriptor is not open. */
bool events_open(void);
/* Sends `fields`, which it consumes, as one line. */
void events_send(const char *event, json_t *fields);
/* Names a phase before it is entered. */
void events_phase(const Result *subject, const char *phase);
/* Brackets work done for other checks than the one last named, so that a crash is not pinned on it. */
void events_shared_work(int change);
