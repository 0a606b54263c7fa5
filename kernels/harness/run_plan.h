/* The plan of one worker's run: the variants of its checks, and the programs that they need. */
#pragma once

#include "common/model/share.h"
#include "kernels/harness/build.h"
#include "kernels/harness/variant_selection.h"

/* Variants to skip. */
typedef struct {
    const char *check, *variants; /* a name and a glob */
    const char *reason;
    bool unless_singled_out; /* unless only_check asks for it */
} SkipRule;

typedef struct {
    Profile profile;
    uint64_t seed;
    const Check **checks;
    size_t check_count;
    Check **custom_checks; /* those of `checks` that it owns */
    size_t custom_count;
    VariantSelection selection;
    const DriverFacts *facts;  /* once the device is open */
    const char *build_options; /* the user's, for every build; or NULL */
    bool only_lists;           /* no driver is loaded, and each variant is a skip */
    size_t first_variant;      /* of the first check: an earlier worker ran those before it */
    SkipRule *skip_rules;
    size_t skip_rule_count;
    int64_t duration_ns;
    bool has_duration; /* it is a soak or a hunt, or each variant repeats as in a soak */
    UnitSet units;     /* those that a hunt is after */
    bool isolate;      /* share no program and overlap nothing, so that a crash has one possible cause */
    bool unoptimised, ignore_use, takes_all_memory;
    ShareMode share; /* unless it is never, this is a slice beside another process */
    /* If set, only this check runs, and only this variant of it if one is named. The other checks are still
     * planned, so that shared programs have the same text as in a whole run. `first_variant` then counts
     * among the variants that run. */
    const Check *only_check;
    const char *only_variant;
    char *marker;           /* a path, or NULL */
    const json_t *evidence; /* set: nothing is tested, and evidence is gathered on these faults */
    const json_t *fuzz;     /* the settings of the profile `fuzz` */
    char *case_folder;      /* where `fuzz` keeps failing cases, or NULL */
} WorkerRequest;

typedef enum { WORK_WAITING, WORK_STARTED, WORK_DONE } WorkState;

/* Units that are built as one program. */
typedef struct {
    char *name;
    SourceUnit **units;
    size_t unit_count;
    const Check *only_check; /* NULL if it serves several */
    WorkState state;
} SharedProgram;

/* One variant of one check. */
typedef struct {
    const Check *check;
    Variant *variant;
    char *skip_reason; /* set: it has no unit */
    bool built_apart;  /* a whole run would have left it out of the shared program */
    SharedProgram *program;
    SourceUnit *unit;
    WorkState state; /* of making its case */
    Case *made;
    uint64_t digest;
    uint64_t round; /* how many cases it has run before this one */
} PlannedVariant;

typedef struct {
    const WorkerRequest *request;
    const Device *device;
    PlannedVariant *variants;
    SharedProgram **programs; /* in the order in which they are needed */
    size_t variant_count, program_count;
    json_t *names; /* for each check, what variant_selection_plan gave */
} RunPlan;

void run_plan_open(RunPlan *run_plan, const WorkerRequest *request, const Device *device);
void run_plan_close(RunPlan *run_plan);
/* Makes the case of a variant whose source is built. `hooks` may be NULL, and only its `calibrate`,
 * `record_input` and `harness` are read. */
void run_plan_make(const RunPlan *run_plan, PlannedVariant *planned, const CaseContext *hooks);
