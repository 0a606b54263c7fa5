#include "kernels/harness/variant_selection.h"

#include <stdlib.h>

#include "common/model/variant_pattern.h"

void variant_free(Variant *variant) {
    free(variant->preamble.bytes);
    free(variant->owned);
    free(variant);
}

static Plan plan_profile(const Plan *model, Profile profile) {
    Plan plan = *model;
    plan.profile = profile;
    plan.variants = NULL;
    plan.variant_count = 0;
    if (plan.check->plan)
        plan.check->plan(&plan);
    if (!plan.variant_count)
        plan_variant(&plan, "%s", "");
    return plan;
}

static bool has_variant(const Plan *plan, const char *name) {
    for (size_t i = 0; i < plan->variant_count; i++)
        if (text_equal(plan->variants[i]->name, name))
            return true;
    return false;
}

/* The key of the list that the variant belongs in. */
static const char *classify(const VariantSelection *selection, const char *check, const char *variant,
                            bool is_in_profile) {
    bool is_narrowed = variant_patterns_match(&selection->selected, check, NULL);
    if (variant_patterns_match(&selection->excluded, check, variant) ||
        (is_narrowed && !variant_patterns_match(&selection->selected, check, variant)))
        return LEFT_OUT_EXCLUDED;
    return is_narrowed || is_in_profile ? "planned" : LEFT_OUT_PROFILE;
}

static void keep_or_free(Plan *plan, json_t *names, Variant *variant, const char *list) {
    json_array_append_new(json_object_get(names, list), json_text(variant->name));
    if (text_equal(list, "planned"))
        *APPEND(plan->variants, plan->variant_count) = variant;
    else
        variant_free(variant);
}

json_t *variant_selection_plan(const VariantSelection *selection, Plan *plan) {
    const char *check = plan->check->name;
    json_t *names = selection->lists_left_out
                        ? json_pack("{s[] s[] s[]}", "planned", LEFT_OUT_PROFILE, LEFT_OUT_EXCLUDED)
                        : NULL;
    bool needs_rarer = plan->profile == PROFILE_QUICK &&
                       (names || variant_patterns_match(&selection->selected, check, NULL));
    Plan own = plan_profile(plan, plan->profile),
         rarer = needs_rarer ? plan_profile(plan, PROFILE_DEEP) : (Plan){0};
    for (size_t i = 0; i < rarer.variant_count; i++)
        if (has_variant(&own, rarer.variants[i]->name)) {
            variant_free(rarer.variants[i]);
            rarer.variants[i] = NULL;
        }
    for (size_t i = 0; i < own.variant_count; i++)
        keep_or_free(plan, names, own.variants[i], classify(selection, check, own.variants[i]->name, true));
    for (size_t i = 0; i < rarer.variant_count; i++)
        if (rarer.variants[i])
            keep_or_free(plan, names, rarer.variants[i],
                         classify(selection, check, rarer.variants[i]->name, false));
    free(own.variants);
    free(rarer.variants);
    if (!plan->variant_count)
        plan_variant(plan, "%s", "")->skip_reason = "left out by --variant or --exclude";
    return names;
}
