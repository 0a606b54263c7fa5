/* Carries out one run: starts workers, enforces deadlines, and ends with one result for every check. */
#pragma once

#include <sys/types.h>
#include <systemd/sd-event.h>

#include "common/model/run.h"
#include "common/model/share.h"
#include "runner/defects/known_defects.h"
#include "runner/run/fuzz_results.h"

typedef struct {
    const Device *device; /* from discovery; the run keeps the id that the caller has set */
    Profile profile;
    uint64_t seed;
    const TextList *checks;      /* from check_list_select */
    int64_t timeout_ns;          /* per check; 0 for the profile's default */
    const TextList *named;       /* optional: checks that the user named, which run even if known to crash */
    int64_t duration_ns;         /* of soak, hunt, fuzz, whose timeouts are for each round, build or launch */
    const KnownDefects *defects; /* must outlive the runner; all else is copied */

    /* The rest is optional. */
    /* Runs just this check of `checks`, and of it just the variant if one is given, even if it is known to
     * crash. It is built in the same programs as in a whole run, since some miscompilations show only there.
     */
    const char *only_check, *only_variant;
    bool unoptimised;      /* adds -cl-opt-disable to every build */
    unsigned max_timeouts; /* after this many (known defects apart), the other checks are skipped */
    bool ignore_use;       /* tests even though another process uses the GPU */
    /* Unless it is never, the run is a slice beside another process: it ends early, and then has results only
     * for the checks that it finished. */
    ShareMode share;
    /* A file to which the worker syncs "open" and then each check's name, so that a machine crash can be
     * traced. */
    const char *marker;
    const json_t *avoid; /* [check, glob of variants, reason] to skip, whatever else the request says */
    /* Allows more time for shrinking, and shrinks the cases of known defects too. Without it, a run of
     * `only_check` shrinks nothing on the device. */
    bool thorough;
    UnitSet units; /* the units that a hunt is after: a check that does not reach them all is a skip */
    bool repeats;  /* each variant runs again and again for `duration_ns`, as in a soak */
    bool takes_all_memory; /* deep leaves the driver 1 GiB, not a tenth: for the memory checks alone */
    FuzzRequest fuzz;
    const json_t *files;                 /* the user's own checks: see check_files.h */
    const TextList *selected, *excluded; /* variants: see common/model/variant_pattern.h */
    const char *build_options, *label;
    bool lists_left_out; /* gives each result `evidence.left_out` */
    bool only_lists;     /* tests nothing: each variant is a skip, without a reason if it would have run */
    bool tries_all_variants; /* goes on with a check after a new crash, timeout or error */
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
/* Kills the worker without recording a fault: unfinished checks become `busy` with this reason, and earlier
 * faults are kept. The callback comes once the worker has exited or is found unkillable. */
void runner_interrupt(Runner *runner, const char *reason);
RunProgress runner_progress(const Runner *runner);
