/* A campaign's faults, grouped by name and by what their kernels need. It tells the runner of each change. */
#pragma once

#include "common/case/case_files.h"
#include "common/model/fuzz_result.h"
#include "kernels/fuzzer/job_state.h"

typedef struct {
    /* Set by the owner: */
    const FuzzOptions *options;
    SharedState *shared;
    CaseFiles *case_files;

    Result findings[MAX_FINDINGS];
    size_t finding_count, unrepeated_count;
    Result pending[FUZZ_MAX_JOBS]; /* what each job is reducing; with no variant if nothing */
} FindingGroups;

/* Reports a fault that a job has started to reduce. Takes ownership of it. */
void finding_groups_set_pending(FindingGroups *groups, size_t job, Result fault);
/* Reports a fault in place of the job's pending one. Takes ownership of it. */
void finding_groups_add(FindingGroups *groups, size_t job, Result fault, uint64_t constructs);
void finding_groups_clear(FindingGroups *groups);
