#include "kernels/shrink/failing_case.h"

#include <stdlib.h>
#include <string.h>

#include "common/case/case_json.h"
#include "kernels/harness/events.h"
#include "kernels/harness/input_log.h"
#include "kernels/harness/source.h"
#include "kernels/shrink/dataflow.h"
#include "kernels/shrink/reductions.h"

/* Limits that keep a case small enough for a database row and for a C compiler. */
enum { MAX_CASE_BYTES = 2 * 1024 * 1024, MAX_STEPS = 1024, WIDE_WINDOW = 16384 };
/* How many neighbours of the first wrong value are kept when there is no trial. Every vector width divides
 * WIDE_BLOCK. */
enum { MARGIN = 32, WIDE_BLOCK = 48, FEW_VALUES = 8 };

static FirstMismatch read_mismatch(const json_t *mismatch) {
    const char *index = json_get_text(mismatch, "index");
    return (FirstMismatch){index != NULL, (size_t)json_get_integer(mismatch, "comparison", 0),
                           index ? strtoull(index, NULL, 10) : 0};
}

FirstMismatch first_mismatch_of(const Result *result) {
    return read_mismatch(json_array_get(json_object_get(result->evidence, "mismatches"), 0));
}

static PlannedVariant *find_variant(const RunPlan *run_plan, const Result *fault) {
    for (PlannedVariant *planned = run_plan->variants; planned < run_plan->variants + run_plan->variant_count;
         planned++)
        if (text_equal(planned->check->name, fault->check) && planned->unit &&
            text_equal(planned->variant->name, fault->variant ? fault->variant : ""))
            return planned;
    return NULL;
}

static SharedSources sharing_of(const PlannedVariant *planned) {
    const SharedProgram *program = planned->program;
    SharedSources sharing = {xcalloc(program->unit_count, sizeof(const char *)), program->unit_count, 0};
    for (size_t i = 0; i < program->unit_count; i++) {
        sharing.texts[i] = program->units[i]->text;
        sharing.own = program->units[i] == planned->unit ? i : sharing.own;
    }
    return sharing;
}

static void take_case(FailingCase *failing, const Case *made, FirstMismatch wrong_at) {
    Case *test = failing->whole = cut_copy(made);
    const Comparison *wrong = wrong_at.known && wrong_at.comparison < test->comparison_count
                                  ? test->comparisons[wrong_at.comparison]
                                  : NULL;
    cut_calibration_values(test);
    for (size_t i = 0; i < test->comparison_count; i++)
        if (test->comparisons[i] == wrong)
            failing->wrong_at = (FirstMismatch){true, i, wrong_at.index};
}

bool failing_case_open(FailingCase *failing, const RunPlan *run_plan, const json_t *log) {
    *failing = (FailingCase){0};
    PlannedVariant *planned =
        result_from_json(log, &failing->fault) ? find_variant(run_plan, &failing->fault) : NULL;
    /* A case cannot say that a build or a right value is the fault. */
    if (!planned || (failing->fault.outcome == OUTCOME_FAIL && planned->variant->expects != EXPECT_VALUES))
        return false;
    bool built = json_object_get(log, "group_limit") != NULL;
    /* A build is an error only once it has failed alone. */
    if (planned->program->unit_count > 1 &&
        (built ? json_is_true(json_object_get(log, "shared")) : failing->fault.outcome != OUTCOME_ERROR))
        failing->sharing = sharing_of(planned);
    if (built) {
        failing->calibration = input_log_replay(run_plan, planned, log);
        const char *digest = json_get_text(log, "inputs");
        if (digest && !failing->calibration && strtoull(digest, NULL, 16) != planned->digest)
            return false;
        take_case(failing, failing->calibration ? failing->calibration : planned->made,
                  read_mismatch(json_object_get(log, "mismatch")));
    } else {
        failing->whole = case_new(NULL, planned->unit->options);
    }
    failing->whole->source = planned->unit->text;
    return true;
}

void failing_case_close(FailingCase *failing) {
    result_clear(&failing->fault);
    case_free(failing->whole);
    case_free(failing->calibration);
    free(failing->sharing.texts);
}

static void cut_around(Case *test, FirstMismatch wrong_at, size_t margin) {
    Comparison *wrong = test->comparisons[wrong_at.comparison];
    cut_comparisons(test, wrong);
    cut_window(wrong, wrong_at.index - MIN(wrong_at.index, margin), wrong_at.index + margin);
    dataflow_cut_steps(test);
}

void failing_case_cut_blindly(Case *test, FirstMismatch wrong_at) {
    if (wrong_at.known) {
        cut_around(test, wrong_at, MARGIN);
        cut_to_block(test, cut_block_size(test->comparisons[0], WIDE_BLOCK), wrong_at.index);
    }
    if (test->step_count)
        cut_source(test);
}

void failing_case_cut_values(Case *test) {
    for (size_t i = 0; i < test->comparison_count; i++)
        cut_window(test->comparisons[i], 0, FEW_VALUES);
}

