/* What the daemon makes of the results of generated kernels. */
#include "tests/unit/samples.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "common/case/case_files.h"
#include "common/model/fuzz_result.h"
#include "daemon/state/fuzz_cases.h"

enum { DAY = 24 * 3600 };

typedef struct {
    Device device;
    DeviceRecord record;
    PassHistory passes;
    IncidentList *incidents;
    bool findings_fail;
    int64_t runs;
    uint64_t case_hash; /* of the next result's kernel */
} Card;

static LogLines log_lines;

static Card card_new(void) {
    return (Card){.device = sample_device("u", "", ""), .incidents = incident_list_open(NULL, 0, &log_lines)};
}

static void card_clear(Card *card) {
    device_record_clear(&card->record);
    pass_history_clear(&card->passes);
    incident_list_close(card->incidents);
    log_lines_clear(&log_lines);
}

static void judge(Card *card) {
    DeviceView view = {&card->device, &card->passes, .can_be_tested = true, .is_free = true};
    incident_list_judge(card->incidents, &view, 1, SEVERITY_WARNING, card->runs);
}

static void upgrade(Card *card, const char *version) {
    text_copy_line(card->device.driver_version, sizeof card->device.driver_version, version);
    judge(card);
}

/* `outcome` is a letter, as for sample_run. */
static Run *make_run(Card *card, const char *outcome, const char *variant, uint64_t seed, int lines) {
    Run *run = sample_run(&card->device, outcome, ++card->runs);
    run->id = run->results->id = card->runs;
    run->profile = PROFILE_FUZZ;
    run->seed = seed;
    run->details = (RunDetails){.partial = true, .findings_fail = card->findings_fail};
    free(run->results->check);
    free(run->results->variant);
    run->results->check = xstrdup(FUZZ_CHECK);
    run->results->variant = xstrdup(variant);
    json_decref(run->results->evidence);
    run->results->evidence =
        json_pack("{sb si}", "repeatable", !strstr(variant, FUZZ_ONCE_PREFIX), "lines", lines);
    if (card->case_hash)
        json_object_set_new(run->results->evidence, "case_hash", json_hex(card->case_hash));
    if (run->results->outcome == OUTCOME_PASS)
        result_add_variant(run->results, run->results);
    return run;
}

static void take_run(Card *card, const Run *run) {
    Observations seen = {0};
    device_record_take_run(&card->record, run, &seen, NULL, &log_lines);
    incident_list_take(card->incidents, &seen, &card->passes, &card->record.closed_by_passes);
    observations_clear(&seen);
    judge(card);
}

static const Incident *first_incident(const Card *card) {
    return incident_list_at(card->incidents, card->device.id, 0);
}

static bool repeats_every_time(const Card *card) {
    return symptom_repeats_every_time(incident_worst_symptom(first_incident(card), NULL));
}

static RerunKind wanted_rerun(const Card *card, Rerun *rerun) {
    size_t count;
    const Rerun *reruns = incident_list_reruns(card->incidents, &count);
    *rerun = count ? reruns[0] : (Rerun){0};
    return rerun->kind;
}

/* It fails in each. */
static void make_reruns(Card *card) {
    Run *run = sample_run(&card->device, "f", 1);
    for (Rerun rerun; wanted_rerun(card, &rerun); judge(card))
        incident_list_take_rerun(card->incidents, &rerun, run);
    run_free(run);
}

static bool is_irregular(const Card *card) {
    json_t *json = incident_to_json(first_incident(card));
    bool irregular = json_get_flag(json, "irregular");
    json_decref(json);
    return irregular;
}

static void take(Card *card, const char *outcome, const char *variant, uint64_t seed, int lines) {
    Run *run = make_run(card, outcome, variant, seed, lines);
    take_run(card, run);
    run_free(run);
}

static void take_kernel(Card *card, const char *outcome, const char *variant, uint64_t case_hash) {
    card->case_hash = case_hash;
    take(card, outcome, variant, 1, 9);
}

