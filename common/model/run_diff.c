#include "common/model/run_diff.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/model/fuzz_result.h"

/* What one run says of one check. A saved run names the variants that failed or were skipped, but not those
 * that passed, so any other variant has passed only if the run is sure to have reached it. */
typedef struct {
    const Result *last; /* NULL if the run lacks the check; generated kernels give several results */
    DiffSide *named;
    size_t named_count, fault_count;
    bool tested, cut_short;
    bool covers_other; /* the run chose every variant that the other run did */
} CheckView;

static const char *name_of(const VariantResult *variant) {
    return variant->name ? variant->name : "";
}

static bool is_fault(const DiffSide *side) {
    return side->is_known && outcome_is_fault(side->result.outcome);
}

static bool has_outcome(const DiffSide *side, Outcome outcome) {
    return side->is_known && side->result.outcome == outcome;
}

static DiffSide side_of_result(const Result *result) {
    return (DiffSide){true,
                      result_is_of_finding(result),
                      {result->variant, result->outcome, result->signature, result->message, result->known_id,
                       .units = result->units},
                      false};
}

static DiffSide *find_named(const CheckView *view, const char *variant) {
    for (size_t i = 0; i < view->named_count; i++)
        if (text_equal(name_of(&view->named[i].result), variant))
            return &view->named[i];
    return NULL;
}

static void add_named(CheckView *view, DiffSide side) {
    DiffSide *earlier = find_named(view, name_of(&side.result));
    *(earlier ? earlier : APPEND(view->named, view->named_count)) = side;
    view->fault_count += is_fault(&side) && !earlier;
    /* After a new crash, timeout or error, the runner goes on with the next check. */
    view->cut_short |= (is_fault(&side) && side.result.outcome != OUTCOME_FAIL && !side.result.known_id);
}

/* The caller frees `named`. */
static CheckView view_check(const Run *run, const Run *other, const char *check) {
    CheckView view = {.covers_other = run->profile == PROFILE_DEEP ||
                                      (run->profile != PROFILE_FUZZ && run->profile == other->profile &&
                                       run->seed == other->seed)};
    for (const Result *result = run->results; result < run->results + run->result_count; result++) {
        if (!text_equal(result->check, check))
            continue;
        view.last = result;
        view.tested |= result->outcome == OUTCOME_PASS || outcome_is_fault(result->outcome);
        if (outcome_is_fault(result->outcome))
            add_named(&view, side_of_result(result));
        for (size_t i = 0; i < result->variant_count; i++)
            add_named(&view, (DiffSide){.is_known = true, .result = result->variants[i]});
        view.cut_short |= result->variant_count >= MAX_LISTED_VARIANTS && outcome_is_fault(result->outcome);
    }
    return view;
}

static bool was_left_out(const CheckView *view, const char *variant) {
    const char *why;
    json_t *names;
    json_object_foreach(json_object_get(view->last->evidence, "left_out"), why, names) {
        for (size_t i = 0; i < json_array_size(names); i++)
            if (text_equal(json_string_value(json_array_get(names, i)), variant))
                return true;
    }
    return false;
}

static DiffSide side_of_variant(const CheckView *view, const char *variant) {
    const DiffSide *named = find_named(view, variant);
    if (named || (view->last && !view->tested)) {
        DiffSide side = named ? *named : side_of_result(view->last);
        side.is_listed_crash =
            side.result.outcome == OUTCOME_SKIP && side.result.message &&
            strncmp(side.result.message, KNOWN_CRASH_REASON, strlen(KNOWN_CRASH_REASON)) == 0;
        side.result.outcome = side.is_listed_crash ? OUTCOME_CRASH : side.result.outcome;
        return side;
    }
    return (DiffSide){.is_known = view->last && !view->cut_short && !was_left_out(view, variant) &&
                                  (view->covers_other || !*variant),
                      .result.outcome = OUTCOME_PASS};
}

/* NULL unless the check has passed with that metric. */
static const json_t *find_metric(const Run *run, const char *check, const char *name) {
    for (const Result *result = run->results; result < run->results + run->result_count; result++)
        if (result->outcome == OUTCOME_PASS && text_equal(result->check, check) &&
            json_object_get(result->metrics, name))
            return json_object_get(result->metrics, name);
    return NULL;
}

static double value_of(const json_t *metric) {
    return json_number_value(json_object_get(metric, "value"));
}

static bool has_fault(const Run *run, const char *check) {
    for (size_t i = 0; i < run->result_count; i++)
        if (text_equal(run->results[i].check, check) && outcome_is_fault(run->results[i].outcome))
            return true;
    return false;
}

