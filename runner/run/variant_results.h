/* The results of one check's variants, and their merging into the check's result. */
#pragma once

#include "runner/defects/known_defects.h"

/* A zeroed struct is an empty list. */
typedef struct {
    Result *items;
    size_t count;
} VariantResults;

/* Takes ownership of the result. */
void variant_results_add(VariantResults *variants, Result variant);
/* The check gets the outcome of its worst new fault; failing that, of a known defect, `busy`, `pass` or the
 * first skip, in that order. So a known defect never hides a new fault. */
Result variant_results_merge(const VariantResults *variants, const char *check);
/* Adds to `merged->fixed_defects` each known defect that covers a passing variant and matched no fault. */
void variant_results_note_fixed(const VariantResults *variants, const KnownDefects *defects,
                                const Device *device, Result *merged);
void variant_results_clear(VariantResults *variants);
/* Sets `evidence.left_out`, from what a worker's `plan` event says of the check. `plan` may be NULL. */
void variant_results_note_left_out(const VariantResults *variants, const json_t *plan, Result *merged);
