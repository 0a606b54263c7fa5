/* The driver bugs that generated kernels have shown on one device. Pure functions. */
#pragma once

#include "common/model/run.h"
#include "common/util/log_lines.h"

enum { MAX_FUZZ_FINDINGS = 32 };

typedef struct {
    char id[128]; /* the variant of its results */
    char outcome[16], message[256];
    char needs[512];                      /* see common/model/fuzz_result.h; empty if it was not reduced */
    char driver[sizeof(DriverName)];      /* under which it last showed */
    char tried_under[sizeof(DriverName)]; /* the last driver that ran it */
    uint64_t seed;                        /* of the run that made its kernel */
    uint64_t case_hash;                   /* or 0 */
    int64_t run, result, lines;           /* of that kernel */
    int64_t first_seen, last_seen, count;
    bool is_fixed;
} FuzzFinding;

/* A zeroed one is empty. */
typedef struct {
    FuzzFinding *items; /* oldest first */
    size_t count;
} FuzzFindings;

void fuzz_findings_take_run(FuzzFindings *list, const Run *run, LogLines *log);
/* One that the device's present driver has not run yet, or NULL. */
const FuzzFinding *fuzz_findings_next_untried(const FuzzFindings *list, const Device *device);
/* Call it whatever the outcome was, or a kernel that cannot be run would be tried for ever. */
void fuzz_findings_note_tried(FuzzFindings *list, const char *id, const Device *device);
void fuzz_findings_clear(FuzzFindings *list);

json_t *fuzz_findings_to_json(const FuzzFindings *list);
FuzzFindings fuzz_findings_from_json(const json_t *json);
/* As the status shows them. */
json_t *fuzz_findings_describe(const FuzzFindings *list);
/* The ids of the runs that hold their kernels. */
json_t *fuzz_findings_runs(const FuzzFindings *list);
