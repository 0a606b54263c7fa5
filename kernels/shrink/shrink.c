#include "kernels/shrink/shrink.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/harness/events.h"
#include "kernels/shrink/dataflow.h"
#include "kernels/shrink/reductions.h"

/* A case counts as failing if it does so several times in a row, unless it is too slow for that. */
enum { RUNS_IN_A_ROW = 3, RUNS_MEASURED = 10 };
#define SLOW_CASE_NS (250 * NS_PER_MS)
/* How many neighbours of the wrong value to keep, if it does not fail alone. */
enum { MARGIN = 64, WIDE_BLOCK = 48 };

typedef struct {
    const FailingCase *failing;
    Trials *trials;
    SharedSources sharing; /* what the best case is built with */
    Case **accepted;       /* each refers to those before it; the last is the best */
    size_t accepted_count, sent_count;
    FirstMismatch wrong_at; /* of the last run that failed */
    uint64_t actual;        /* what it gave there */
    ShrinkRecord record;    /* of the last case tried */
} ShrinkSearch;

static Case *best(const ShrinkSearch *search) {
    return search->accepted[search->accepted_count - 1];
}

static bool fails_once(ShrinkSearch *search, const Case *test) {
    Result result = trials_run(search->trials, test, &search->sharing);
    bool failed = result.outcome == OUTCOME_FAIL;
    search->record.total++;
    search->record.failed += failed;
    if (failed) {
        const json_t *first = json_array_get(json_object_get(result.evidence, "mismatches"), 0);
        search->wrong_at = first_mismatch_of(&result);
        search->actual = strtoull(json_get_text_or_empty(first, "actual"), NULL, 16);
    }
    result_clear(&result);
    return failed;
}

static bool always_fails(ShrinkSearch *search, const Case *test) {
    search->record = (ShrinkRecord){SHRINK_DONE, 0, 0};
    while (search->record.total < RUNS_IN_A_ROW) {
        if (!trials_may_continue(search->trials) || !fails_once(search, test))
            return false;
        if (search->trials->last_ns > SLOW_CASE_NS)
            break;
    }
    return true;
}

/* Takes ownership of the candidate. With `same_value` it must give the same wrong value as before, because a
 * changed launch may meet a different fault. */
static bool try_candidate(ShrinkSearch *search, Case *candidate, bool was_cut, bool same_value) {
    ShrinkSearch before = *search;
    if (was_cut && always_fails(search, candidate) && (!same_value || search->actual == before.actual)) {
        *APPEND(search->accepted, search->accepted_count) = candidate;
        return true;
    }
    *search = before;
    case_free(candidate);
    return false;
}

static bool try_cut(ShrinkSearch *search, bool (*cut)(Case *test)) {
    Case *candidate = cut_copy(best(search));
    return try_candidate(search, candidate, cut(candidate), false);
}

/* Sends the best case so far, because a later trial may crash the worker. */
static void send_progress(ShrinkSearch *search) {
    if (search->sent_count < search->accepted_count)
        failing_case_send(search->failing, best(search), &search->sharing, search->record);
    search->sent_count = search->accepted_count;
}

static void measure_and_send(ShrinkSearch *search, ShrinkState state) {
    while (search->record.total < RUNS_MEASURED && trials_may_continue(search->trials))
        fails_once(search, best(search));
    search->record.state = state;
    if (search->record.total)
        failing_case_send(search->failing, best(search), &search->sharing, search->record);
}

static void isolate_comparison(ShrinkSearch *search) {
    FirstMismatch wrong_at = search->wrong_at;
    size_t count = best(search)->comparison_count;
    /* With no wrong value to go by, try no comparison, since a guard zone needs none, and then each one
     * alone. */
    for (size_t turn = 0; turn <= (wrong_at.known ? 0 : count); turn++) {
        Case *candidate = cut_copy(best(search));
        const Comparison *kept = wrong_at.known ? candidate->comparisons[wrong_at.comparison]
                                 : turn         ? candidate->comparisons[turn - 1]
                                                : NULL;
        if (try_candidate(search, candidate, cut_comparisons(candidate, kept), false))
            return;
    }
}

