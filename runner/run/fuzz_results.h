/* What is special to the profile `fuzz`: its options, and one result for each variant. */
#pragma once

#include "common/model/run.h"
#include "runner/run/variant_results.h"

typedef struct {
    int64_t jobs;           /* processes that build at once; 0 for fuzz_default_jobs(1) */
    int64_t programs;       /* the run ends after this many; 0 for no limit */
    const char *case_files; /* optional folder of saved cases, which `only_variant` reads */
    uint64_t case_hash;     /* which of the cases of `only_variant` */
    bool reduces_hangs;     /* also on a GPU */
} FuzzRequest;

/* Jobs per device when `devices` are tested at once. Together they leave a quarter of the cores free. */
int64_t fuzz_default_jobs(size_t devices);
/* Takes ownership of the result. It replaces an earlier one of the same variant, since the worker sends
 * updates. */
void fuzz_results_record(VariantResults *variants, Result variant);
/* Gives the run a result for each variant. */
void fuzz_results_add_to_run(const VariantResults *variants, Run *run);
