/* Each row of the manual's table of causes, and how a cause follows new evidence, on a simulated clock. */
#include "tests/unit/simulation.h"

enum { HOUR = 3600 };

static const IncidentSummary *summary_of(const Simulation *rig, size_t card) {
    assert_non_null(simulation_incident(rig, card));
    return incident_summary(simulation_incident(rig, card));
}

/* `expected` is like "card sure critical replace", and ends in " acceptable" if it is. */
static void assert_judged(const Simulation *rig, size_t card, const char *expected) {
    const IncidentSummary *summary = summary_of(rig, card);
    json_t *cause = cause_to_json(&summary->cause);
    char *actual =
        xasprintf("%s %s %s %s%s", json_get_text(cause, "kind"), summary->cause.is_sure ? "sure" : "unsure",
                  severity_name(summary->severity), action_names[summary->next.action],
                  summary->accept_obstacle ? "" : " acceptable");
    assert_string_equal(actual, expected);
    free(actual);
    json_decref(cause);
}

TEST(each_kind_of_evidence_gives_its_cause) {
    static const struct {
        const char *outcomes[3]; /* of each card, from its first run on */
        bool passed_first, passes_unoptimised, outputs_differ, models_differ;
        const char *expected;
    } cases[] = {
        {{"pf", "pp"}, .expected = "card sure critical replace"},
        {{"pf", "pp"}, .passes_unoptimised = true, .expected = "card sure critical replace"},
        {{"pc", "pp"}, .expected = "card sure critical reset"},
        {{"pf", "pf", "pp"}, .expected = "unknown unsure critical reset"},
        {{"pf", "pf"}, .expected = "driver sure warning report_driver_bug acceptable"},
        {{"pc", "pc"}, .expected = "driver sure warning report_driver_bug acceptable"},
        {{"pf", "pf"},
         .passes_unoptimised = true,
         .expected = "compiler sure warning report_driver_bug acceptable"},
        {{"pf", "pf"}, .outputs_differ = true, .expected = "unknown unsure critical reset"},
        {{"pf", "pf", "pf"},
         .outputs_differ = true,
         .expected = "driver sure warning report_driver_bug acceptable"},
        {{"pf"}, .passed_first = true, .expected = "card unsure critical replace"},
        {{"pf"},
         .passed_first = true,
         .passes_unoptimised = true,
         .expected = "unknown unsure critical reset"},
        {{"pf"},
         .passes_unoptimised = true,
         .expected = "compiler sure warning report_driver_bug acceptable"},
        {{"pf"}, .expected = "unknown unsure critical reset"},
        {{"pf", "pp"}, .models_differ = true, .expected = "unknown unsure critical reset"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Simulation rig;
        simulation_open(&rig, cases[i].outcomes[2] ? 3 : cases[i].outcomes[1] ? 2 : 1);
        if (cases[i].passed_first)
            simulation_run_quick(&rig, 0, 1);
        for (size_t card = 0; card < 3 && cases[i].outcomes[card]; card++) {
            rig.cards[card].outcomes = cases[i].outcomes[card];
            rig.cards[card].passes_unoptimised = cases[i].passes_unoptimised;
            rig.cards[card].wrong_output = cases[i].outputs_differ ? card : 0;
        }
        if (cases[i].models_differ)
            rig.cards[1].device.name[0]++;
        simulation_run_for(&rig, HOUR);
        assert_judged(&rig, 0, cases[i].expected);
        simulation_restart(&rig);
        simulation_step(&rig, 1);
        assert_judged(&rig, 0, cases[i].expected);
        simulation_close(&rig);
    }
}

SIMULATED(a_busy_sibling_is_waited_for_and_settles_the_cause, 2) {
    simulation_run_for(rig, HOUR);
    rig->cards[1].busy = true;
    simulation_run_for(rig, HOUR);
    rig->cards[0].outcomes = "pf";
    simulation_run_for(rig, 5 * HOUR);
    assert_judged(rig, 0, "card unsure critical wait");
    rig->cards[1].busy = false;
    simulation_run_for(rig, HOUR);
    assert_judged(rig, 0, "card sure critical replace");
    simulation_assert(rig, 1, STATE_OK, "passed");
}

SIMULATED(a_sibling_that_fails_alike_later_clears_the_card, 2) {
    rig->cards[1].busy = true;
    rig->cards[0].outcomes = rig->cards[1].outcomes = "pf";
    simulation_run_for(rig, HOUR);
    assert_judged(rig, 0, "unknown unsure critical wait");
    rig->cards[1].busy = false;
    simulation_run_for(rig, HOUR);
    assert_judged(rig, 0, "driver sure warning report_driver_bug acceptable");
    assert_int_equal(summary_of(rig, 1)->id, 1);
}

SIMULATED(a_bad_card_under_a_buggy_driver_has_an_incident_of_its_own, 3) {
    rig->cards[0].outcomes = "fffcp";
    rig->cards[1].outcomes = rig->cards[2].outcomes = "fpppp";
    simulation_run_for(rig, HOUR);
    assert_int_equal(incident_list_count(rig->rig->incidents, NULL), 2);
    assert_judged(rig, 1, "driver sure warning report_driver_bug acceptable");
    simulation_assert(rig, 0, STATE_FAILING, "with 3 symptoms, and 1 more");
    assert_int_equal(simulation_verdict(rig, 0).next.action, ACTION_REPLACE);
    assert_int_equal(simulation_verdict(rig, 0).severity, SEVERITY_CRITICAL);
}

static void fail_own_check_on_first_card(Simulation *rig) {
    rig->file_hash = 1;
    rig->cards[0].outcomes = "pf";
    simulation_run_for(rig, HOUR);
    rig->cards[0].outcomes = "pp";
}

/* The record of a machine that went down names a check, but not its file. */
SIMULATED(a_result_without_a_file_is_no_change_of_the_file, 1) {
    fail_own_check_on_first_card(rig);
    rig->file_hash = 0;
    simulation_run_quick(rig, 0, 1);
    assert_non_null(simulation_incident(rig, 0));
    rig->file_hash = 2;
    simulation_run_quick(rig, 0, 1);
    assert_null(simulation_incident(rig, 0));
}

SIMULATED(a_proved_fault_outlasts_a_wrong_edit_of_its_file_and_the_correction, 2) {
    fail_own_check_on_first_card(rig);
    rig->file_hash = 2;
    rig->cards[0].outcomes = rig->cards[1].outcomes = "pf";
    simulation_run_for(rig, HOUR);
    simulation_restart(rig);
    rig->file_hash = 3;
    rig->cards[0].outcomes = rig->cards[1].outcomes = "pp";
    simulation_run_for(rig, HOUR);
    assert_judged(rig, 0, "card sure critical replace");
    assert_null(simulation_incident(rig, 1));
}

SIMULATED(a_proved_fault_outlasts_a_changed_file_whose_run_is_taken_in_at_a_start, 2) {
    fail_own_check_on_first_card(rig);
    rig->file_hash = 2;
    Run *run = rig->unapplied_run = sample_run(&rig->cards[0].device, "pp", rig->now.wall);
    run->id = ++rig->last_run_id;
    simulation_mark_file(rig, run);
    simulation_restart(rig);
    assert_int_equal(simulation_device(rig, 0)->record.applied_run, rig->last_run_id);
    assert_judged(rig, 0, "card sure critical replace");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_evidence_gives_its_cause),
        cmocka_unit_test(a_busy_sibling_is_waited_for_and_settles_the_cause),
        cmocka_unit_test(a_sibling_that_fails_alike_later_clears_the_card),
        cmocka_unit_test(a_bad_card_under_a_buggy_driver_has_an_incident_of_its_own),
        cmocka_unit_test(a_result_without_a_file_is_no_change_of_the_file),
        cmocka_unit_test(a_proved_fault_outlasts_a_wrong_edit_of_its_file_and_the_correction),
        cmocka_unit_test(a_proved_fault_outlasts_a_changed_file_whose_run_is_taken_in_at_a_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
