/* All that one worker is to do: the variants of its checks, and the programs that they need. */
#pragma once

#include "kernels/harness/check.h"
#include "kernels/harness/program.h"

/* Variants to skip. */
typedef struct {
    const char *check, *variants; /* a name and a glob */
    const char *reason;
    bool unless_singled_out; /* by only_check */
} Avoidance;

typedef struct {
    Profile profile;
    uint64_t seed;
    const Check **checks;
    size_t check_count;
    size_t first_variant; /* of the first check: an earlier worker ran those before it */
    Avoidance *avoidances;
    size_t avoidance_count;
    int64_t duration_ns; /* of a soak */
    bool isolate;        /* share no program and overlap nothing, so that a crash has one possible cause */
    bool unoptimised, ignore_use;
    /* If set, the other checks and variants only lend their sources to its programs, and `first_variant`
     * counts what is left. */
    const Check *only_check;
    const char *only_variant;
    char *marker;          /* a path, or NULL */
    const json_t *inquest; /* set: nothing is tested, and evidence is gathered on these faults */
} Request;

typedef enum { TASK_WAITING, TASK_STARTED, TASK_DONE } TaskState;

/* Units that are built as one program. */
typedef struct {
    char *name;
    Unit **units;
    size_t unit_count;
    const Check *only_check; /* NULL if it serves several */
    TaskState state;
} Bundle;

/* One variant of one check. */
typedef struct {
    const Check *check;
    Variant *variant;
    char *skip_reason; /* set: it has no unit */
    bool built_apart;  /* a whole run would have left it out of the shared program */
    Bundle *bundle;
    Unit *unit;
    TaskState state; /* of making its case */
    Case *made;
    uint64_t digest;
    uint64_t round; /* of a soak */
} Job;

typedef struct {
    const Request *request;
    const Device *device;
    Job *jobs;
    Bundle **bundles; /* in the order in which they are needed */
    size_t job_count, bundle_count;
} Agenda;

void agenda_open(Agenda *agenda, const Request *request, const Device *device);
void agenda_close(Agenda *agenda);
/* Makes the case of a job whose unit is built. Only the fields for probing are read from `probing`. */
void agenda_make(const Agenda *agenda, Job *job, const Maker *probing);