static bool try_window(ShrinkSearch *search, size_t margin, bool cuts_steps) {
    size_t index = search->wrong_at.index;
    Case *candidate = cut_copy(best(search));
    bool was_cut = cut_window(candidate->comparisons[0], index - MIN(index, margin), index + margin + 1);
    was_cut |= cuts_steps && dataflow_cut_steps(candidate);
    return try_candidate(search, candidate, was_cut, false);
}

static bool try_block(ShrinkSearch *search, size_t wanted) {
    Case *candidate = cut_copy(best(search));
    size_t block = cut_block_size(candidate->comparisons[0], wanted);
    return try_candidate(search, candidate, cut_to_block(candidate, block, search->wrong_at.index), false);
}

static void close_in_on_value(ShrinkSearch *search) {
    if (!try_window(search, 0, true))
        try_window(search, MARGIN, true);
    try_window(search, 0, false);
    if (!try_block(search, 1))
        try_block(search, WIDE_BLOCK);
    try_cut(search, dataflow_cut_buffers);
}

static bool try_first_steps(ShrinkSearch *search, size_t count) {
    Case *candidate = cut_copy(best(search));
    return try_candidate(search, candidate, cut_to_first_steps(candidate, count), false);
}

/* Short runs come first, since they cost least. */
static void close_in_on_step(ShrinkSearch *search) {
    size_t passing = 0;
    for (size_t count = 1; count < best(search)->step_count && !try_first_steps(search, count); count *= 2)
        passing = count;
    while (passing + 1 < best(search)->step_count) {
        size_t count = (passing + best(search)->step_count) / 2;
        size_t before = best(search)->step_count;
        passing = try_first_steps(search, count) && best(search)->step_count < before ? passing : count;
    }
    Case *candidate = cut_copy(best(search));
    try_candidate(search, candidate,
                  cut_to_first_steps(candidate, candidate->step_count) && dataflow_cut_steps(candidate),
                  false);
}

static bool cut_list_and_source(Case *test) {
    bool was_cut = cut_list(test);
    return cut_source(test) || was_cut;
}

static uint64_t count_groups(const ShrinkSearch *search, unsigned dimension) {
    const Range *range = &best(search)->steps[0]->range;
    return howmany(range->global[dimension], range->local[0] ? range->local[dimension] : 1);
}

static bool try_groups(ShrinkSearch *search, unsigned dimension, uint64_t first, uint64_t end) {
    Case *candidate = cut_copy(best(search));
    return try_candidate(search, candidate, cut_groups(candidate, dimension, first, end), true);
}

static void close_in_on_groups(ShrinkSearch *search, LaunchCuts allowed) {
    for (unsigned d = best(search)->steps[0]->range.dimensions; d-- > 0;) {
        for (uint64_t passing = 0; passing + 1 < count_groups(search, d);) {
            uint64_t end = (passing + count_groups(search, d)) / 2;
            passing = try_groups(search, d, 0, end) ? passing : end;
        }
        uint64_t groups = count_groups(search, d);
        if (allowed.shift)
            try_groups(search, d, groups - 1, groups);
    }
}

static void shrink_launch(ShrinkSearch *search) {
    LaunchCuts allowed = cut_launch_options(best(search));
    if (allowed.split) {
        Case *candidate = cut_copy(best(search));
        try_candidate(search, candidate, cut_to_lone_items(candidate), true);
    }
    if (allowed.shorten)
        close_in_on_groups(search, allowed);
}

/* Tries to drop the other sources of the shared program: half of them at once, and in the end one at
 * a time. */
static void shrink_sharing(ShrinkSearch *search) {
    for (size_t run = MAX(search->sharing.count / 2, 1); run; run /= 2)
        for (size_t start = 0; start < search->sharing.count && search->sharing.count > 2;) {
            ShrinkSearch before = *search;
            const SharedSources *all = &before.sharing;
            SharedSources fewer = {xcalloc(all->count, sizeof(const char *)), 0, 0};
            for (size_t i = 0; i < all->count; i++) {
                fewer.own = i == all->own ? fewer.count : fewer.own;
                if (i == all->own || i < start || i >= start + run)
                    fewer.texts[fewer.count++] = all->texts[i];
            }
            search->sharing = fewer;
            if (fewer.count < all->count && fewer.count > 1 && always_fails(search, best(search))) {
                free(all->texts);
            } else {
                free(fewer.texts);
                *search = before;
                start += run;
            }
        }
}

