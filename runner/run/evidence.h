/* Attaches a reproducing case to each fault of a finished run. A worker that loads no driver remakes the
 * cases, then a second shrinks them on the device. If either crashes, the run's outcomes stay the same. */
#pragma once

#include <sys/types.h>
#include <systemd/sd-event.h>

#include "common/model/run.h"

/* The member of a fault's evidence that says how to remake its case. evidence_open removes it. */
#define EVIDENCE_INPUT_LOG "input_log"

typedef struct EvidenceCollector EvidenceCollector;

/* Called once, from the event loop. `stuck_worker` is 0, or a process that outlived SIGKILL. */
typedef void CollectorCallback(pid_t stuck_worker, void *context);

typedef struct {
    Run *run;                   /* must outlive the collector */
    const json_t *request_json; /* what the run's workers got, with all of its checks */
    int64_t shrink_ns;          /* time allowed for shrinking on the device; may be 0 */
    bool shrinks_known;         /* if false, cases of known defects are not shrunk on the device */
} CollectorRequest;

/* Returns NULL, and never calls back, if no fault needs a case. */
EvidenceCollector *evidence_open(sd_event *loop, const CollectorRequest *request, CollectorCallback *callback,
                                 void *context);
/* Stops using the device at once. The callback is still called. */
void evidence_stop_shrinking(EvidenceCollector *collector);
/* Takes NULL. */
void evidence_close(EvidenceCollector *collector);
/* The default time to shrink, unless GPUVET_SHRINK gives another. */
int64_t evidence_shrink_ns(Profile profile, bool thorough);
