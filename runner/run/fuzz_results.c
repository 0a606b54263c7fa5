#include "runner/run/fuzz_results.h"

#include <sched.h>
#include <sys/param.h>

/* Each holds a context and a compiler, which take over 400 MB of NVIDIA's driver. */
enum { MOST_JOBS = 12, LEAST_JOBS = 2 };

int64_t fuzz_default_jobs(size_t devices) {
    cpu_set_t allowed;
    int64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    int64_t all = MAX(cores * 3 / 4, MIN(cores, LEAST_JOBS));
    return MAX(MIN(all / (int64_t)MAX(devices, 1), MOST_JOBS), 1);
}

void fuzzing_record(Findings *findings, Result variant) {
    for (Result *known = findings->variants; known < findings->variants + findings->count; known++)
        if (variant.variant && text_equal(known->variant, variant.variant) &&
            variant.outcome != OUTCOME_BUSY) {
            result_clear(known);
            *known = variant;
            return;
        }
    findings_add(findings, variant);
}

void fuzzing_add_results(const Findings *findings, Run *run) {
    for (const Result *variant = findings->variants; variant < findings->variants + findings->count;
         variant++) {
        Result *result = APPEND(run->results, run->result_count);
        *result = result_copy(variant);
        if (result->outcome == OUTCOME_PASS)
            result_add_variant(result, variant);
    }
}
