/* How a run of the profile `fuzz` differs: its variants are not merged, and its worker has children. */
#pragma once

#include "common/model/run.h"
#include "runner/run/variant_results.h"

typedef struct {
    int64_t jobs;     /* processes that build at once; 0 for fuzzing_default_jobs(1) */
    int64_t programs; /* it ends after so many, unless this is 0 */
    const char
        *case_files;    /* or NULL: a folder where each fault's case is kept, for `only_variant` to find */
    uint64_t case_hash; /* which of the cases of `only_variant` */
    bool reduces_hangs; /* also on a GPU */
} FuzzRequest;

/* For each of so many devices that are tested at once. Together they leave a quarter of the cores free. */
int64_t fuzz_default_jobs(size_t devices);
/* Takes the result. The worker tells of a variant again whenever it knows more. */
void fuzzing_record(Findings *findings, Result variant);
/* Gives the run a result for each variant. */
void fuzzing_add_results(const Findings *findings, Run *run);
