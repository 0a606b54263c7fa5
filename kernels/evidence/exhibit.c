#include "kernels/evidence/exhibit.h"

#include <stdlib.h>
#include <string.h>

#include "common/case/case_json.h"
#include "kernels/evidence/cuts.h"
#include "kernels/evidence/slice.h"
#include "kernels/evidence/trail.h"
#include "kernels/harness/events.h"
#include "kernels/harness/source.h"

/* What a database row and a C compiler take in their stride. */
enum { MAX_CASE_BYTES = 2 * 1024 * 1024, MAX_STEPS = 1024, WIDE_WINDOW = 16384 };
/* Neighbours of the first wrong value that stay in view when no trial can show that it is enough. Every
 * vector width divides the second. */
enum { MARGIN = 32, WIDE_BLOCK = 48, FEW_VALUES = 8 };

static Focus focus_of(const json_t *mismatch) {
    const char *index = json_get_text(mismatch, "index");
    return (Focus){index != NULL, (size_t)json_get_integer(mismatch, "comparison", 0),
                   index ? strtoull(index, NULL, 10) : 0};
}

Focus exhibit_focus(const Result *result) {
    return focus_of(json_array_get(json_object_get(result->evidence, "mismatches"), 0));
}

static Job *find_job(const Agenda *agenda, const Result *fault) {
    for (Job *job = agenda->jobs; job < agenda->jobs + agenda->job_count; job++)
        if (text_equal(job->check->name, fault->check) && job->unit &&
            text_equal(job->variant->name, fault->variant ? fault->variant : ""))
            return job;
    return NULL;
}

static Company company_of(const Job *job) {
    const Bundle *bundle = job->bundle;
    Company company = {xcalloc(bundle->unit_count, sizeof(const char *)), bundle->unit_count, 0};
    for (size_t i = 0; i < bundle->unit_count; i++) {
        company.texts[i] = bundle->units[i]->text;
        company.own = bundle->units[i] == job->unit ? i : company.own;
    }
    return company;
}

static void take_case(Exhibit *exhibit, const Case *made, Focus focus) {
    Case *test = exhibit->whole = cut_copy(made);
    const Comparison *wrong =
        focus.known && focus.comparison < test->comparison_count ? test->comparisons[focus.comparison] : NULL;
    cut_hearsay(test);
    for (size_t i = 0; i < test->comparison_count; i++)
        if (test->comparisons[i] == wrong)
            exhibit->focus = (Focus){true, i, focus.index};
}

bool exhibit_open(Exhibit *exhibit, const Agenda *agenda, const json_t *trail) {
    *exhibit = (Exhibit){0};
    Job *job = result_from_json(trail, &exhibit->fault) ? find_job(agenda, &exhibit->fault) : NULL;
    if (!job)
        return false;
    bool built = json_object_get(trail, "group_limit") != NULL;
    /* A build is an error only once it has failed alone. */
    if (job->bundle->unit_count > 1 &&
        (built ? json_is_true(json_object_get(trail, "shared")) : exhibit->fault.outcome != OUTCOME_ERROR))
        exhibit->company = company_of(job);
    if (built) {
        exhibit->pilot = trail_follow(agenda, job, trail);
        const char *digest = json_get_text(trail, "inputs");
        if (digest && !exhibit->pilot && strtoull(digest, NULL, 16) != job->digest)
            return false;
        take_case(exhibit, exhibit->pilot ? exhibit->pilot : job->made,
                  focus_of(json_object_get(trail, "mismatch")));
    } else {
        exhibit->whole = case_new(NULL, job->unit->options);
    }
    exhibit->whole->source = job->unit->text;
    return true;
}

void exhibit_close(Exhibit *exhibit) {
    result_clear(&exhibit->fault);
    case_free(exhibit->whole);
    case_free(exhibit->pilot);
    free(exhibit->company.texts);
}

static void cut_around(Case *test, Focus focus, size_t margin) {
    Comparison *wrong = test->comparisons[focus.comparison];
    cut_comparisons(test, wrong);
    cut_window(wrong, focus.index - MIN(focus.index, margin), focus.index + margin);
    slice_steps(test);
}

void exhibit_cut_blindly(Case *test, Focus focus) {
    if (focus.known) {
        cut_around(test, focus, MARGIN);
        cut_to_block(test, cut_block_size(test->comparisons[0], WIDE_BLOCK), focus.index);
    }
    if (test->step_count)
        cut_source(test);
}

void exhibit_cut_values(Case *test) {
    for (size_t i = 0; i < test->comparison_count; i++)
        cut_window(test->comparisons[i], 0, FEW_VALUES);
}

