/* Which of a check's variants a run takes: those of its profile and seed, or those that the user chose. */
#pragma once

#include "kernels/harness/check.h"

typedef struct {
    TextList selected, excluded; /* see common/model/variant_pattern.h */
    bool lists_left_out;
} VariantSelection;

/* Fills in the plan with at least one variant. If the selection `lists_left_out`, it returns the names of the
 * variants as {"planned", "profile", "excluded"}, and else NULL. */
json_t *variant_selection_plan(const VariantSelection *selection, Plan *plan);
void variant_free(Variant *variant);
