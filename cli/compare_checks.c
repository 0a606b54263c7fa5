#include "cli/compare_checks.h"

#include <math.h>
#include <string.h>

#include "common/model/fuzz_result.h"
#include "common/model/profile.h"

/* As for the daemon's baselines. */
#define FIGURE_TOLERANCE 0.08
/* A result lists no more faults than this. */
enum { MOST_FAULTS_LISTED = 256 };

/* A run's results name the variants that failed or were skipped, but not those that passed. So an unnamed
 * variant has passed only if the run is sure to have reached it. */
typedef struct {
    const json_t *run;
    json_t *checks; /* by name: {"faults", "skips"} by variant, "whole", "tested", "cut_short", "metrics" */
    bool covers_other; /* it chose every variant that the other run did */
} Side;

static const char *outcome_of(const json_t *finding) {
    return json_get_text_or_empty(finding, "outcome");
}

static bool is_fault(const json_t *finding) {
    Outcome outcome;
    return outcome_parse(outcome_of(finding), &outcome) && outcome_is_fault(outcome);
}

static bool is_tested(const json_t *result) {
    return is_fault(result) || text_equal(outcome_of(result), "pass");
}

static bool flag(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

/* From a result, or from an entry of its `faults` or `skipped`. */
static json_t *finding_of(const json_t *source, const char *outcome) {
    const json_t *known = json_object_get(source, "known");
    const char *hash = json_get_text(source, "output_hash"), *message = json_get_text(source, "message");
    return json_pack("{ss so so so so*}", "outcome", outcome, "signature",
                     json_text(json_get_text(source, "signature")), "known",
                     json_text(json_is_string(known) ? json_string_value(known) : json_get_text(known, "id")),
                     "message", json_text(message ? message : json_get_text(source, "reason")), "output_hash",
                     hash ? json_text(hash) : NULL);
}

static void index_fault(json_t *check, const json_t *source) {
    if (!is_fault(source))
        return;
    json_t *fault = finding_of(source, outcome_of(source));
    if (flag(json_object_get(source, "evidence"), "repeatable"))
        json_object_set_new(fault, "finding", json_true());
    /* After these the runner goes on with the next check. */
    if (!text_equal(outcome_of(fault), "fail") && !json_get_text(fault, "known"))
        json_object_set_new(check, "cut_short", json_true());
    json_object_set_new(json_object_get(check, "faults"), json_get_text_or_empty(source, "variant"), fault);
}

/* Generated kernels give one check several results. */
static void index_result(json_t *checks, const json_t *result) {
    const char *name = json_get_text(result, "check");
    if (!json_object_get(checks, name))
        json_object_set_new(checks, name, json_pack("{s{} s{}}", "faults", "skips"));
    json_t *check = json_object_get(checks, name), *entry;
    const json_t *evidence = json_object_get(result, "evidence"),
                 *faults = json_object_get(evidence, "faults");
    size_t i;
    json_object_set_new(check, "whole", finding_of(result, outcome_of(result)));
    if (is_tested(result))
        json_object_set_new(check, "tested", json_true());
    index_fault(check, result);
    json_array_foreach(faults, i, entry) index_fault(check, entry);
    if (json_array_size(faults) >= MOST_FAULTS_LISTED)
        json_object_set_new(check, "cut_short", json_true());
    json_array_foreach(json_object_get(evidence, "skipped"), i, entry) {
        json_object_set_new(json_object_get(check, "skips"), json_get_text_or_empty(entry, "variant"),
                            finding_of(entry, "skip"));
    }
    if (text_equal(outcome_of(result), "pass"))
        json_object_set(check, "metrics", json_object_get(result, "metrics"));
}

static bool agree(const json_t *a, const json_t *b, const char *key) {
    return text_equal(json_get_text(a, key), json_get_text(b, key));
}

static Side side_of(const json_t *run, const json_t *other) {
    const char *profile = json_get_text(run, "profile");
    Side side = {run, json_object(),
                 !text_equal(profile, profile_name(PROFILE_FUZZ)) &&
                     (text_equal(profile, profile_name(PROFILE_DEEP)) ||
                      (agree(run, other, "profile") && agree(run, other, "seed")))};
    const json_t *results = json_object_get(run, "results");
    for (size_t i = 0; i < json_array_size(results); i++)
        index_result(side.checks, json_array_get(results, i));
    return side;
}

/* With the outcome "unknown" if the run may not have tried the variant. The caller owns it. */
static json_t *find(const Side *side, const char *name, const char *variant) {
    const json_t *check = json_object_get(side->checks, name);
    json_t *found = json_object_get(json_object_get(check, "faults"), variant);
    if (!found)
        found = json_object_get(json_object_get(check, "skips"), variant);
    if (!found && !flag(check, "tested"))
        found = json_object_get(check, "whole");
    if (found)
        return json_incref(found);
    bool passed = check && !flag(check, "cut_short") && (side->covers_other || !*variant);
    return finding_of(NULL, passed ? "pass" : "unknown");
}

typedef struct {
    Side before, after;
    json_t *changes, *figures, *notes;
} Comparison;

static bool is_same_fault(const Comparison *comparison, const json_t *before, const json_t *after) {
    bool has_hashes = json_get_text(before, "output_hash") && json_get_text(after, "output_hash") &&
                      agree(comparison->before.run, comparison->after.run, "version");
    return agree(before, after, "outcome") && agree(before, after, "signature") &&
           (!has_hashes || agree(before, after, "output_hash"));
}

typedef struct {
    const char *kind; /* NULL for no change */
    bool regression;
} Change;

static double kernels_found_right(const Side *side) {
    const json_t *metrics = json_object_get(json_object_get(side->checks, FUZZ_CHECK), "metrics");
    return json_number_value(json_object_get(json_object_get(metrics, "programs"), "value"));
}

/* A seed gives the same kernels only up to a run's first finding, and one bug may have several names. */
static bool old_search_was_clean_and_longer(const Comparison *comparison) {
    const Side *old = &comparison->before, *new = &comparison->after;
    return agree(old->run, new->run, "seed") && agree(old->run, new->run, "version") &&
           !json_object_size(json_object_get(json_object_get(old->checks, FUZZ_CHECK), "faults")) &&
           kernels_found_right(old) > kernels_found_right(new);
}

static Change judge_fault(const Comparison *comparison, const char *name, const json_t *before,
                          const json_t *after) {
    bool known = json_get_text(after, "known");
    if (is_fault(before) && is_same_fault(comparison, before, after))
        return (Change){0};
    if (is_fault(before))
        return (Change){"changed", json_get_text(before, "known") && !known};
    /* A known defect in a variant that only this seed chose is no news. */
    if (!json_object_get(comparison->before.checks, name) || text_equal(outcome_of(before), "busy") ||
        (known && text_equal(outcome_of(before), "unknown")))
        return (Change){"unconfirmed", false};
    if (flag(after, "finding") && !old_search_was_clean_and_longer(comparison))
        return (Change){"unconfirmed", false};
    return (Change){"newly_failing", true};
}

static Change judge(const Comparison *comparison, const char *name, const json_t *before,
                    const json_t *after) {
    const char *was = outcome_of(before), *is = outcome_of(after);
    if (is_fault(after))
        return judge_fault(comparison, name, before, after);
    if (is_fault(before))
        return (Change){text_equal(is, "pass") ? "fixed" : "unconfirmed", false};
    if (text_equal(was, "pass") && text_equal(is, "skip"))
        return (Change){"newly_skipped", true};
    return (Change){text_equal(was, "skip") && text_equal(is, "pass") ? "newly_tested" : NULL, false};
}

static void compare_variant(Comparison *comparison, const char *name, const char *variant) {
    json_t *before = find(&comparison->before, name, variant),
           *after = find(&comparison->after, name, variant);
    Change change = judge(comparison, name, before, after);
    if (change.kind)
        json_array_append_new(comparison->changes,
                              json_pack("{ss sb so so sO sO}", "kind", change.kind, "regression",
                                        change.regression, "check", json_text(name), "variant",
                                        json_text_or_null(variant), "before", before, "after", after));
    json_decref(before);
    json_decref(after);
}

static void compare_variants(Comparison *comparison, const char *name) {
    const json_t *before = json_object_get(comparison->before.checks, name),
                 *after = json_object_get(comparison->after.checks, name);
    json_t *variants = json_object(), *ignored;
    json_object_update(variants, json_object_get(before, "faults"));
    json_object_update(variants, json_object_get(after, "faults"));
    /* Only a check that passed lists its skipped variants. */
    if (!json_object_size(variants) && flag(before, "tested") && flag(after, "tested")) {
        json_object_update(variants, json_object_get(before, "skips"));
        json_object_update(variants, json_object_get(after, "skips"));
    } else if (!json_object_size(variants)) {
        json_object_set_new(variants, "", json_null());
    }
    const char *variant;
    json_object_foreach(variants, variant, ignored) compare_variant(comparison, name, variant);
    json_decref(variants);
}

static void compare_figures(Comparison *comparison, const char *name) {
    const json_t *old = json_object_get(json_object_get(comparison->before.checks, name), "metrics");
    const char *metric;
    json_t *figure;
    json_object_foreach(json_object_get(json_object_get(comparison->after.checks, name), "metrics"), metric,
                        figure) {
        const char *unit = json_get_text_or_empty(figure, "unit"), *per = strrchr(unit, '/');
        double before = json_number_value(json_object_get(json_object_get(old, metric), "value")),
               after = json_number_value(json_object_get(figure, "value"));
        if (text_equal(per, "/s") && agree(json_object_get(old, metric), figure, "unit") && before > 0 &&
            after > 0 && fabs(after - before) > FIGURE_TOLERANCE * before)
            json_array_append_new(comparison->figures,
                                  json_pack("{ss so so so sf sf}", "kind",
                                            after < before ? "slower" : "faster", "check", json_text(name),
                                            "metric", json_text(metric), "unit", json_text(unit), "before",
                                            before, "after", after));
    }
}

static void note_difference(Comparison *comparison, const char *key, const char *consequence) {
    const json_t *before = comparison->before.run, *after = comparison->after.run;
    if (agree(before, after, key))
        return;
    json_array_append_new(comparison->notes, json_sprintf("the %ss differ (%s, then %s): %s", key,
                                                          json_get_text_or_empty(before, key),
                                                          json_get_text_or_empty(after, key), consequence));
}

static void note_gaps(Comparison *comparison, const Side *side, const Side *other, const char *which) {
    size_t lacking = 0, busy = 0;
    const char *name;
    json_t *check;
    json_object_foreach(other->checks, name, check) lacking += !json_object_get(side->checks, name);
    json_object_foreach(side->checks, name, check) {
        busy += text_equal(outcome_of(json_object_get(check, "whole")), "busy");
    }
    if (lacking)
        json_array_append_new(comparison->notes,
                              json_sprintf("the %s run lacks %zu of the other's checks", which, lacking));
    if (busy)
        json_array_append_new(
            comparison->notes,
            json_sprintf("the %s run found the device busy in %zu of its checks", which, busy));
    if (flag(side->run, "contended"))
        json_array_append_new(
            comparison->notes,
            json_sprintf("another process used the GPU in the %s run, so speeds are not compared", which));
}

json_t *compare_checks(const json_t *before, const json_t *after) {
    Comparison comparison = {side_of(before, after), side_of(after, before), json_array(), json_array(),
                             json_array()};
    note_difference(&comparison, "seed",
                    "so do the inputs, and in quick the variants; give both runs one --seed");
    note_difference(&comparison, "profile", "only what both ran can be compared");
    note_difference(&comparison, "version", "gpuvet's checks may have changed");
    if (json_object_size(json_object_get(json_object_get(comparison.after.checks, FUZZ_CHECK), "faults")) &&
        !old_search_was_clean_and_longer(&comparison))
        json_array_append_new(comparison.notes,
                              json_string("a finding is a regression only after a run with none, with the "
                                          "same --seed and --limit"));
    note_gaps(&comparison, &comparison.before, &comparison.after, "old");
    note_gaps(&comparison, &comparison.after, &comparison.before, "new");

    json_t *names = json_copy(comparison.before.checks), *ignored;
    json_object_update_missing(names, comparison.after.checks);
    json_int_t compared = 0;
    const char *name;
    json_object_foreach(names, name, ignored) {
        compare_variants(&comparison, name);
        compared += flag(json_object_get(comparison.before.checks, name), "tested") &&
                    flag(json_object_get(comparison.after.checks, name), "tested");
        if (agree(before, after, "profile") && !flag(before, "contended") && !flag(after, "contended"))
            compare_figures(&comparison, name);
    }
    json_decref(names);
    json_decref(comparison.before.checks);
    json_decref(comparison.after.checks);
    return json_pack("{sI so so so}", "compared", compared, "notes", comparison.notes, "changes",
                     comparison.changes, "figures", comparison.figures);
}

bool compare_checks_tested_any(const json_t *run) {
    const json_t *results = json_object_get(run, "results");
    for (size_t i = 0; i < json_array_size(results); i++)
        if (is_tested(json_array_get(results, i)))
            return true;
    return false;
}