/* As the run that the first incident gets under a new driver. */
static void try_new_driver(Card *card, const char *version, const char *outcome, uint64_t case_hash) {
    Rerun rerun;
    upgrade(card, version);
    assert_int_equal(wanted_rerun(card, &rerun), RERUN_NEW_DRIVER);
    card->case_hash = case_hash;
    Run *run = make_run(card, outcome, rerun.target.variant, 1, 9);
    take_run(card, run);
    incident_list_take_rerun(card->incidents, &rerun, run);
    judge(card);
    run_free(run);
}

/* With an incident of the kernel 0xa, which has failed in every rerun. */
static Card card_with_wrong_loop(void) {
    Card card = card_new();
    card.findings_fail = true;
    take_kernel(&card, "f", "wrong-loop", 0xa);
    make_reruns(&card);
    return card;
}

TEST(a_finding_keeps_its_shortest_kernel_and_only_that_passing_under_a_new_driver_fixes_it) {
    Card card = card_new();
    take(&card, "f", "wrong-loop", 1, 9);
    take(&card, "f", "wrong-loop", 2, 5);
    take(&card, "f", "wrong-loop", 3, 7);
    const FuzzFindings *list = &card.record.findings;
    const FuzzFinding *finding = list->items;
    assert_true(list->count == 1 && finding->count == 3 && finding->seed == 2 && finding->run == 2);
    assert_int_equal(incident_list_count(card.incidents, card.device.id), 0);
    take(&card, "p", "wrong-loop", 2, 5);
    assert_false(finding->is_fixed || fuzz_findings_next_untried(list, &card.device));

    upgrade(&card, "2.0");
    assert_ptr_equal(fuzz_findings_next_untried(list, &card.device), finding);
    take(&card, "p", "wrong-loop", 1, 9);
    take(&card, "s", "wrong-loop", 2, 5);
    assert_false(finding->is_fixed);
    take(&card, "p", "wrong-loop", 2, 5);
    assert_true(finding->is_fixed);

    upgrade(&card, "3.0");
    assert_ptr_equal(fuzz_findings_next_untried(list, &card.device), finding);
    take(&card, "f", "wrong-loop", 2, 5);
    assert_true(!finding->is_fixed && finding->first_seen == 1);
    card_clear(&card);
}

TEST(another_kernel_of_the_same_seed_and_name_does_not_fix_a_finding) {
    Card card = card_new();
    card.case_hash = UINT64_MAX;
    take(&card, "f", "wrong-loop", 1, 5);
    card.case_hash = 2;
    take(&card, "f", "wrong-loop", 1, 9);
    upgrade(&card, "2.0");
    take(&card, "p", "wrong-loop", 1, 9);
    const FuzzFinding *finding = card.record.findings.items;
    assert_false(finding->is_fixed);
    card.case_hash = UINT64_MAX;
    take(&card, "p", "wrong-loop", 1, 5);
    assert_true(finding->is_fixed);
    card_clear(&card);
}

static void take_needing(Card *card, const char *variant, const char *needs) {
    Run *run = make_run(card, "f", variant, 1, 5);
    json_object_update_new(run->results->evidence, json_pack("{ss sb}", "needs", needs, "reduced", true));
    take_run(card, run);
    run_free(run);
}

TEST(a_finding_takes_in_those_that_it_explains_in_any_order) {
    Card card = card_new();
    const FuzzFindings *list = &card.record.findings;
    take_needing(&card, "wrong-loop-rotate", "wrong:plain loop rotate <");
    take_needing(&card, "wrong-barrier-rotate", "wrong:barrier rotate");
    take_needing(&card, "wrong-rotate", "wrong:plain rotate convert");
    assert_int_equal(list->count, 3);
    take_needing(&card, "wrong-rotate", "wrong:plain rotate +");
    take_needing(&card, "wrong-vector-rotate", "wrong:plain vector rotate");
    assert_int_equal(list->count, 2);
    assert_string_equal(list->items[1].id, "wrong-rotate");
    assert_true(list->items[1].count == 4 && list->items[1].first_seen == 1);

    take_needing(&card, "wrong-if", "wrong:plain if convert");
    take_needing(&card, "wrong-array", "wrong:plain array if convert");
    assert_int_equal(list->count, 4);
    upgrade(&card, "2.0");
    take_needing(&card, "wrong-vector-rotate", "wrong:plain vector rotate");
    assert_int_equal(list->count, 5);
    card_clear(&card);
}

