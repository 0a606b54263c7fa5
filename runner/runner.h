/* Carries out one run: starts workers, enforces deadlines, and ends with one result for every check. */
#pragma once

#include <sys/types.h>
#include <systemd/sd-event.h>

#include "common/run.h"
#include "runner/known_defects.h"

typedef struct {
    const Device *device; /* from a survey; the run keeps whatever id the caller has given it */
    Profile profile;
    uint64_t seed;
    const TextList *checks; /* from catalogue_select */
    int64_t timeout_ns;     /* per check; 0 for the profile's default */
    const TextList *named;  /* or NULL: checks that the user gave by name, which run even if known to crash */
    int64_t duration_ns;    /* of a soak, whose timeout is for each round of about a second */
    const KnownDefects *defects; /* must outlive the runner; all else is copied */
} RunRequest;

typedef struct {
    size_t done, total;
    const char *check, *phase; /* never NULL; valid until the event loop runs again */
} RunProgress;

typedef struct Runner Runner;

/* Called once, from the event loop. It owns `run`, and may close the runner. `stuck_worker` is 0, or a
 * process that outlived SIGKILL: start nothing on the device while that exists. */
typedef void RunCallback(Run *run, pid_t stuck_worker, void *context);

/* SIGCHLD must be blocked in every thread. */
Runner *runner_open(sd_event *loop, const RunRequest *request, RunCallback *callback, void *context);
/* Abandons a run in progress: kills its worker, without waiting or calling back. Takes NULL. */
void runner_close(Runner *runner);
RunProgress runner_progress(const Runner *runner);