/* With whole programs in place of the unit's text. */
static json_t *export(const Case *original, const Company *company, bool needs_company) {
    Case *test = cut_copy(original);
    char *alone = *test->source ? source_alone(test->source) : xstrdup("");
    char *shared = company->count ? source_shared(company->texts, company->count) : NULL;
    char *suffix = source_shared_name("", company->own);
    test->source = shared && needs_company ? shared : alone;
    test->shared_source = needs_company ? NULL : shared;
    test->shared_suffix = test->shared_source ? suffix : NULL;
    for (size_t i = 0; shared && needs_company && i < test->step_count; i++)
        if (test->steps[i]->kind == STEP_LAUNCH)
            test->steps[i]->kernel = case_text(test, "%s%s", test->steps[i]->kernel, suffix);
    json_t *json = case_to_json(test);
    case_free(test);
    free(alone);
    free(shared);
    free(suffix);
    return json;
}

typedef struct {
    uint64_t items, values;
    size_t steps, lines;
} Size;

static Size measure(const Case *test) {
    Size size = {.steps = test->step_count};
    for (size_t i = 0; i < test->step_count; i++)
        size.items += test->steps[i]->kind == STEP_LAUNCH ? range_items(&test->steps[i]->range) : 0;
    for (size_t i = 0; i < test->comparison_count; i++) {
        const Comparison *comparison = test->comparisons[i];
        size.values += comparison->kind == COMPARE_PRINTED ? comparison->lines.count
                       : comparison->kind == COMPARE_TALLY ? 0
                                                           : comparison_length(comparison);
    }
    for (const char *at = test->source; *at; at++)
        size.lines += *at == '\n';
    return size;
}

static void add_change(Text *text, const char *what, uint64_t before, uint64_t after) {
    if (after < before)
        text_printf(text, "%s%s from %" PRIu64 " to %" PRIu64, text->length ? ", " : "", what, before, after);
}

static json_t *summarise(const Exhibit *exhibit, const Case *test, const Company *company, Record record) {
    Size before = measure(exhibit->whole), after = measure(test);
    Text changes = {0}, text = {0};
    add_change(&changes, "steps", before.steps, after.steps);
    add_change(&changes, "work-items", before.items, after.items);
    add_change(&changes, "values that the host compares", before.values, after.values);
    add_change(&changes, "lines of source", before.lines, after.lines);
    if (changes.length)
        text_printf(&text, "The case was cut down: %s.", changes.bytes);
    else
        text_add(&text, "This is the whole case.");
    if (record.standing == STANDING_UNTRIED)
        text_add(&text, " It was not run again in this form.");
    else if (record.standing == STANDING_UNREPEATED)
        text_add(&text, " The fault does not come every time, so no smaller case was sought.");
    else if (company->count)
        text_add(&text, " It fails only when built in one program with other kernels.");
    json_t *json = json_string(text.bytes);
    free(changes.bytes);
    free(text.bytes);
    return json;
}

/* Each call cuts deeper. False once nothing is left to try. */
static bool cut_for_size(Case *test, Focus *focus, unsigned round) {
    if (round == 0 && focus->known)
        cut_around(test, *focus, WIDE_WINDOW);
    else if (round == 0)
        for (size_t i = 0; i < test->comparison_count; i++)
            cut_window(test->comparisons[i], 0, WIDE_WINDOW);
    focus->comparison = 0;
    if (round == 1 && focus->known)
        exhibit_cut_blindly(test, *focus);
    else if (round == 1 && test->comparison_count)
        cut_to_block(test, cut_block_size(test->comparisons[0], WIDE_BLOCK), test->comparisons[0]->first);
    if (round == 1 && test->comparison_count)
        slice_steps(test);
    return round < 2;
}

void exhibit_send(const Exhibit *exhibit, const Case *original, const Company *company, Record record) {
    static const char *const states[] = {"untried", "unrepeated", "shrunk", "shrunk"};
    bool proven = record.standing >= STANDING_SHRUNK;
    Case *test = cut_copy(original);
    Focus focus = test->comparison_count == exhibit->whole->comparison_count ? exhibit->focus : (Focus){0};
    if (test->step_count > MAX_STEPS && !proven && cut_to_first_steps(test, MAX_STEPS))
        focus.known = false;
    json_t *json = export(test, company, proven);
    /* A proven case would no longer be so after a cut. */
    for (unsigned round = 0; json_dumpb(json, NULL, 0, JSON_COMPACT) > MAX_CASE_BYTES; round++) {
        json_decref(json);
        json = !proven && cut_for_size(test, &focus, round) ? export(test, company, proven) : NULL;
    }
    char *launches = case_describe_launches(test);
    json_t *account =
        json_pack("{ss so so}", "state", states[record.standing], "summary",
                  summarise(exhibit, test, company, record), "launch", json_text_or_null(launches));
    if (record.total)
        json_object_update_new(account, json_pack("{si si}", "failed", record.failed, "total", record.total));
    if (json && test->step_count <= MAX_STEPS)
        events_send(record.standing == STANDING_SUSPECTED ? "candidate" : "case",
                    json_pack("{sO sO}", "case", json, "shrinking", account));
    json_decref(json);
    json_decref(account);
    free(launches);
    case_free(test);
}
