#include "cli/run_problems.h"

#include <stdlib.h>

#include "common/model/protocol.h"
#include "common/model/variant_pattern.h"
#include "common/util/log.h"

/* Takes ownership of `message`. */
static void add(json_t *problems, const char *kind, const char *subject, char *message) {
    log_error("%s", message);
    json_array_append_new(problems, json_pack("{ss so so}", "kind", kind, "subject", json_text(subject),
                                              "message", json_text(message)));
    free(message);
}

static void find_wrong_files(json_t *problems, const LocalChecks *checks, const TextList *selected) {
    for (size_t i = 0; i < selected->count; i++) {
        const char *problem = json_get_text(json_object_get(checks->files, selected->items[i]), "problem");
        if (problem)
            add(problems, PROBLEM_WRONG_FILE, selected->items[i], xstrdup(problem));
    }
}

/* A run of single files lacks the user's other checks, which entries may well name. */
static void find_unmatched_entries(json_t *problems, const Options *options, const LocalChecks *checks,
                                   const KnownDefects *defects) {
    json_t *entries = known_defects_list_unmatched(defects, checks->catalogue, checks->given.count > 0),
           *entry;
    size_t i;
    json_array_foreach(entries, i, entry) {
        if (options->expect)
            add(problems, "unmatched_entry", json_get_text(entry, "id"),
                xstrdup(json_get_text(entry, "message")));
        else
            log_warning("%s", json_get_text(entry, "message"));
    }
    json_decref(entries);
}

static void find_unexpected_passes(json_t *problems, const Run *run) {
    for (const Result *result = run->results; result < run->results + run->result_count; result++)
        for (size_t i = 0; i < result->fixed_defects.count; i++)
            add(problems, PROBLEM_UNEXPECTED_PASS, result->fixed_defects.items[i],
                xasprintf(
                    "unexpected pass: [%s] expects a fault of %s in %s; remove the entry if that is fixed",
                    result->fixed_defects.items[i], run->device.id, result->check));
}

/* A check that skipped or ended early may have had the variant. */
static bool may_match(const char *pattern, const Run *run) {
    for (const Result *result = run->results; result < run->results + run->result_count; result++) {
        if (!variant_pattern_matches(pattern, result->check, NULL))
            continue;
        if (result->outcome == OUTCOME_BUSY || text_equal(result->phase, PHASE_OPEN) ||
            json_object_get(json_object_get(result->evidence, "left_out"), LEFT_OUT_UNREACHED))
            return true;
        for (size_t i = 0; i < result->variant_count; i++)
            if (variant_pattern_matches(pattern, result->check,
                                        result->variants[i].name ? result->variants[i].name : ""))
                return true;
    }
    return false;
}

static void find_unmatched_variants(json_t *problems, const MultiRun *multi) {
    const TextList *patterns = &multi->options->variants;
    for (size_t i = 0; multi->run_count && i < patterns->count; i++) {
        bool matched = false;
        for (size_t run = 0; run < multi->run_count; run++)
            matched |= may_match(patterns->items[i], multi->runs[run]);
        if (!matched)
            add(problems, "unmatched_variant", patterns->items[i],
                xasprintf("no variant matches '%s'; `gpuvet run --list --profile deep` lists them",
                          patterns->items[i]));
    }
}

json_t *run_problems_find(const MultiRun *multi, const LocalChecks *checks, const TextList *selected,
                          const KnownDefects *defects) {
    json_t *problems = json_array();
    find_wrong_files(problems, checks, selected);
    find_unmatched_entries(problems, multi->options, checks, defects);
    find_unmatched_variants(problems, multi);
    for (size_t i = 0; multi->options->expect && i < multi->run_count; i++)
        find_unexpected_passes(problems, multi->runs[i]);
    return problems;
}

/* A commit whose driver does not open the device shows nothing about the fault that is sought. */
static bool has_fault_past_opening(const MultiRun *multi) {
    for (size_t i = 0; i < multi->run_count; i++)
        for (size_t at = 0; at < multi->runs[i]->result_count; at++) {
            const Result *result = &multi->runs[i]->results[at];
            if (result_is_new_fault(result) && !text_equal(result->phase, PHASE_OPEN))
                return true;
        }
    return false;
}

ExitStatus run_problems_exit_status(const MultiRun *multi, ExitStatus status) {
    bool has_pass = false, is_misused = false;
    for (size_t i = 0; i < json_array_size(multi->problems); i++)
        *(text_equal(json_get_text(json_array_get(multi->problems, i), "kind"), PROBLEM_UNEXPECTED_PASS)
              ? &has_pass
              : &is_misused) = true;
    if (!multi->options->bisect)
        return status == EXIT_FAULT || has_pass ? EXIT_FAULT : is_misused ? EXIT_USAGE : status;
    if (has_fault_past_opening(multi))
        return EXIT_FAULT;
    return status == EXIT_OK && !is_misused && !multi->has_broken_driver ? EXIT_OK : EXIT_BISECT_SKIP;
}
