#include "cli/compare_devices.h"

#include <string.h>

#include "cli/compare_checks.h"
#include "cli/compare_input.h"

static const char *device_text(const json_t *run, const char *key) {
    return json_get_text(json_object_get(run, "device"), key);
}

static const char *id_of(const json_t *run) {
    return device_text(run, "id");
}

/* An id is the platform's key, a dash and the card's key. */
static const char *card_of(const json_t *run) {
    return strchr(id_of(run), '-');
}

static const char *name_of(const json_t *run) {
    return device_text(run, "name");
}

static const char *anything(const json_t *run) {
    (void)run;
    return "";
}

typedef struct {
    const char *name;
    const char *(*key_of)(const json_t *run);
} Clue;

/* Strongest first. A new driver may change a card's platform, key and name. */
static const Clue clues[] = {{"id", id_of}, {"card", card_of}, {"name", name_of}};
static const Clue last_resort = {"position", anything};

typedef struct {
    const json_t *before, *after;
    const json_t *partners[COMPARE_MAX_RUNS]; /* of each old run, or NULL */
    const Clue *paired_by[COMPARE_MAX_RUNS];
    bool taken[COMPARE_MAX_RUNS]; /* of each new run */
    size_t pair_count;
} Pairing;

static void pair_by(Pairing *pairing, const Clue *clue) {
    for (size_t old = 0; old < json_array_size(pairing->before); old++) {
        const char *key = clue->key_of(json_array_get(pairing->before, old));
        for (size_t i = 0; key && !pairing->partners[old] && i < json_array_size(pairing->after); i++)
            if (!pairing->taken[i] && text_equal(key, clue->key_of(json_array_get(pairing->after, i)))) {
                pairing->partners[old] = json_array_get(pairing->after, i);
                pairing->paired_by[old] = clue;
                pairing->taken[i] = true;
                pairing->pair_count++;
            }
    }
}

static json_t *describe_run(const json_t *run) {
    static const char *const of_device[] = {"id", "name", "driver"}, *const of_run[] = {"profile", "seed",
                                                                                        "version"};
    if (!run)
        return json_null();
    json_t *json = json_object();
    for (size_t i = 0; i < COUNT_OF(of_device); i++)
        json_object_set_new(json, of_device[i], json_text(device_text(run, of_device[i])));
    for (size_t i = 0; i < COUNT_OF(of_run); i++)
        json_object_set_new(json, of_run[i], json_text(json_get_text(run, of_run[i])));
    return json;
}

/* Either run may be NULL. */
static json_t *compare_device(const json_t *before, const json_t *after, const Clue *clue, bool may_be_lost) {
    json_t *json = json_pack("{so so ss? sb}", "before", describe_run(before), "after", describe_run(after),
                             "paired_by", clue ? clue->name : NULL, "lost",
                             may_be_lost && !after && compare_checks_tested_any(before));
    json_object_update_new(
        json, clue ? compare_checks(before, after)
                   : json_pack("{si s[] s[] s[]}", "compared", 0, "notes", "changes", "figures"));
    return json;
}

static json_t *sum_up(json_t *devices) {
    json_int_t regressions = 0, fixes = 0, compared = 0;
    json_t *device, *change;
    size_t i, k;
    json_array_foreach(devices, i, device) {
        regressions += json_is_true(json_object_get(device, "lost"));
        compared += json_get_integer(device, "compared", 0);
        json_array_foreach(json_object_get(device, "changes"), k, change) {
            regressions += json_is_true(json_object_get(change, "regression"));
            fixes += text_equal(json_get_text(change, "kind"), "fixed");
        }
    }
    return json_pack("{ss sI sI sI so}", "verdict",
                     regressions ? "regression"
                     : compared  ? "no_regression"
                                 : "nothing_comparable",
                     "regressions", regressions, "fixes", fixes, "compared", compared, "devices", devices);
}

json_t *compare_devices(const json_t *before, const json_t *after) {
    Pairing pairing = {.before = before, .after = after};
    for (size_t i = 0; i < COUNT_OF(clues); i++)
        pair_by(&pairing, &clues[i]);
    /* Beside a device that is recognised, one that is not has been swapped. */
    if (!pairing.pair_count && json_array_size(before) == json_array_size(after))
        pair_by(&pairing, &last_resort);
    /* With devices on both sides and none in common, these are two rigs. */
    bool may_be_lost = pairing.pair_count || !json_array_size(after);

    json_t *devices = json_array();
    for (size_t i = 0; i < json_array_size(before); i++)
        json_array_append_new(devices, compare_device(json_array_get(before, i), pairing.partners[i],
                                                      pairing.paired_by[i], may_be_lost));
    for (size_t i = 0; i < json_array_size(after); i++)
        if (!pairing.taken[i])
            json_array_append_new(devices, compare_device(NULL, json_array_get(after, i), NULL, false));
    return sum_up(devices);
}
