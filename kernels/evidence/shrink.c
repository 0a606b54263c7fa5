#include "kernels/evidence/shrink.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/evidence/cuts.h"
#include "kernels/evidence/slice.h"
#include "kernels/harness/events.h"

/* A case counts as failing if it does so several times in a row, unless it is too slow for that. */
enum { RUNS_IN_A_ROW = 3, RUNS_MEASURED = 10 };
#define SLOW_CASE_NS (250 * NS_PER_MS)
/* How many neighbours of the wrong value to keep, if it does not fail alone. */
enum { MARGIN = 64, WIDE_BLOCK = 48 };

typedef struct {
    const Exhibit *exhibit;
    Bench *bench;
    Company company; /* what the best case is built with */
    Case **accepted; /* each refers to those before it; the last is the best */
    size_t accepted_count, sent_count;
    Focus focus;     /* of the last run that failed */
    uint64_t actual; /* what it gave there */
    Record record;   /* of the last case tried */
} Search;

static Case *best(const Search *search) {
    return search->accepted[search->accepted_count - 1];
}

static bool fails_once(Search *search, const Case *test) {
    Result result = bench_run(search->bench, test, &search->company);
    bool failed = result.outcome == OUTCOME_FAIL;
    search->record.total++;
    search->record.failed += failed;
    if (failed) {
        const json_t *first = json_array_get(json_object_get(result.evidence, "mismatches"), 0);
        search->focus = exhibit_focus(&result);
        search->actual = strtoull(json_get_text_or_empty(first, "actual"), NULL, 16);
    }
    result_clear(&result);
    return failed;
}

static bool always_fails(Search *search, const Case *test) {
    search->record = (Record){STANDING_SHRUNK, 0, 0};
    while (search->record.total < RUNS_IN_A_ROW) {
        if (!bench_is_open(search->bench) || !fails_once(search, test))
            return false;
        if (search->bench->last_ns > SLOW_CASE_NS)
            break;
    }
    return true;
}

/* Takes over the candidate. With `same_value`, a changed launch must not have met another fault. */
static bool judge_candidate(Search *search, Case *candidate, bool was_cut, bool same_value) {
    Search before = *search;
    if (was_cut && always_fails(search, candidate) && (!same_value || search->actual == before.actual)) {
        *APPEND(search->accepted, search->accepted_count) = candidate;
        return true;
    }
    *search = before;
    case_free(candidate);
    return false;
}

static bool try_cut(Search *search, bool (*cut)(Case *test)) {
    Case *candidate = cut_copy(best(search));
    return judge_candidate(search, candidate, cut(candidate), false);
}

/* A later trial may end the worker. */
static void send_progress(Search *search) {
    if (search->sent_count < search->accepted_count)
        exhibit_send(search->exhibit, best(search), &search->company, search->record);
    search->sent_count = search->accepted_count;
}

static void measure_and_send(Search *search, Standing standing) {
    while (search->record.total < RUNS_MEASURED && bench_is_open(search->bench))
        fails_once(search, best(search));
    search->record.standing = standing;
    if (search->record.total)
        exhibit_send(search->exhibit, best(search), &search->company, search->record);
}

static void isolate_comparison(Search *search) {
    Focus focus = search->focus;
    size_t count = best(search)->comparison_count;
    /* Without a wrong value, it may be a guard zone, which needs no comparison, or any one of them. */
    for (size_t turn = 0; turn <= (focus.known ? 0 : count); turn++) {
        Case *candidate = cut_copy(best(search));
        const Comparison *kept = focus.known ? candidate->comparisons[focus.comparison]
                                 : turn      ? candidate->comparisons[turn - 1]
                                             : NULL;
        if (judge_candidate(search, candidate, cut_comparisons(candidate, kept), false))
            return;
    }
}

static bool try_window(Search *search, size_t margin, bool sliced) {
    size_t index = search->focus.index;
    Case *candidate = cut_copy(best(search));
    bool was_cut = cut_window(candidate->comparisons[0], index - MIN(index, margin), index + margin + 1);
    was_cut |= sliced && slice_steps(candidate);
    return judge_candidate(search, candidate, was_cut, false);
}

static bool try_block(Search *search, size_t wanted) {
    Case *candidate = cut_copy(best(search));
    size_t block = cut_block_size(candidate->comparisons[0], wanted);
    return judge_candidate(search, candidate, cut_to_block(candidate, block, search->focus.index), false);
}

static void close_in_on_value(Search *search) {
    if (!try_window(search, 0, true))
        try_window(search, MARGIN, true);
    try_window(search, 0, false);
    if (!try_block(search, 1))
        try_block(search, WIDE_BLOCK);
    try_cut(search, slice_buffers);
}

static bool try_first_steps(Search *search, size_t count) {
    Case *candidate = cut_copy(best(search));
    return judge_candidate(search, candidate, cut_to_first_steps(candidate, count), false);
}

/* Short runs come first, since they cost least. */
static void close_in_on_step(Search *search) {
    size_t passing = 0;
    for (size_t count = 1; count < best(search)->step_count && !try_first_steps(search, count); count *= 2)
        passing = count;
    while (passing + 1 < best(search)->step_count) {
        size_t count = (passing + best(search)->step_count) / 2;
        passing = try_first_steps(search, count) ? passing : count;
    }
    Case *candidate = cut_copy(best(search));
    judge_candidate(search, candidate,
                    cut_to_first_steps(candidate, candidate->step_count) && slice_steps(candidate), false);
}

static bool cut_list_and_source(Case *test) {
    bool was_cut = cut_list(test);
    return cut_source(test) || was_cut;
}

