/* usage: try-cuts SEED VARIANTS honest|lie CHECK...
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
#include "kernels/checks.h"
#include "kernels/evidence/bench.h"
#include "kernels/evidence/cuts.h"
#include "kernels/evidence/slice.h"
#include "kernels/harness/capture.h"
#include "kernels/harness/devices.h"
#include "kernels/harness/execute.h"

enum { ROUNDS = 6, LARGEST_LAUNCH = 1 << 24 };

typedef struct {
    const Session *session;
    Bench bench;
    Random random;
    bool lies;
    TextList applied;
    const Job *job;
    /* Every round keeps to one field, so that one program serves them all. */
    size_t comparison, field;
} Trial;

static uint64_t below(Trial *trial, uint64_t limit) {
    return random_between(&trial->random, 0, limit - 1);
}

static void note(Trial *trial, const char *cut, bool applied) {
    if (applied && !text_list_has(&trial->applied, cut))
        text_list_add(&trial->applied, cut);
}

static void cut_some_groups(Trial *trial, Case *test) {
    Liberties liberties = cut_liberties(test);
    const Range *range = &test->steps[0]->range;
    for (unsigned d = 0; liberties.shorten && d < range->dimensions; d++) {
        uint64_t end = 1 + below(trial, howmany(range->global[d], range->local[0] ? range->local[d] : 1));
        uint64_t first = liberties.shift ? below(trial, end) : 0;
        note(trial, first ? "shift" : "groups", cut_groups(test, d, first, end));
    }
}

/* By turns: a few values, with all the cuts that they allow; and a whole field, with fewer groups. */
static void cut_elements(Trial *trial, Case *test, unsigned round) {
    Comparison *comparison = test->comparisons[0];
    size_t items = comparison_items(comparison), start = trial->field * items;
    size_t index = start + below(trial, items), margin = round % 4 ? 64 : 0;
    cut_window(comparison, start, start + items);
    if (round % 2 == 0)
        cut_window(comparison, index - MIN(index, margin), index + margin + 1);
    note(trial, "slice", slice_steps(test));
    comparison->block = trial->lies ? 1 : comparison->block;
    if (round % 2 == 0)
        note(trial, "block", cut_to_block(test, cut_block_size(comparison, margin + 1), index));
    note(trial, "buffers", slice_buffers(test));
    note(trial, "list", cut_list(test));
    note(trial, "source", cut_source(test));
    if (cut_liberties(test).split)
        note(trial, "split", cut_to_lone_items(test));
    if (round % 2 && test->step_count)
        cut_some_groups(trial, test);
}

static void cut_somewhere(Trial *trial, Case *test, unsigned round) {
    const Comparison *comparison = test->comparisons[trial->comparison];
    cut_comparisons(test, comparison);
    if (comparison->kind == COMPARE_EXACT || comparison->kind == COMPARE_INTERVAL) {
        cut_elements(trial, test, round);
    } else {
        if (comparison->kind == COMPARE_TALLY)
            note(trial, "steps", cut_to_first_steps(test, 1 + below(trial, test->step_count)));
        note(trial, "slice", slice_steps(test));
        note(trial, "source", cut_source(test));
    }
    note(trial, "guards", cut_guards(test));
}

/* It goes through JSON, as on its way to a reproducer. */
static Result run_stored(Trial *trial, const Case *test) {
    Problem problem;
    json_t *json = case_to_json(test);
    Case *stored = case_from_json(json, &problem);
    Result result = stored ? bench_run(&trial->bench, stored, &(Company){0}) : result_new("", NULL);
    if (!stored)
        result_set(&result, OUTCOME_ERROR, NULL, NULL, "%s", problem.text);
    case_free(stored);
    json_decref(json);
    return result;
}

static void say(const Trial *trial, const char *verdict, const char *details) {
    fprintf(stderr, "%s\t%s\t%s\t%s\n", trial->job->check->name, trial->job->variant->name, verdict, details);
}

/* The whole case is run only if a cut one fails, since the driver may have a bug of its own. */
static void blame(Trial *trial, const Case *whole, const Result *cut) {
    Result result = bench_run(&trial->bench, whole, &(Company){0});
    say(trial, result.outcome == OUTCOME_PASS ? "unsound" : "untested", cut->message);
    result_clear(&result);
}

static bool is_wanted(const Case *whole) {
    for (size_t i = 0; i < whole->step_count; i++)
        if (whole->steps[i]->kind == STEP_LAUNCH && range_items(&whole->steps[i]->range) > LARGEST_LAUNCH)
            return false;
    return whole->comparison_count;
}

static void try_case(Trial *trial, const Case *whole) {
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

static bool run_pilot(Maker *maker, Case *pilot, int64_t *steps_ns) {
    const Trial *trial = maker->harness;
    Result result = result_new("", NULL);
    *steps_ns = execute_case(trial->session, trial->job->unit, pilot, &result);
    bool passed = result.outcome == OUTCOME_PASS;
    result_clear(&result);
    case_free(pilot);
    return passed;
}

static void try_job(Trial trial, const Agenda *agenda, Job *job) {
    Result name = result_new(job->check->name, NULL);
    trial.job = job;
    trial.bench = (Bench){.session = trial.session, .fault = &name};
    trial.random.state = hash_text(hash_text(agenda->request->seed, job->check->name), job->variant->name);
    /* Only a pilot needs the whole program. */
    if (!job->check->probes)
        job->unit->group_limit = agenda->device->limits.max_group_size;
    else if (!job->unit->kernel_count)
        program_build(trial.session, &job->unit, 1);
    if (!job->unit->refusal.call) {
        agenda_make(agenda, job, &(Maker){.probe = run_pilot, .harness = &trial});
        Case *whole = cut_copy(job->made);
        whole->source = job->unit->text;
        if (!job->made->skip_reason && is_wanted(whole))
            try_case(&trial, whole);
        case_free(whole);
    }
    bench_clear(&trial.bench);
    text_list_clear(&trial.applied);
    result_clear(&name);
}

static void try_check(Trial trial, const Check *check, uint64_t seed, size_t variants) {
    Request request = {.profile = PROFILE_QUICK, .seed = seed, .checks = &check, .check_count = 1};
    Agenda agenda;
    agenda_open(&agenda, &request, &trial.session->device);
    size_t first = hash_text(seed, check->name) % agenda.job_count;
    for (size_t i = 0; i < agenda.job_count && variants; i++) {
        Job *job = &agenda.jobs[(first + i) % agenda.job_count];
        if (job->unit) {
            try_job(trial, &agenda, job);
            variants--;
        }
    }
    agenda_close(&agenda);
}

int main(int argc, char **argv) {
    DeviceList list;
    Refusal refusal = {0};
    Session session;
    Result failure = result_new("", NULL);
    if (argc < 5 || dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), PROTOCOL_FD) < 0 || !capture_open() ||
        !devices_list(&list, &refusal) || !list.count ||
        !session_open(&session, device_strongest_key(list.records), &failure))
        return 2;
    session.lookout = lookout_open(list.records, true);
    Trial trial = {.session = &session, .lies = text_equal(argv[3], "lie")};
    for (int i = 4; i < argc; i++)
        if (checks_find(argv[i]))
            try_check(trial, checks_find(argv[i]), strtoull(argv[1], NULL, 0), strtoull(argv[2], NULL, 0));
    _exit(0);
}
