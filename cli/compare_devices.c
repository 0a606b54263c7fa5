#include "cli/compare_devices.h"

#include <string.h>

#include "cli/compare_input.h"
#include "common/model/run_diff.h"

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
} PairingKey;

/* Strongest first. A new driver may change a card's platform, key and name. */
static const PairingKey pairing_keys[] = {{"id", id_of}, {"card", card_of}, {"name", name_of}};
static const PairingKey by_position = {"position", anything};

typedef struct {
    const json_t *before, *after;
    const json_t *partners[COMPARE_MAX_RUNS]; /* of each old run, or NULL */
    const PairingKey *paired_by[COMPARE_MAX_RUNS];
    bool taken[COMPARE_MAX_RUNS]; /* of each new run */
    size_t pair_count;
} Pairing;

static void pair_by(Pairing *pairing, const PairingKey *by) {
    for (size_t old = 0; old < json_array_size(pairing->before); old++) {
        const char *key = by->key_of(json_array_get(pairing->before, old));
        for (size_t i = 0; key && !pairing->partners[old] && i < json_array_size(pairing->after); i++)
            if (!pairing->taken[i] && text_equal(key, by->key_of(json_array_get(pairing->after, i)))) {
                pairing->partners[old] = json_array_get(pairing->after, i);
                pairing->paired_by[old] = by;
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
    if (json_get_text(run, "label"))
        json_object_set_new(json, "label", json_text(json_get_text(run, "label")));
    return json;
}

static json_t *side_to_json(const DiffSide *side) {
    const VariantResult *result = &side->result;
    return json_pack("{ss so so so so* so*}", "outcome",
                     side->is_known ? outcome_name(result->outcome) : "unknown", "signature",
                     json_text(result->signature), "known", json_text(result->known_id), "message",
                     json_text(result->message), "output_hash",
                     result->output_hash ? json_text(result->output_hash) : NULL, "not_run",
                     side->is_listed_crash ? json_true() : NULL);
}

static json_t *diff_to_json(const RunDiff *diff, json_t *notes) {
    json_t *changes = json_array(), *speeds = json_array();
    for (size_t i = 0; i < diff->change_count; i++) {
        const OutcomeChange *change = &diff->changes[i];
        json_array_append_new(
            changes, json_pack("{ss sb so so so so}", "kind", run_diff_kind_name(change->kind), "regression",
                               change->is_regression, "check", json_text(change->check), "variant",
                               json_text_or_null(change->variant), "before", side_to_json(&change->before),
                               "after", side_to_json(&change->after)));
    }
    for (size_t i = 0; i < diff->speed_count; i++) {
        json_t *speed = json_pack("{ss}", "kind", run_diff_speed_name(&diff->speeds[i]));
        json_object_update_new(speed, run_diff_speed_to_json(&diff->speeds[i]));
        json_array_append_new(speeds, speed);
    }
    return json_pack("{sI so so so}", "compared", (json_int_t)diff->tested_in_both, "notes", notes, "changes",
                     changes, "figures", speeds);
}

static void note_differences(json_t *notes, const json_t *before, const json_t *after) {
    static const struct {
        const char *key, *consequence;
    } facts[] = {{"seed", "so do the inputs, and in quick the variants; give both runs one --seed"},
                 {"profile", "only what both ran can be compared"},
                 {"version", "gpuvet's checks may have changed"}};
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        const char *old = json_get_text_or_empty(before, facts[i].key),
                   *new = json_get_text_or_empty(after, facts[i].key);
        if (!text_equal(old, new))
            json_array_append_new(notes, json_sprintf("the %ss differ (%s, then %s): %s", facts[i].key, old,
                                                      new, facts[i].consequence));
    }
}

static void note_settings(json_t *notes, const RunDetails *old, const RunDetails *new) {
    if (!text_equal(old->build_options, new->build_options))
        json_array_append_new(notes, json_sprintf("the build options differ ('%s', then '%s')",
                                                  old->build_options, new->build_options));
    char before[sizeof old->environment], after[sizeof new->environment];
    text_copy_line(before, sizeof before, old->environment);
    text_copy_line(after, sizeof after, new->environment);
    if (!text_equal(before, after))
        json_array_append_new(
            notes, json_sprintf("the drivers' environments differ ('%s', then '%s')", before, after));
}

static void note_gaps(json_t *notes, const char *which, const Run *run, size_t lacking) {
    size_t busy = (size_t)run->counts.outcomes[OUTCOME_BUSY];
    if (lacking)
        json_array_append_new(notes,
                              json_sprintf("the %s run lacks %zu of the other's checks", which, lacking));
    if (busy)
        json_array_append_new(
            notes, json_sprintf("the %s run found the device busy in %zu of its checks", which, busy));
    if (run->details.contended)
        json_array_append_new(
            notes,
            json_sprintf("another process used the GPU in the %s run, so speeds are not compared", which));
}

/* Either run may be NULL, and `key` is NULL unless there are both. */
static json_t *compare_device(const json_t *before, const json_t *after, const PairingKey *key,
                              bool may_be_lost, bool has_same_selection) {
    Run *old = run_from_json(before), *new = run_from_json(after);
    json_t *json = json_pack("{so so ss? sb}", "before", describe_run(before), "after", describe_run(after),
                             "paired_by", key ? key->name : NULL, "lost",
                             may_be_lost && !new &&old && old->result_count &&run_tested_anything(old));
    json_t *notes = json_array();
    RunDiff diff = {0};
    if (old && new) {
        diff = run_diff(old, new, DIFF_BY_VARIANT);
        /* The same flags leave out more only if the new driver has more variants. */
        if (has_same_selection)
            diff.newly_excluded = 0;
        note_differences(notes, before, after);
        note_settings(notes, &old->details, &new->details);
        if (diff.fuzz_faults_unproven)
            json_array_append_new(
                notes, json_string("a finding is a regression only after a run with none, with the "
                                   "same --seed and --limit"));
        note_gaps(notes, "old", old, diff.only_in_after);
        note_gaps(notes, "new", new, diff.only_in_before);
        if (diff.newly_excluded)
            json_array_append_new(
                notes,
                json_sprintf("--variant or --exclude left %zu of the old run's variants out of the new one",
                             diff.newly_excluded));
    }
    json_object_update_new(json, diff_to_json(&diff, notes));
    bool tested = new &&run_tested_anything(new) && !new->counts.outcomes[OUTCOME_BUSY];
    json_object_set_new(json, "untested",
                        json_boolean(!tested || diff.untested_in_after || diff.newly_excluded));
    run_diff_clear(&diff);
    run_free(old);
    run_free(new);
    return json;
}

/* A card that OpenCL did not list has no run in either file if it was already absent in the old one. */
static void add_unlisted(json_t *devices, const json_t *untested) {
    for (size_t i = 0; i < json_array_size(untested); i++) {
        const json_t *card = json_array_get(untested, i);
        if (!text_equal(json_get_text(card, "reason"), "unlisted"))
            continue;
        json_t *device = compare_device(NULL, NULL, NULL, false, false);
        json_array_append_new(
            json_object_get(device, "notes"),
            json_sprintf("OpenCL did not list the %s at %s: %s", json_get_text_or_empty(card, "name"),
                         json_get_text_or_empty(card, "pci"), json_get_text_or_empty(card, "cause")));
        json_array_append_new(devices, device);
    }
}

static json_t *sum_up(json_t *devices) {
    json_int_t regressions = 0, fixes = 0, compared = 0, untested = 0;
    json_t *device, *change;
    size_t i, k;
    json_array_foreach(devices, i, device) {
        regressions += json_is_true(json_object_get(device, "lost"));
        untested += json_is_true(json_object_get(device, "untested"));
        compared += json_get_integer(device, "compared", 0);
        json_array_foreach(json_object_get(device, "changes"), k, change) {
            regressions += json_is_true(json_object_get(change, "regression"));
            fixes += text_equal(json_get_text(change, "kind"), run_diff_kind_name(DIFF_FIXED));
        }
    }
    return json_pack("{ss sI sI sI sI so}", "verdict",
                     regressions ? "regression"
                     : !compared ? "nothing_comparable"
                     : untested  ? "incomplete"
                                 : "no_regression",
                     "regressions", regressions, "fixes", fixes, "compared", compared, "untested", untested,
                     "devices", devices);
}

static bool has_same_patterns(const json_t *old, const json_t *new, const char *flag) {
    TextList before = json_get_text_list(old, flag), after = json_get_text_list(new, flag);
    bool is_same = true;
    for (size_t i = 0; i < before.count; i++)
        is_same &= text_list_has(&after, before.items[i]);
    for (size_t i = 0; i < after.count; i++)
        is_same &= text_list_has(&before, after.items[i]);
    text_list_clear(&before);
    text_list_clear(&after);
    return is_same;
}

/* A file without a selection may be the daemon's or a bare array, whose flags are not known. */
static bool is_same_selection(const json_t *before, const json_t *after) {
    return before && after && has_same_patterns(before, after, "variant") &&
           has_same_patterns(before, after, "exclude");
}

json_t *compare_devices(const json_t *old_file, const json_t *new_file) {
    const json_t *before = json_object_get(old_file, "runs"), *after = json_object_get(new_file, "runs");
    Pairing pairing = {.before = before, .after = after};
    for (size_t i = 0; i < COUNT_OF(pairing_keys); i++)
        pair_by(&pairing, &pairing_keys[i]);
    /* Only if nothing else pairs: where some devices are recognised, the others have been swapped. */
    if (!pairing.pair_count && json_array_size(before) == json_array_size(after))
        pair_by(&pairing, &by_position);
    /* With devices on both sides and none in common, these are two rigs. */
    bool may_be_lost = pairing.pair_count || !json_array_size(after);
    bool has_same_selection =
        is_same_selection(json_object_get(old_file, "selection"), json_object_get(new_file, "selection"));

    json_t *devices = json_array();
    for (size_t i = 0; i < json_array_size(before); i++)
        json_array_append_new(devices, compare_device(json_array_get(before, i), pairing.partners[i],
                                                      pairing.paired_by[i], may_be_lost, has_same_selection));
    for (size_t i = 0; i < json_array_size(after); i++)
        if (!pairing.taken[i])
            json_array_append_new(devices,
                                  compare_device(NULL, json_array_get(after, i), NULL, false, false));
    add_unlisted(devices, json_object_get(new_file, "untested"));
    return sum_up(devices);
}
