/* Gives each fault of a finished run its case. Workers of its own do that, so whatever befalls them changes
 * no verdict: first one that loads no driver, and then one that seeks smaller cases on the device. */
#pragma once

#include <sys/types.h>
#include <systemd/sd-event.h>

#include "common/model/run.h"

/* The member of a fault's evidence that says how to make its case again. The inquest takes it out. */
#define INQUEST_TRAIL "input_log"

typedef struct Inquest Inquest;

/* Called once, from the event loop. `stuck_worker` is 0, or a process that outlived SIGKILL. */
typedef void InquestCallback(pid_t stuck_worker, void *context);

typedef struct {
    Run *run;             /* must outlive the inquest */
    const json_t *orders; /* as its workers had them, with all of its checks */
    int64_t shrink_ns;    /* how long the device may be used; 0 leaves it alone */
    bool shrinks_known;   /* else known defects only get cuts that need no device */
} InquestRequest;

/* NULL, and no call back, if there is nothing to do. */
Inquest *inquest_open(sd_event *loop, const InquestRequest *request, InquestCallback *callback,
                      void *context);
/* Leaves the device at once. The callback comes as usual. */
void inquest_hurry(Inquest *inquest);
/* Takes NULL. */
void inquest_close(Inquest *inquest);
/* The default time to shrink, unless GPUVET_SHRINK gives another. */
int64_t inquest_shrink_ns(Profile profile, bool thorough);
