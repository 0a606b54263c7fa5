/* A campaign's faults, grouped by name. It tells the runner of each change. */
#pragma once

#include "common/case/case_files.h"
#include "common/model/fuzz_result.h"
#include "kernels/fuzzing/lane.h"

typedef struct {
    /* Set by the owner: */
    const Mission *mission;
    Board *board;
    CaseFiles *case_files;

    Result findings[MAX_FINDINGS];
    size_t finding_count, fleeting_count;
    Result pending[FUZZ_MAX_JOBS]; /* what each lane is reducing; with no variant if nothing */
} Ledger;

/* Both take the fault. */
void ledger_hold(Ledger *ledger, size_t lane, Result fault);
/* It replaces what the lane had pending. */
void ledger_enter(Ledger *ledger, size_t lane, Result fault, uint64_t traits);
void ledger_clear(Ledger *ledger);