TEST(a_full_list_loses_a_fixed_finding_before_the_oldest) {
    Card card = card_new();
    char name[32];
    for (int i = 0; i < MAX_FUZZ_FINDINGS; i++) {
        snprintf(name, sizeof name, "crash-%d", i);
        take(&card, "c", name, 1, 3);
    }
    upgrade(&card, "2.0");
    take(&card, "p", "crash-1", 1, 3);
    const FuzzFindings *list = &card.record.findings;
    take(&card, "c", "crash-more", 1, 3);
    assert_string_equal(list->items[0].id, "crash-0");
    assert_string_equal(list->items[1].id, "crash-2");
    take(&card, "c", "crash-still-more", 1, 3);
    assert_string_equal(list->items[0].id, "crash-2");
    assert_int_equal(list->count, MAX_FUZZ_FINDINGS);
    card_clear(&card);
}

TEST(no_new_driver_closes_an_incident_that_also_holds_a_fault_of_the_card) {
    Card card = card_new();
    card.findings_fail = true;
    take(&card, "f", "wrong-loop", 1, 9);
    take(&card, "f", "wrong-switch", 1, 9);
    make_reruns(&card);
    assert_true(repeats_every_time(&card));
    take(&card, "f", FUZZ_ONCE_PREFIX "1", 1, 50);
    upgrade(&card, "2.0");
    assert_int_equal(incident_list_count(card.incidents, card.device.id), 1);
    assert_int_equal(wanted_rerun(&card, &(Rerun){0}), RERUN_NONE);
    card_clear(&card);
}

TEST(only_its_own_kernel_passing_under_a_new_driver_closes_an_incident) {
    Card card = card_with_wrong_loop();
    try_new_driver(&card, "2.0", "p", 0xb);
    assert_int_equal(incident_list_count(card.incidents, card.device.id), 1);
    try_new_driver(&card, "3.0", "p", 0xa);
    assert_int_equal(incident_list_count(card.incidents, card.device.id), 0);
    card_clear(&card);
}

TEST(a_driver_that_mends_part_of_an_incident_leaves_the_next_to_close_it) {
    Card card = card_with_wrong_loop();
    take_kernel(&card, "f", "wrong-switch", 0xb);
    take_kernel(&card, "f", "wrong-switch", 0xc);
    try_new_driver(&card, "2.0", "f", 0xa);
    take_kernel(&card, "p", "wrong-switch", 0xc);
    take_kernel(&card, "f", "wrong-switch", 0xb);
    take_kernel(&card, "p", "wrong-switch", 0xc);
    try_new_driver(&card, "3.0", "p", 0xa);
    assert_int_equal(incident_list_count(card.incidents, card.device.id), 0);
    card_clear(&card);
}

TEST(a_kernel_that_fails_and_passes_under_a_later_driver_has_not_repeated_every_time) {
    Card card = card_with_wrong_loop();
    try_new_driver(&card, "2.0", "f", 0xa);
    assert_true(repeats_every_time(&card));
    take_kernel(&card, "p", "wrong-loop", 0xa);
    assert_false(repeats_every_time(&card));
    card_clear(&card);
}

TEST(passes_of_one_kernel_do_not_close_a_crash_while_another_of_its_name_crashes) {
    Card card = card_new();
    card.findings_fail = true;
    take_kernel(&card, "c", "crash-plain", 0xa);
    upgrade(&card, "2.0");
    take_kernel(&card, "c", "crash-plain", 0xb);
    take_kernel(&card, "c", "crash-plain", 0xa);
    for (int i = 0; i < PASSES_TO_END_SYMPTOM; i++)
        take_kernel(&card, "p", "crash-plain", 0xa);
    assert_int_equal(incident_list_count(card.incidents, card.device.id), 1);
    upgrade(&card, "3.0");
    for (int i = 0; i < PASSES_TO_END_SYMPTOM; i++)
        take_kernel(&card, "p", "crash-plain", 0xa);
    assert_int_equal(incident_list_count(card.incidents, card.device.id), 0);
    card_clear(&card);
}