/* A seed gives the same kernels only up to a run's first finding, and one bug may have several names. So a
 * finding is new only if the old run got further with the same kernels, and found nothing. */
static bool old_search_was_clean_and_longer(const Run *before, const Run *after) {
    return before->seed == after->seed && text_equal(before->version, after->version) &&
           !has_fault(before, FUZZ_CHECK) &&
           value_of(find_metric(before, FUZZ_CHECK, "programs")) >
               value_of(find_metric(after, FUZZ_CHECK, "programs"));
}

typedef struct {
    const Run *before, *after;
    CheckView old, new; /* of the present check */
    RunDiff diff;
} DiffWalk;

/* Another release of gpuvet may hash other values. */
static bool is_same_fault(const DiffWalk *walk, const VariantResult *before, const VariantResult *after) {
    bool has_hashes =
        before->output_hash && after->output_hash && text_equal(walk->before->version, walk->after->version);
    return before->outcome == after->outcome && text_equal(before->signature, after->signature) &&
           (!has_hashes || text_equal(before->output_hash, after->output_hash));
}

static DiffKind classify(const DiffWalk *walk, const DiffSide *before, const DiffSide *after) {
    /* A crash that was not run cannot be told from another fault. */
    if (is_fault(before) && is_fault(after) && (before->is_listed_crash || after->is_listed_crash))
        return before->is_listed_crash && after->is_listed_crash ? DIFF_NONE : DIFF_UNCONFIRMED;
    if (is_fault(before) && is_fault(after))
        return is_same_fault(walk, &before->result, &after->result) ? DIFF_NONE : DIFF_CHANGED;
    if (is_fault(before))
        return has_outcome(after, OUTCOME_PASS) ? DIFF_FIXED : DIFF_UNCONFIRMED;
    if (is_fault(after)) {
        /* A known defect in a variant that only the new seed chose was probably there before. */
        bool unproven = !walk->old.last || has_outcome(before, OUTCOME_BUSY) ||
                        ((after->result.known_id || after->is_listed_crash) && !before->is_known) ||
                        (after->is_fuzz_finding && walk->diff.fuzz_faults_unproven);
        return unproven ? DIFF_UNCONFIRMED : DIFF_NEWLY_FAILING;
    }
    if (has_outcome(before, OUTCOME_PASS) && has_outcome(after, OUTCOME_SKIP))
        return DIFF_NEWLY_SKIPPED;
    return has_outcome(before, OUTCOME_SKIP) && has_outcome(after, OUTCOME_PASS) ? DIFF_NEWLY_TESTED
                                                                                 : DIFF_NONE;
}

static void add_change(RunDiff *diff, OutcomeChange change) {
    change.is_regression =
        change.kind == DIFF_NEWLY_FAILING || change.kind == DIFF_NEWLY_SKIPPED ||
        (change.kind == DIFF_CHANGED && change.before.result.known_id && !change.after.result.known_id);
    if (change.kind != DIFF_NONE)
        *APPEND(diff->changes, diff->change_count) = change;
}

static void compare_variant(DiffWalk *walk, const char *check, const char *variant) {
    DiffSide before = side_of_variant(&walk->old, variant), after = side_of_variant(&walk->new, variant);
    add_change(&walk->diff,
               (OutcomeChange){classify(walk, &before, &after), false, check, variant, before, after});
}

/* A saved check lists its skips only if it passed. So where either run has faults, only those are compared.
 */
static void compare_variants(DiffWalk *walk, const char *check) {
    const CheckView *old = &walk->old, *new = &walk->new;
    bool has_faults = old->fault_count || new->fault_count;
    if (!has_faults && !(old->tested && new->tested)) {
        compare_variant(walk, check, "");
        return;
    }
    for (size_t i = 0; i < old->named_count; i++)
        if (is_fault(&old->named[i]) == has_faults)
            compare_variant(walk, check, name_of(&old->named[i].result));
    for (size_t i = 0; i < new->named_count; i++) {
        const DiffSide *twin = find_named(old, name_of(&new->named[i].result));
        if (is_fault(&new->named[i]) == has_faults && !(twin && is_fault(twin) == has_faults))
            compare_variant(walk, check, name_of(&new->named[i].result));
    }
}

static const Result *first_result(const Run *run, const char *check) {
    for (size_t i = 0; i < run->result_count; i++)
        if (text_equal(run->results[i].check, check))
            return &run->results[i];
    return NULL;
}

/* Variants that the new run's flags left out, and the old run's did not. */
static size_t count_newly_excluded(const DiffWalk *walk) {
    if (!walk->old.tested || !walk->new.last)
        return 0;
    const json_t *names =
        json_object_get(json_object_get(walk->new.last->evidence, "left_out"), LEFT_OUT_EXCLUDED);
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(names); i++)
        count += !was_left_out(&walk->old, json_string_value(json_array_get(names, i)));
    return count;
}

