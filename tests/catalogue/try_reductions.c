/* usage: try-reductions SEED VARIANTS honest|lie CHECK...
 * Cuts the checks' cases at places chosen by the seed, and runs them on the first device, which must pass
 * them. It takes up to VARIANTS of each check. Each line of its standard error has a check, a variant, and
 * "sound" with the cuts that applied, or else "unsound" or "untested" with a message. With `lie` it claims
 * that every block is a single item. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/case/case_json.h"
#include "common/model/protocol.h"
#include "kernels/checks/catalogue.h"
#include "kernels/harness/cl_devices.h"
#include "kernels/harness/execute.h"
#include "kernels/harness/printf_capture.h"
#include "kernels/shrink/dataflow.h"
#include "kernels/shrink/reductions.h"
#include "kernels/shrink/trial.h"

enum { ROUNDS = 6, LARGEST_LAUNCH = 1 << 24 };

typedef struct {
    const Session *session;
    Trials trials;
    Random random;
    bool lies;
    TextList applied;
    const PlannedVariant *planned;
    /* Every round keeps to one field, so that one program serves them all. */
    size_t comparison, field;
} ReductionTest;

static uint64_t below(ReductionTest *trial, uint64_t limit) {
    return random_between(&trial->random, 0, limit - 1);
}

static void note(ReductionTest *trial, const char *cut, bool applied) {
    if (applied && !text_list_has(&trial->applied, cut))
        text_list_add(&trial->applied, cut);
}

static void cut_some_groups(ReductionTest *trial, Case *test) {
    LaunchCuts allowed = cut_launch_options(test);
    const Range *range = &test->steps[0]->range;
    for (unsigned d = 0; allowed.shorten && d < range->dimensions; d++) {
        uint64_t end = 1 + below(trial, howmany(range->global[d], range->local[0] ? range->local[d] : 1));
        uint64_t first = allowed.shift ? below(trial, end) : 0;
        note(trial, first ? "shift" : "groups", cut_groups(test, d, first, end));
    }
}

/* By turns: a few values, with all the cuts that they allow; and a whole field, with fewer groups. */
static void cut_elements(ReductionTest *trial, Case *test, unsigned round) {
    Comparison *comparison = test->comparisons[0];
    size_t items = comparison_items(comparison), start = trial->field * items;
    size_t index = start + below(trial, items), margin = round % 4 ? 64 : 0;
    cut_window(comparison, start, start + items);
    if (round % 2 == 0)
        cut_window(comparison, index - MIN(index, margin), index + margin + 1);
    note(trial, "dataflow", dataflow_cut_steps(test));
    comparison->block = trial->lies ? 1 : comparison->block;
    if (round % 2 == 0)
        note(trial, "block", cut_to_block(test, cut_block_size(comparison, margin + 1), index));
    note(trial, "buffers", dataflow_cut_buffers(test));
    note(trial, "list", cut_list(test));
    note(trial, "source", cut_source(test));
    if (cut_launch_options(test).split)
        note(trial, "split", cut_to_lone_items(test));
    if (round % 2 && test->step_count)
        cut_some_groups(trial, test);
}

static void cut_somewhere(ReductionTest *trial, Case *test, unsigned round) {
    const Comparison *comparison = test->comparisons[trial->comparison];
    cut_comparisons(test, comparison);
    if (comparison->kind == COMPARE_EXACT || comparison->kind == COMPARE_INTERVAL) {
        cut_elements(trial, test, round);
    } else {
        if (comparison->kind == COMPARE_TALLY)
            note(trial, "steps", cut_to_first_steps(test, 1 + below(trial, test->step_count)));
        note(trial, "dataflow", dataflow_cut_steps(test));
        note(trial, "source", cut_source(test));
    }
    note(trial, "guards", cut_guards(test));
}

/* It goes through JSON, as on its way to a reproducer. */
static Result run_stored(ReductionTest *trial, const Case *test) {
    Problem problem;
    json_t *json = case_to_json(test);
    Case *stored = case_from_json(json, &problem);
    Result result = stored ? trials_run(&trial->trials, stored, &(SharedSources){0}) : result_new("", NULL);
    if (!stored)
        result_set(&result, OUTCOME_ERROR, NULL, NULL, "%s", problem.text);
    case_free(stored);
    json_decref(json);
    return result;
}

static void say(const ReductionTest *trial, const char *verdict, const char *details) {
    fprintf(stderr, "%s\t%s\t%s\t%s\n", trial->planned->check->name, trial->planned->variant->name, verdict,
            details);
}

/* The whole case is run only if a cut one fails, since the driver may have a bug of its own. */
static void blame(ReductionTest *trial, const Case *whole, const Result *cut) {
    Result result = trials_run(&trial->trials, whole, &(SharedSources){0});
    say(trial, result.outcome == OUTCOME_PASS ? "unsound" : "untested", cut->message);
    result_clear(&result);
}