static void take_signature(Card *card, const char *variant, const char *signature) {
    Run *run = sample_run(&card->device, "f", ++card->runs);
    run->results->variant = xstrdup(variant);
    result_set(run->results, OUTCOME_FAIL, NULL, signature, "wrong");
    take_run(card, run);
    run_free(run);
}

TEST(a_variant_is_irregular_only_if_it_fails_in_two_ways_under_one_driver) {
    Card card = card_new();
    take_signature(&card, "int", "wraps");
    take_signature(&card, "long", "wraps");
    upgrade(&card, "2.0");
    take_signature(&card, "int", "wraps");
    take_signature(&card, "long", "saturates");
    assert_false(is_irregular(&card));
    take_signature(&card, "long", "wraps");
    assert_true(is_irregular(&card));
    card_clear(&card);
}

TEST(only_old_kernels_that_nothing_needs_are_deleted) {
    const char *folder = *state;
    assert_int_equal(mkdir(folder, 0700), 0);
    const struct {
        uint64_t seed;
        const char *ending;
        bool is_needed;
    } files[] = {{0, ".json", false},
                 {0, ".00000000000000ab.json", false},
                 {1, ".json", true},
                 {1, ".00000000000000ab.json", true},
                 {1, ".00000000000000cd.json", false},
                 {2, ".00000000000000ab.json", false},
                 {2, ".00000000000000cd.json", true}};
    char *paths[COUNT_OF(files)];
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        paths[i] = xasprintf("%s/%sacme%s", folder, case_file_stem(files[i].seed, "wrong-loop").text,
                             files[i].ending);
        assert_int_equal(close(creat(paths[i], 0600)), 0);
    }
    FuzzFinding finding = {.id = "wrong-loop", .seed = 1, .case_hash = 0xab};
    Card card = card_new();
    card.findings_fail = true;
    card.case_hash = 0xcd;
    take(&card, "f", "wrong-loop", 2, 9);
    RigDevice device = {.identity.device = card.device, .record.findings = {&finding, 1}};
    TextList needed =
        fuzz_cases_list_needed(&(Rig){.devices = &device, .device_count = 1, .incidents = card.incidents});
    card_clear(&card);
    fuzz_cases_prune(folder, &needed, time(NULL) + 14 * DAY);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_int_equal(access(paths[i], F_OK), 0);
    fuzz_cases_prune(folder, &needed, time(NULL) + 16 * DAY);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_int_equal(unlink(paths[i]) == 0, files[i].is_needed);
        free(paths[i]);
    }
    assert_int_equal(rmdir(folder), 0);
    text_list_clear(&needed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_finding_keeps_its_shortest_kernel_and_only_that_passing_under_a_new_driver_fixes_it),
        cmocka_unit_test(another_kernel_of_the_same_seed_and_name_does_not_fix_a_finding),
        cmocka_unit_test(a_finding_takes_in_those_that_it_explains_in_any_order),
        cmocka_unit_test(a_full_list_loses_a_fixed_finding_before_the_oldest),
        cmocka_unit_test(no_new_driver_closes_an_incident_that_also_holds_a_fault_of_the_card),
        cmocka_unit_test(only_its_own_kernel_passing_under_a_new_driver_closes_an_incident),
        cmocka_unit_test(a_driver_that_mends_part_of_an_incident_leaves_the_next_to_close_it),
        cmocka_unit_test(a_kernel_that_fails_and_passes_under_a_later_driver_has_not_repeated_every_time),
        cmocka_unit_test(passes_of_one_kernel_do_not_close_a_crash_while_another_of_its_name_crashes),
        cmocka_unit_test(a_variant_is_irregular_only_if_it_fails_in_two_ways_under_one_driver),
        TEST_WITH_FILE(only_old_kernels_that_nothing_needs_are_deleted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