static void compare_check(DiffWalk *walk, const char *check) {
    walk->old = view_check(walk->before, walk->after, check);
    walk->new = view_check(walk->after, walk->before, check);
    compare_variants(walk, check);
    walk->diff.tested_in_both += walk->old.tested && walk->new.tested;
    walk->diff.untested_in_after += (walk->old.tested && !walk->new.tested) ||
                                    (walk->new.last && walk->new.last->outcome == OUTCOME_BUSY);
    walk->diff.newly_excluded += count_newly_excluded(walk);
    walk->diff.only_in_before += !walk->new.last;
    walk->diff.only_in_after += !walk->old.last;
    free(walk->old.named);
    free(walk->new.named);
}

static RunDiff diff_by_variant(const Run *before, const Run *after) {
    DiffWalk walk = {.before = before, .after = after};
    walk.diff.fuzz_faults_unproven =
        has_fault(after, FUZZ_CHECK) && !old_search_was_clean_and_longer(before, after);
    for (const Result *result = before->results; result < before->results + before->result_count; result++)
        if (result == first_result(before, result->check))
            compare_check(&walk, result->check);
    for (const Result *result = after->results; result < after->results + after->result_count; result++)
        if (result == first_result(after, result->check) && !first_result(before, result->check))
            compare_check(&walk, result->check);
    return walk.diff;
}

static DiffKind classify_check(Outcome before, Outcome after) {
    if (outcome_is_fault(after))
        return outcome_is_fault(before) ? DIFF_NONE : DIFF_NEWLY_FAILING;
    if (after == OUTCOME_SKIP)
        return before == OUTCOME_SKIP || before == OUTCOME_BUSY ? DIFF_NONE : DIFF_NEWLY_SKIPPED;
    return outcome_is_fault(before) && after == OUTCOME_PASS ? DIFF_FIXED : DIFF_NONE;
}

static RunDiff diff_by_check(const Run *before, const Run *after) {
    RunDiff diff = {0};
    for (const Result *result = after->results; result < after->results + after->result_count; result++) {
        const Result *old = first_result(before, result->check);
        DiffKind kind = classify_check(old ? old->outcome : OUTCOME_PASS, result->outcome);
        add_change(&diff, (OutcomeChange){.kind = kind, .check = result->check, .variant = ""});
    }
    return diff;
}

/* A speed is a metric whose unit ends in "/s". */
static void compare_speeds(RunDiff *diff, const Run *before, const Result *result) {
    const char *name;
    json_t *metric;
    json_object_foreach(result->metrics, name, metric) {
        const json_t *old = find_metric(before, result->check, name);
        SpeedChange speed = {result->check, name, json_get_text_or_empty(metric, "unit"), value_of(old),
                             value_of(metric)};
        if (text_equal(strrchr(speed.unit, '/'), "/s") &&
            text_equal(speed.unit, json_get_text(old, "unit")) && speed.before > 0 && speed.after > 0 &&
            fabs(speed.after - speed.before) > SPEED_TOLERANCE * speed.before)
            *APPEND(diff->speeds, diff->speed_count) = speed;
    }
}

RunDiff run_diff(const Run *before, const Run *after, DiffMode mode) {
    RunDiff diff = mode == DIFF_BY_CHECK ? diff_by_check(before, after) : diff_by_variant(before, after);
    bool speeds_compare = mode == DIFF_BY_CHECK || (before->profile == after->profile &&
                                                    !before->details.contended && !after->details.contended);
    for (size_t i = 0; speeds_compare && i < after->result_count; i++)
        if (after->results[i].outcome == OUTCOME_PASS)
            compare_speeds(&diff, before, &after->results[i]);
    return diff;
}

void run_diff_clear(RunDiff *diff) {
    free(diff->changes);
    free(diff->speeds);
    *diff = (RunDiff){0};
}

const char *run_diff_kind_name(DiffKind kind) {
    static const char *const names[] = {"newly_failing", "newly_skipped", "fixed", "changed",
                                        "newly_tested",  "unconfirmed",   "none"};
    return names[kind];
}

const char *run_diff_speed_name(const SpeedChange *speed) {
    return speed->after < speed->before ? "slower" : "faster";
}

json_t *run_diff_speed_to_json(const SpeedChange *speed) {
    return json_pack("{so so so sf sf}", "check", json_text(speed->check), "metric", json_text(speed->metric),
                     "unit", json_text(speed->unit), "before", speed->before, "after", speed->after);
}
