#include "runner/run/fuzz_results.h"

#include <sched.h>
#include <sys/param.h>

/* Each job holds a context and a compiler, which take over 400 MB with NVIDIA's driver. */
enum { MAX_DEFAULT_JOBS = 12, MIN_DEFAULT_JOBS = 2 };

int64_t fuzz_default_jobs(size_t devices) {
    cpu_set_t allowed;
    int64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    int64_t all = MAX(cores * 3 / 4, MIN(cores, MIN_DEFAULT_JOBS));
    return MAX(MIN(all / (int64_t)MAX(devices, 1), MAX_DEFAULT_JOBS), 1);
}

/* A finding replaces the earlier ones that have since joined it. */
static void drop_joined(VariantResults *variants, const Result *finding) {
    TextList joined = json_get_text_list(finding->evidence, "joined");
    size_t kept = 0;
    for (size_t i = 0; i < variants->count; i++)
        if (text_list_has(&joined, variants->items[i].variant))
            result_clear(&variants->items[i]);
        else
            variants->items[kept++] = variants->items[i];
    variants->count = kept;
    text_list_clear(&joined);
}

void fuzz_results_record(VariantResults *variants, Result variant) {
    drop_joined(variants, &variant);
    for (Result *known = variants->items; known < variants->items + variants->count; known++)
        if (variant.variant && text_equal(known->variant, variant.variant) &&
            variant.outcome != OUTCOME_BUSY) {
            result_clear(known);
            *known = variant;
            return;
        }
    variant_results_add(variants, variant);
}

void fuzz_results_add_to_run(const VariantResults *variants, Run *run) {
    for (const Result *variant = variants->items; variant < variants->items + variants->count; variant++) {
        Result *result = APPEND(run->results, run->result_count);
        *result = result_copy(variant);
        if (result->outcome == OUTCOME_PASS)
            result_add_variant(result, variant);
    }
}
