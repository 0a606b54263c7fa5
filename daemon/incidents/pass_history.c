#include "daemon/incidents/pass_history.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/random.h"

enum { KEY_DIGITS = 8 };

/* A pass counts only for its own variant and profile, since quick meets its rarer variants over hours, and
 * deep has larger cases. Nor does it count for a check whose file has changed. */
static uint32_t key_of(Profile profile, const char *check, const char *file_hash, const char *variant) {
    uint64_t key = hash_text(hash_text(hash_text(0, profile_name(profile)), check), variant ? variant : "");
    return (uint32_t)(file_hash && *file_hash ? hash_text(key, file_hash) : key);
}

/* Where the key is, or belongs. */
static size_t place_of(const PassHistory *passes, uint32_t key) {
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

static bool has(const PassHistory *passes, uint32_t key) {
    size_t at = place_of(passes, key);
    return at < passes->count && passes->keys[at] == key;
}

static void add(PassHistory *passes, uint32_t key) {
    if (has(passes, key))
        return;
    size_t at = place_of(passes, key), later = passes->count - at;
    *APPEND(passes->keys, passes->count) = 0;
    memmove(passes->keys + at + 1, passes->keys + at, later * sizeof key);
    passes->keys[at] = key;
    passes->unsaved = true;
}

void pass_history_take(PassHistory *passes, const Observation *observation) {
    /* Generated kernels have no bounded set of variants. */
    if (observation->kind != OBSERVED_PASS || observation->profile == PROFILE_FUZZ)
        return;
    DriverName driver = device_driver(observation->device);
    if (!text_equal(passes->driver, driver.text)) {
        pass_history_clear(passes);
        memcpy(passes->driver, driver.text, sizeof passes->driver);
    }
    for (size_t i = 0; i < observation->variant_count; i++)
        add(passes, key_of(observation->profile, observation->check, observation->file_hash,
                           observation->variants[i].name));
    if (observation->whole_check_passed)
        add(passes, key_of(observation->profile, observation->check, observation->file_hash, ""));
}

bool pass_history_has(const PassHistory *passes, const char *driver, Profile profile, const char *check,
                      const char *file_hash, const char *variant) {
    return text_equal(passes->driver, driver) && has(passes, key_of(profile, check, file_hash, variant));
}

void pass_history_clear(PassHistory *passes) {
    free(passes->keys);
    *passes = (PassHistory){0};
}

/* One string, since thousands of JSON numbers would take ten times the memory. */
json_t *pass_history_to_json(const PassHistory *passes) {
    char *digits = xcalloc(passes->count * KEY_DIGITS + 1, 1);
    for (size_t i = 0; i < passes->count; i++)
        snprintf(digits + i * KEY_DIGITS, KEY_DIGITS + 1, "%08" PRIx32, passes->keys[i]);
    json_t *json = json_pack("{so ss}", "driver", json_text(passes->driver), "keys", digits);
    free(digits);
    return json;
}

PassHistory pass_history_from_json(const json_t *json) {
    const json_t *keys = json_object_get(json, "keys");
    PassHistory passes = {0};
    text_copy_line(passes.driver, sizeof passes.driver, json_get_text_or_empty(json, "driver"));
    for (size_t at = 0; at + KEY_DIGITS <= json_string_length(keys); at += KEY_DIGITS) {
        char digits[KEY_DIGITS + 1] = "";
        memcpy(digits, json_string_value(keys) + at, KEY_DIGITS);
        add(&passes, (uint32_t)strtoul(digits, NULL, 16));
    }
    passes.unsaved = false;
    return passes;
}