static bool is_wanted(const Case *whole) {
    for (size_t i = 0; i < whole->step_count; i++)
        if (whole->steps[i]->kind == STEP_LAUNCH && range_items(&whole->steps[i]->range) > LARGEST_LAUNCH)
            return false;
    return whole->comparison_count;
}

static void try_case(ReductionTest *trial, const Case *whole) {
    /* One that makes promises has the most to prove. */
    trial->comparison = below(trial, whole->comparison_count);
    for (size_t i = 0; i < whole->comparison_count; i++)
        trial->comparison = whole->comparisons[i]->block ? i : trial->comparison;
    trial->field = below(trial, MAX(whole->comparisons[trial->comparison]->field_count, 1));
    bool sound = true;
    for (unsigned round = 0; sound && round < ROUNDS; round++) {
        Case *test = cut_copy(whole);
        cut_somewhere(trial, test, round);
        Result result = run_stored(trial, test);
        /* The first steps may well end before anything is compared. */
        sound = result.outcome == OUTCOME_PASS ||
                (result.outcome == OUTCOME_SKIP && test->comparisons[0]->partial);
        if (!sound)
            blame(trial, whole, &result);
        result_clear(&result);
        case_free(test);
    }
    Text cuts = {0};
    for (size_t i = 0; i < trial->applied.count; i++)
        text_printf(&cuts, "%s ", trial->applied.items[i]);
    if (sound)
        say(trial, "sound", cuts.length ? cuts.bytes : "");
    free(cuts.bytes);
}

static bool run_calibration(CaseContext *context, Case *calibration, int64_t *steps_ns) {
    const ReductionTest *trial = context->harness;
    Result result = result_new("", NULL);
    *steps_ns = execute_case(trial->session, trial->planned->unit, calibration, &result);
    bool passed = result.outcome == OUTCOME_PASS;
    result_clear(&result);
    case_free(calibration);
    return passed;
}

static void try_variant(ReductionTest trial, const RunPlan *run_plan, PlannedVariant *planned) {
    Result name = result_new(planned->check->name, NULL);
    trial.planned = planned;
    trial.trials = (Trials){.session = trial.session, .fault = &name};
    trial.random.state =
        hash_text(hash_text(run_plan->request->seed, planned->check->name), planned->variant->name);
    /* Only a calibration case needs the whole program. */
    if (!planned->check->calibrates)
        planned->unit->group_limit = run_plan->device->limits.max_group_size;
    else if (!planned->unit->kernel_count)
        build_units(trial.session, &planned->unit, 1);
    if (!planned->unit->cl_error.call) {
        run_plan_make(run_plan, planned, &(CaseContext){.calibrate = run_calibration, .harness = &trial});
        Case *whole = cut_copy(planned->made);
        whole->source = planned->unit->text;
        if (!planned->made->skip_reason && is_wanted(whole))
            try_case(&trial, whole);
        case_free(whole);
    }
    trials_clear(&trial.trials);
    text_list_clear(&trial.applied);
    result_clear(&name);
}

static void try_check(ReductionTest trial, const Check *check, uint64_t seed, size_t variants) {
    WorkerRequest request = {.profile = PROFILE_QUICK, .seed = seed, .checks = &check, .check_count = 1};
    RunPlan run_plan;
    run_plan_open(&run_plan, &request, &trial.session->device);
    size_t first = hash_text(seed, check->name) % run_plan.variant_count;
    for (size_t i = 0; i < run_plan.variant_count && variants; i++) {
        PlannedVariant *planned = &run_plan.variants[(first + i) % run_plan.variant_count];
        if (planned->unit) {
            try_variant(trial, &run_plan, planned);
            variants--;
        }
    }
    run_plan_close(&run_plan);
}

int main(int argc, char **argv) {
    ClDeviceList list;
    ClError cl_error = {0};
    Session session;
    Result failure = result_new("", NULL);
    if (argc < 5 || dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), PROTOCOL_FD) < 0 ||
        !printf_capture_open() || !cl_devices_list(&list, &cl_error) || !list.count ||
        !session_open(&session, device_strongest_key(list.records), &failure))
        return 2;
    session.monitor = usage_monitor_open(list.records, true, SHARE_NEVER);
    ReductionTest trial = {.session = &session, .lies = text_equal(argv[3], "lie")};
    for (int i = 4; i < argc; i++)
        if (catalogue_find(argv[i]))
            try_check(trial, catalogue_find(argv[i]), strtoull(argv[1], NULL, 0), strtoull(argv[2], NULL, 0));
    _exit(0);
}
