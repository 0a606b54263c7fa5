/* The selected cards that a run did not test, or not to its end. */
#pragma once

#include "common/model/run.h"
#include "runner/discovery/unlisted.h"

typedef struct {
    const Device *device;
    const char *reason; /* "busy", "skipped" or "unlisted" */
    const char *cause;  /* in words */
} Untested;

/* False if the run tested something, and found the device busy in no check. `untested` borrows from it. */
bool untested_from_run(const Run *run, Untested *untested);
Untested untested_from_unlisted(const UnlistedGpu *card);
/* One line that names the card, the reason and the cause. The caller frees it. */
char *untested_describe(const Untested *untested);
json_t *untested_to_json(const Untested *untested);
