#include "runner/run/variant_results.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/model/unit_coverage.h"
#include "common/util/random.h"

void variant_results_add(VariantResults *variants, Result variant) {
    *APPEND(variants->items, variants->count) = variant;
}

void variant_results_clear(VariantResults *variants) {
    for (size_t i = 0; i < variants->count; i++)
        result_clear(&variants->items[i]);
    free(variants->items);
    *variants = (VariantResults){0};
}

/* The variant with the lowest value becomes the check's result. A fault that no entry describes comes before
 * those that one does, which would otherwise hide it. */
static unsigned precedence(const Result *variant) {
    unsigned excuse = !variant->known_id ? 0 : text_equal(variant->known_id, KNOWN_ID_UNADVERTISED) ? 1 : 2;
    if (outcome_is_fault(variant->outcome))
        return excuse * OUTCOME_COUNT + variant->outcome;
    return 3 * OUTCOME_COUNT + (variant->outcome == OUTCOME_BUSY   ? 0
                                : variant->outcome == OUTCOME_PASS ? 1
                                                                   : 2);
}

static void add_variant(Result *merged, const Result *variant) {
    result_add_time(&merged->values_checked, variant->values_checked);
    result_add_time(&merged->build_ns, variant->build_ns);
    result_add_time(&merged->kernel_ns, variant->kernel_ns);
    result_add_time(&merged->wall_ns, variant->wall_ns);
    json_object_update(merged->metrics, variant->metrics);
    unit_set_add_all(&merged->units, &variant->units);
    result_add_variant(merged, variant);
}

static void describe_pass(Result *merged, const VariantResults *variants, const UnitCoverage *coverage) {
    size_t passes = 0;
    const Result *skipped = NULL;
    for (const Result *variant = variants->items; variant < variants->items + variants->count; variant++) {
        passes += variant->outcome == OUTCOME_PASS;
        if (variant->outcome == OUTCOME_SKIP && !skipped)
            skipped = variant;
    }
    if (skipped)
        result_set(merged, OUTCOME_PASS, NULL, NULL, "%zu of %zu variants are right; %s was skipped: %s",
                   passes, variants->count, skipped->variant ? skipped->variant : "one",
                   skipped->message ? skipped->message : "");
    else if (passes > 1)
        result_set(merged, OUTCOME_PASS, NULL, NULL, "all %zu variants are right", passes);
    else
        return;
    Text gaps = {0};
    unit_coverage_describe_gaps(coverage, &gaps);
    result_set(merged, OUTCOME_PASS, NULL, NULL, "%s%s", merged->message, gaps.length ? gaps.bytes : "");
    free(gaps.bytes);
}

Result variant_results_merge(const VariantResults *variants, const char *check) {
    if (!variants->count)
        return result_new(check, NULL);
    const Result *chosen = variants->items;
    for (size_t i = 1; i < variants->count; i++)
        if (precedence(&variants->items[i]) < precedence(chosen))
            chosen = &variants->items[i];

    Result merged = result_copy(chosen);
    merged.values_checked = 0;
    merged.build_ns = merged.kernel_ns = merged.wall_ns = UNMEASURED;
    uint64_t inputs = 0;
    UnitCoverage coverage = {0};
    for (size_t i = 0; i < variants->count; i++) {
        const char *digest = json_get_text(variants->items[i].evidence, "inputs");
        inputs = digest ? hash_text(inputs, digest) : inputs;
        add_variant(&merged, &variants->items[i]);
        UnitCoverage own = unit_coverage_of(&variants->items[i]);
        unit_coverage_add_variant(&coverage, &own);
    }
    unit_coverage_store(&coverage, &merged);
    if (inputs)
        json_object_set_new(merged.evidence, "inputs", json_hex(inputs));
    if (merged.outcome == OUTCOME_PASS)
        describe_pass(&merged, variants, &coverage);
    if (variants->count > 1 && !outcome_is_fault(merged.outcome)) {
        free(merged.variant);
        merged.variant = NULL;
    }
    return merged;
}

void variant_results_note_fixed(const VariantResults *variants, const KnownDefects *defects,
                                const Device *device, Result *merged) {
    TextList covering = {0}, settled = {0};
    for (const Result *variant = variants->items; variant < variants->items + variants->count; variant++)
        if (defects && variant->outcome == OUTCOME_PASS)
            known_defects_list_covering(defects, device, merged->check,
                                        variant->variant ? variant->variant : "", &covering);
    for (size_t i = 0; i < variants->count; i++)
        if (variants->items[i].known_id)
            text_list_add(&settled, variants->items[i].known_id);
    for (size_t i = 0; i < covering.count; i++)
        if (!text_list_has(&settled, covering.items[i])) {
            text_list_add(&settled, covering.items[i]);
            text_list_add(&merged->fixed_defects, covering.items[i]);
        }
    text_list_clear(&covering);
    text_list_clear(&settled);
}

static bool has_result(const VariantResults *variants, const char *name) {
    for (size_t i = 0; i < variants->count; i++)
        if (text_equal(variants->items[i].variant, name))
            return true;
    return false;
}

void variant_results_note_left_out(const VariantResults *variants, const json_t *plan, Result *merged) {
    static const char *const lists[][2] = {{LEFT_OUT_PROFILE, LEFT_OUT_PROFILE},
                                           {LEFT_OUT_EXCLUDED, LEFT_OUT_EXCLUDED},
                                           {"planned", LEFT_OUT_UNREACHED}};
    json_t *left_out = json_object();
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        TextList names = json_get_text_list(plan, lists[i][0]), kept = {0};
        for (size_t at = 0; at < names.count; at++)
            if (*names.items[at] && !has_result(variants, names.items[at]))
                text_list_add(&kept, names.items[at]);
        if (kept.count)
            json_object_set_new(left_out, lists[i][1], json_text_list(&kept));
        text_list_clear(&names);
        text_list_clear(&kept);
    }
    if (json_object_size(left_out))
        json_object_set(merged->evidence, "left_out", left_out);
    json_decref(left_out);
}