static uint64_t count_groups(const Search *search, unsigned dimension) {
    const Range *range = &best(search)->steps[0]->range;
    return howmany(range->global[dimension], range->local[0] ? range->local[dimension] : 1);
}

static bool try_groups(Search *search, unsigned dimension, uint64_t first, uint64_t end) {
    Case *candidate = cut_copy(best(search));
    return judge_candidate(search, candidate, cut_groups(candidate, dimension, first, end), true);
}

static void close_in_on_groups(Search *search, Liberties liberties) {
    for (unsigned d = best(search)->steps[0]->range.dimensions; d-- > 0;) {
        for (uint64_t passing = 0; passing + 1 < count_groups(search, d);) {
            uint64_t end = (passing + count_groups(search, d)) / 2;
            passing = try_groups(search, d, 0, end) ? passing : end;
        }
        uint64_t groups = count_groups(search, d);
        if (liberties.shift)
            try_groups(search, d, groups - 1, groups);
    }
}

static void shrink_launch(Search *search) {
    Liberties liberties = cut_liberties(best(search));
    if (liberties.split) {
        Case *candidate = cut_copy(best(search));
        judge_candidate(search, candidate, cut_to_lone_items(candidate), true);
    }
    if (liberties.shorten)
        close_in_on_groups(search, liberties);
}

/* Tries to do without runs of the other units, from half of them down to one at a time. */
static void shrink_company(Search *search) {
    for (size_t run = MAX(search->company.count / 2, 1); run; run /= 2)
        for (size_t start = 0; start < search->company.count && search->company.count > 2;) {
            Search before = *search;
            const Company *all = &before.company;
            Company fewer = {xcalloc(all->count, sizeof(const char *)), 0, 0};
            for (size_t i = 0; i < all->count; i++) {
                fewer.own = i == all->own ? fewer.count : fewer.own;
                if (i == all->own || i < start || i >= start + run)
                    fewer.texts[fewer.count++] = all->texts[i];
            }
            search->company = fewer;
            if (fewer.count < all->count && fewer.count > 1 && always_fails(search, best(search))) {
                free(all->texts);
            } else {
                free(fewer.texts);
                *search = before;
                start += run;
            }
        }
}

static void shrink_repeatable(Search *search) {
    isolate_comparison(search);
    const Case *test = best(search);
    if (test->comparison_count == 1 && search->focus.known && test->comparisons[0]->kind != COMPARE_TALLY)
        close_in_on_value(search);
    else if (!test->comparison_count || test->comparisons[0]->kind == COMPARE_TALLY)
        close_in_on_step(search);
    send_progress(search);
    if (search->company.count)
        shrink_company(search);
    else if (!try_cut(search, cut_list_and_source) && best(search)->comparison_count == 1 &&
             best(search)->comparisons[0]->list_macro)
        try_cut(search, cut_source);
    send_progress(search);
    shrink_launch(search);
    try_cut(search, cut_guards);
    measure_and_send(search, STANDING_SHRUNK);
}

static void shrink_wrong_answer(const Exhibit *exhibit, Bench *bench) {
    const Company *company = &exhibit->company;
    Search search = {.exhibit = exhibit, .bench = bench};
    *APPEND(search.accepted, search.accepted_count) = cut_copy(exhibit->whole);
    bool repeats = always_fails(&search, best(&search));
    if (!repeats && company->count) {
        search.company = *company;
        search.company.texts = memcpy(xcalloc(company->count, sizeof(const char *)), company->texts,
                                      company->count * sizeof(const char *));
        repeats = always_fails(&search, best(&search));
    }
    if (repeats)
        shrink_repeatable(&search);
    else if (search.record.failed < search.record.total && !bench->spoiled)
        measure_and_send(&search, STANDING_UNREPEATED);
    for (size_t i = 0; i < search.accepted_count; i++)
        case_free(search.accepted[i]);
    free(search.accepted);
    free(search.company.texts);
}

/* True if the case gave the fault's error. If it crashes, the runner keeps the suspect. */
static bool convicts(const Exhibit *exhibit, Bench *bench, const Case *test, const Company *company) {
    if (!bench_is_open(bench))
        return false;
    exhibit_send(exhibit, test, company, (Record){STANDING_SUSPECTED, 1, 1});
    Result result = bench_run(bench, test, company);
    bool same = result.outcome == OUTCOME_ERROR && text_equal(result.signature, exhibit->fault.signature);
    result_clear(&result);
    events_send("candidate_passed", json_object());
    if (same)
        exhibit_send(exhibit, test, company, (Record){STANDING_SHRUNK, 1, 1});
    return same;
}

/* The first case that fails ends the worker or spoils its context, so they go from small to large. */
static void shrink_breakdown(const Exhibit *exhibit, Bench *bench) {
    const Company alone = {0};
    Case *least = cut_copy(exhibit->whole), *less = cut_copy(exhibit->whole);
    if (least->comparison_count) {
        Comparison *last = least->comparisons[least->comparison_count - 1];
        cut_comparisons(least, last);
        cut_to_block(least, cut_block_size(last, WIDE_BLOCK), 0);
    }
    cut_to_first_steps(least, 1);
    exhibit_cut_values(less);
    bool has_steps = less->step_count;
    if (has_steps)
        cut_source(least);
    if (!(has_steps && convicts(exhibit, bench, least, &alone)) && !convicts(exhibit, bench, less, &alone) &&
        exhibit->company.count)
        convicts(exhibit, bench, less, &exhibit->company);
    case_free(least);
    case_free(less);
}

void shrink_exhibit(const Exhibit *exhibit, Bench *bench) {
    if (exhibit->fault.outcome == OUTCOME_FAIL)
        shrink_wrong_answer(exhibit, bench);
    else
        shrink_breakdown(exhibit, bench);
}
