#include "daemon/passes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/random.h"
#include "daemon/dossier.h"

enum { KEY_DIGITS = 8 };

/* Quick meets its rarer variants over hours, and deep its larger cases after a day. So a check's pass vouches
 * only for the variants that it ran, and in that profile. The variant "" stands for the check as a whole. */
static uint32_t key_of(const Run *run, const char *check, const char *variant) {
    char *name =
        xasprintf("%s %s %s %s", run->device.platform_key, profile_name(run->profile), check, variant);
    uint32_t key = (uint32_t)hash_text(0, name);
    free(name);
    return key;
}

/* Where the key is, or belongs. */
static size_t place_of(const Passes *passes, uint32_t key) {
    size_t low = 0, high = passes->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (passes->keys[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool has(const Passes *passes, uint32_t key) {
    size_t at = place_of(passes, key);
    return at < passes->count && passes->keys[at] == key;
}

static void add(Passes *passes, uint32_t key) {
    if (has(passes, key))
        return;
    size_t at = place_of(passes, key), later = passes->count - at;
    *APPEND(passes->keys, passes->count) = 0;
    memmove(passes->keys + at + 1, passes->keys + at, later * sizeof key);
    passes->keys[at] = key;
    passes->unsaved = true;
}

/* It is settled at each fault, so that the passes under a mended driver do not count against the incident. */
static void mark(const Passes *passes, const Run *run, const Result *result, Incident *incident) {
    bool wrong_answer = incident_is_wrong_answer(incident);
    json_t *faults = incident_new_faults(result, wrong_answer);
    for (size_t i = 0; i < json_array_size(faults); i++) {
        const char *variant = json_get_text_or_empty(json_array_get(faults, i), "variant");
        if ((wrong_answer || text_equal(variant, incident->variant)) &&
            has(passes, key_of(run, result->check, variant)))
            incident->passed_before = incident->unsaved = true;
    }
    json_decref(faults);
}

void passes_take_run(Passes *passes, const Run *run, Casebook *casebook) {
    /* Only these profiles have a bounded set of variants. */
    bool is_bounded =
        run->profile == PROFILE_QUICK || run->profile == PROFILE_DEEP || run->profile == PROFILE_SOAK;
    if (!is_bounded || run_is_unoptimised(run))
        return;
    for (const Result *result = run->results; result < run->results + run->result_count; result++) {
        for (size_t i = 0; i < casebook->count; i++)
            if (text_equal(casebook->incidents[i].check, result->check))
                mark(passes, run, result, &casebook->incidents[i]);
        for (size_t i = 0; i < result->variant_count; i++)
            if (result->variants[i].outcome == OUTCOME_PASS)
                add(passes,
                    key_of(run, result->check, result->variants[i].name ? result->variants[i].name : ""));
        if (result->outcome == OUTCOME_PASS)
            add(passes, key_of(run, result->check, ""));
    }
}

void passes_clear(Passes *passes) {
    free(passes->keys);
    *passes = (Passes){0};
}

/* One string, since thousands of JSON numbers would take ten times the memory. */
json_t *passes_to_json(const Passes *passes) {
    char *digits = xcalloc(passes->count * KEY_DIGITS + 1, 1);
    for (size_t i = 0; i < passes->count; i++)
        snprintf(digits + i * KEY_DIGITS, KEY_DIGITS + 1, "%08" PRIx32, passes->keys[i]);
    json_t *json = json_string(digits);
    free(digits);
    return json;
}

Passes passes_from_json(const json_t *json) {
    Passes passes = {0};
    for (size_t at = 0; at + KEY_DIGITS <= json_string_length(json); at += KEY_DIGITS) {
        char digits[KEY_DIGITS + 1] = "";
        memcpy(digits, json_string_value(json) + at, KEY_DIGITS);
        add(&passes, (uint32_t)strtoul(digits, NULL, 16));
    }
    passes.unsaved = false;
    return passes;
}