static void shrink_repeatable(ShrinkSearch *search) {
    isolate_comparison(search);
    const Case *test = best(search);
    if (test->comparison_count == 1 && search->wrong_at.known && test->comparisons[0]->kind != COMPARE_TALLY)
        close_in_on_value(search);
    else if (!test->comparison_count || test->comparisons[0]->kind == COMPARE_TALLY)
        close_in_on_step(search);
    send_progress(search);
    if (search->sharing.count)
        shrink_sharing(search);
    else if (!try_cut(search, cut_list_and_source) && best(search)->comparison_count == 1 &&
             best(search)->comparisons[0]->list_macro)
        try_cut(search, cut_source);
    send_progress(search);
    shrink_launch(search);
    try_cut(search, cut_guards);
    measure_and_send(search, SHRINK_DONE);
}

static void shrink_wrong_answer(const FailingCase *failing, Trials *trials) {
    const SharedSources *sharing = &failing->sharing;
    ShrinkSearch search = {.failing = failing, .trials = trials};
    *APPEND(search.accepted, search.accepted_count) = cut_copy(failing->whole);
    bool repeats = always_fails(&search, best(&search));
    if (!repeats && sharing->count) {
        search.sharing = *sharing;
        search.sharing.texts = memcpy(xcalloc(sharing->count, sizeof(const char *)), sharing->texts,
                                      sharing->count * sizeof(const char *));
        repeats = always_fails(&search, best(&search));
    }
    if (repeats)
        shrink_repeatable(&search);
    else if (search.record.failed < search.record.total && !trials->context_lost)
        measure_and_send(&search, SHRINK_UNREPEATED);
    for (size_t i = 0; i < search.accepted_count; i++)
        case_free(search.accepted[i]);
    free(search.accepted);
    free(search.sharing.texts);
}

/* True if the case gives the same error as the fault. It is sent first, so that the runner has it if it
 * crashes the worker. */
static bool reproduces(const FailingCase *failing, Trials *trials, const Case *test,
                       const SharedSources *sharing) {
    if (!trials_may_continue(trials))
        return false;
    failing_case_send(failing, test, sharing, (ShrinkRecord){SHRINK_CANDIDATE, 1, 1});
    Result result = trials_run(trials, test, sharing);
    bool same = result.outcome == OUTCOME_ERROR && text_equal(result.signature, failing->fault.signature);
    result_clear(&result);
    events_send("candidate_passed", json_object());
    if (same)
        failing_case_send(failing, test, sharing, (ShrinkRecord){SHRINK_DONE, 1, 1});
    return same;
}

/* The first case that fails kills the worker or loses its context, so the smallest is tried first. */
static void shrink_crash_or_error(const FailingCase *failing, Trials *trials) {
    const SharedSources alone = {0};
    Case *least = cut_copy(failing->whole), *less = cut_copy(failing->whole);
    if (least->comparison_count) {
        Comparison *last = least->comparisons[least->comparison_count - 1];
        cut_comparisons(least, last);
        cut_to_block(least, cut_block_size(last, WIDE_BLOCK), 0);
    }
    cut_to_first_steps(least, 1);
    failing_case_cut_values(less);
    bool has_steps = less->step_count;
    if (has_steps)
        cut_source(least);
    if (!(has_steps && reproduces(failing, trials, least, &alone)) &&
        !reproduces(failing, trials, less, &alone) && failing->sharing.count)
        reproduces(failing, trials, less, &failing->sharing);
    case_free(least);
    case_free(less);
}

void shrink_case(const FailingCase *failing, Trials *trials) {
    if (failing->fault.outcome == OUTCOME_FAIL)
        shrink_wrong_answer(failing, trials);
    else
        shrink_crash_or_error(failing, trials);
}