/* Returns the case as JSON, with a complete program as its source. */
static json_t *export(const Case *original, const SharedSources *sharing, bool needs_sharing) {
    Case *test = cut_copy(original);
    char *alone = *test->source ? source_alone(test->source) : xstrdup("");
    char *shared = sharing->count ? source_shared(sharing->texts, sharing->count) : NULL;
    char *suffix = source_shared_name("", sharing->own);
    test->source = shared && needs_sharing ? shared : alone;
    test->shared_source = needs_sharing ? NULL : shared;
    test->shared_suffix = test->shared_source ? suffix : NULL;
    for (size_t i = 0; shared && needs_sharing && i < test->step_count; i++)
        if (test->steps[i]->kind == STEP_LAUNCH)
            test->steps[i]->kernel = case_text(test, "%s%s", test->steps[i]->kernel, suffix);
    json_t *json = case_to_json(test);
    case_free(test);
    free(alone);
    free(shared);
    free(suffix);
    return json;
}

/* Shrinking narrows a comparison to the wrong value, but a check file is most portable with whole buffers. */
static void add_whole_if_small(json_t *json, const FailingCase *failing, const SharedSources *sharing,
                               bool proven) {
    enum { SMALL_ELEMENTS = 128 };
    const Case *whole = failing->whole;
    size_t elements = 0;
    bool has_list = false;
    for (size_t i = 0; i < whole->buffer_count; i++)
        elements += whole->buffers[i]->count;
    for (size_t i = 0; i < whole->comparison_count; i++)
        has_list |= whole->comparisons[i]->list_macro != NULL;
    if (!json || whole->step_count != 1 || elements > SMALL_ELEMENTS || has_list)
        return;
    json_t *all = export(whole, sharing, proven), *comparisons = json_object_get(all, "comparisons");
    if (!json_equal(comparisons, json_object_get(json, "comparisons")))
        json_object_set_new(json, "whole",
                            json_pack("{sO sO sO}", "buffers", json_object_get(all, "buffers"), "steps",
                                      json_object_get(all, "steps"), "comparisons", comparisons));
    json_decref(all);
}

typedef struct {
    uint64_t items, values;
    size_t steps, lines;
} CaseSize;

static CaseSize measure(const Case *test) {
    CaseSize size = {.steps = test->step_count};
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

static json_t *summarise(const FailingCase *failing, const Case *test, const SharedSources *sharing,
                         ShrinkRecord record) {
    CaseSize before = measure(failing->whole), after = measure(test);
    Text changes = {0}, text = {0};
    add_change(&changes, "steps", before.steps, after.steps);
    add_change(&changes, "work-items", before.items, after.items);
    add_change(&changes, "values that the host compares", before.values, after.values);
    add_change(&changes, "lines of source", before.lines, after.lines);
    if (changes.length)
        text_printf(&text, "The case was cut down: %s.", changes.bytes);
    else
        text_add(&text, "This is the whole case.");
    if (record.state == SHRINK_UNTRIED)
        text_add(&text, " It was not run again in this form.");
    else if (record.state == SHRINK_UNREPEATED)
        text_add(&text, " The fault does not come every time, so no smaller case was sought.");
    else if (sharing->count)
        text_add(&text, " It fails only when built in one program with other kernels.");
    json_t *json = json_string(text.bytes);
    free(changes.bytes);
    free(text.bytes);
    return json;
}

/* Each call cuts deeper. Returns false once nothing is left to try. */
static bool cut_for_size(Case *test, FirstMismatch *wrong_at, unsigned round) {
    if (round == 0 && wrong_at->known)
        cut_around(test, *wrong_at, WIDE_WINDOW);
    else if (round == 0)
        for (size_t i = 0; i < test->comparison_count; i++)
            cut_window(test->comparisons[i], 0, WIDE_WINDOW);
    wrong_at->comparison = 0;
    if (round == 1 && wrong_at->known)
        failing_case_cut_blindly(test, *wrong_at);
    else if (round == 1 && test->comparison_count)
        cut_to_block(test, cut_block_size(test->comparisons[0], WIDE_BLOCK), test->comparisons[0]->first);
    if (round == 1 && test->comparison_count)
        dataflow_cut_steps(test);
    return round < 2;
}

void failing_case_send(const FailingCase *failing, const Case *original, const SharedSources *sharing,
                       ShrinkRecord record) {
    static const char *const states[] = {"untried", "unrepeated", "shrunk", "shrunk"};
    bool proven = record.state >= SHRINK_DONE;
    Case *test = cut_copy(original);
    FirstMismatch wrong_at =
        test->comparison_count == failing->whole->comparison_count ? failing->wrong_at : (FirstMismatch){0};
    if (test->step_count > MAX_STEPS && !proven && cut_to_first_steps(test, MAX_STEPS))
        wrong_at.known = false;
    json_t *json = export(test, sharing, proven);
    /* A case that a trial has confirmed is never cut here, since the cut might lose the fault. */
    for (unsigned round = 0; json_dumpb(json, NULL, 0, JSON_COMPACT) > MAX_CASE_BYTES; round++) {
        json_decref(json);
        json = !proven && cut_for_size(test, &wrong_at, round) ? export(test, sharing, proven) : NULL;
    }
    add_whole_if_small(json, failing, sharing, proven);
    char *launches = case_describe_launches(test);
    json_t *account =
        json_pack("{ss so so}", "state", states[record.state], "summary",
                  summarise(failing, test, sharing, record), "launch", json_text_or_null(launches));
    if (record.total)
        json_object_update_new(account, json_pack("{si si}", "failed", record.failed, "total", record.total));
    if (json && test->step_count <= MAX_STEPS)
        events_send(record.state == SHRINK_CANDIDATE ? "candidate" : "case",
                    json_pack("{sO sO}", "case", json, "shrinking", account));
    json_decref(json);
    json_decref(account);
    free(launches);
    case_free(test);
}
