/* The table of the kernel's log, the rules for counters, and what follows from a sign on a simulated clock.
 */
#include <string.h>

#include "daemon/schedule/qualifying.h"
#include "daemon/state/card_reports.h"
#include "tests/unit/simulation.h"

enum { DAY = 24 * 3600 };

static void assert_line(const LogTable *table, const char *message, const char *expected) {
    Sign sign;
    LogSubject subject;
    char *actual =
        log_table_match(table, message, &sign, &subject)
            ? xasprintf("%s %s %s %s %s %s:%d", subject.address, sign.check, sign.variant,
                        sign_kind_names[sign.kind], action_names[sign.action], sign.process, (int)sign.pid)
            : xstrdup("");
    assert_string_equal(actual, expected);
    free(actual);
}

TEST(each_vendors_lines_are_understood) {
    static const char *const cases[][2] = {
        {"NVRM: Xid (PCI:0000:00:06): 31, pid=1415, name=python3, channel 0x0000000a, intr 00000000. MMU "
         "Fault",
         "0000:00:06.0 hardware.xid 31 program none python3:1415"},
        {"NVRM: Xid (PCI:0000:3b:00.0): 79, pid='<unknown>', name=<unknown>, GPU has fallen off the bus.",
         "0000:3b:00.0 hardware.xid 79 fault reboot :0"},
        {"NVRM: Xid (PCI:0009:01:00): 109, pid=7, name=a b, Ch 00000008",
         "0009:01:00.0 hardware.xid 109 doubt wait a b:7"},
        {"NVRM: Xid (PCI:0000:3b:00): 131, details", "0000:3b:00.0 hardware.xid 131 doubt wait :0"},
        {"NVRM: Xid (PCI:0000:01:00 GPU-I:05): 94, pid=7194, Contained: CE User Channel (0x9). RST: No",
         "0000:01:00.0 hardware.xid 94 doubt wait :7194"},
        {"NVRM: GPU 0000:3b:00.0: GPU has fallen off the bus.",
         "0000:3b:00.0 hardware.pcie lost fault reboot :0"},
        {"amdgpu 0000:04:00.0: amdgpu: ring comp_1.1.0 timeout, signaled seq=69, emitted seq=72",
         "0000:04:00.0 hardware.reset ring_timeout program none :0"},
        {"amdgpu 0000:04:00.0: amdgpu:  Process train pid 2743 thread train:cs0 pid 2775",
         "0000:04:00.0 hardware.reset process program none train:2743"},
        {"amdgpu 0000:04:00.0: amdgpu: Process information: process train pid 9 thread t pid 10",
         "0000:04:00.0 hardware.reset process program none train:9"},
        {"amdgpu 0000:04:00.0: amdgpu: GPU reset begin!", "0000:04:00.0 hardware.reset begun doubt wait :0"},
        {"amdgpu 0000:04:00.0: amdgpu: GPU reset(2) succeeded!",
         "0000:04:00.0 hardware.reset done reset reset :0"},
        {"amdgpu 0000:04:00.0: amdgpu: GPU reset(2) failed",
         "0000:04:00.0 hardware.reset failed fault reboot :0"},
        {"amdgpu 0000:04:00.0: amdgpu: {1}socket: 0, die: 0, 1 new uncorrectable hardware errors detected in "
         "umc block",
         "0000:04:00.0 hardware.ecc logged fault reset :0"},
        {"amdgpu 0000:04:00.0: amdgpu: 0 uncorrectable hardware errors detected in total in umc block",
         "0000:04:00.0 hardware.ecc total note none :0"},
        {"amdgpu 0000:04:00.0: amdgpu: 1 correctable hardware errors detected in umc block",
         "0000:04:00.0 hardware.ecc corrected note none :0"},
        {"i915 0000:00:02.0: [drm] GPU HANG: ecode 12:1:85dffffb, in blender [4242]",
         "0000:00:02.0 hardware.reset hang program none blender:4242"},
        {"i915 0000:00:02.0: [drm] GT0: Resetting chip for stopped heartbeat on rcs0",
         "0000:00:02.0 hardware.reset begun doubt wait :0"},
        {"xe 0000:e3:00.0: [drm] Tile0: GT0: Engine reset: engine_class=bcs, logical_mask: 0x1",
         "0000:e3:00.0 hardware.reset engine program none :0"},
        {"xe 0000:e3:00.0: [drm] GT0: Timedout job: seqno=1, flags=0x13 in no process [-1]",
         "0000:e3:00.0 hardware.reset hang program none :0"},
        {"xe 0000:e3:00.0: [drm] *ERROR* CRITICAL: Xe has declared device 0000:e3:00.0 as wedged.",
         "0000:e3:00.0 hardware.reset failed fault reboot :0"},
        {"nvidia 0000:01:00.0: PCIe Bus Error: severity=Uncorrected (Fatal), type=Transaction Layer",
         "0000:01:00.0 hardware.pcie fatal fault reboot :0"},
        {"pcieport 0000:00:1d.0: PCIe Bus Error: severity=Uncorrectable (Non-Fatal), type=Transaction Layer",
         "0000:00:1d.0 hardware.pcie uncorrected doubt wait :0"},
        {"amdgpu 0000:04:00.0: amdgpu: SMU is resumed successfully!", ""},
        /* A user chooses the name of a process. */
        {"amdgpu 0000:04:00.0: amdgpu:  Process GPU reset begin pid 3 thread t pid 3",
         "0000:04:00.0 hardware.reset process program none :0"},
        {"audit: comm=\"NVRM: Xid (PCI:0000:3b:00): 79, x\"", ""},
        {"NVRM: Xid (PCI:[12]: segfault at 0", ""},
        {"", ""},
    };
    LogTable *table = log_table_open();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_line(table, cases[i][0], cases[i][1]);
    log_table_close(table);
}

/* `readings` is an array of sensors' objects, half a day apart. Gives each reading's signs, with "|" after
 * it. */
static void assert_signs(const char *readings, const char *expected) {
    static const char *const courses[] = {"", "+", "=", "-"};
    json_t *list = json_loads(readings, 0, NULL);
    Counters counters = {0};
    Text words = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        SensorReadings reading = {0};
        Signs signs = {0};
        sensors_update_from_json(&reading, json_array_get(list, i));
        counters_take(&counters, &reading, false, SIMULATED_START + (int64_t)i * DAY / 2, &signs);
        for (const Sign *sign = signs.items; sign < signs.items + signs.count; sign++)
            text_printf(&words, "%s%s ", courses[sign->course],
                        *sign->variant ? sign->variant : sign_kind_names[sign->kind]);
        text_add(&words, "|");
        free(signs.items);
        json_t *stored = counters_to_json(&counters);
        counters_clear(&counters);
        counters = counters_from_json(stored);
        json_decref(stored);
    }
    assert_string_equal(words.bytes, expected);
    free(words.bytes);
    counters_clear(&counters);
    json_decref(list);
}

#define LINK(load, width) "{\"load_percent\":" #load ",\"pcie_generation\":4,\"pcie_width\":" #width
#define ENDS(card, slot) ",\"pcie_card_width\":" #card ",\"pcie_slot_width\":" #slot "}"
#define TWO(key, a, b) "[{\"" key "\":" #a "},{\"" key "\":" #b "}]"
#define FOUR(key, a, b, c, d)                                                                                \
    "[{\"" key "\":" #a "},{\"" key "\":" #b "},{\"" key "\":" #c "},{\"" key "\":" #d "}]"

TEST(each_rule_for_counters_gives_its_sign) {
    assert_signs(FOUR("ecc_uncorrected", 500, null, 500, 501), "|||fault |");
    assert_signs(TWO("ecc_uncorrected_since_reset", 2, 0), "fault |reset |");
    assert_signs(TWO("energy_j", 9000, 5), "|reset |");
    assert_signs(FOUR("ecc_corrected", 90000, 90999, 91000, 91001), "||+corrected |-corrected |");
    assert_signs(TWO("pcie_replays", 0, 10000), "|+replays |");
    assert_signs(FOUR("recovery_action", 0, 1, 2, 0),
                 "|+reset_required |-reset_required +reboot_required reset |-reboot_required reset |");
    assert_signs(FOUR("temperature_c", 94, 95, 91, 89), "|+temperature |=temperature |-temperature |");
    assert_signs(TWO("memory_temperature_c", 100, 100), "||");
    assert_signs(FOUR("hardware_slowdown", 1, 0, 1, 1), "|||+slowdown |");
    assert_signs("[{\"hardware_slowdown\":1,\"power_brake\":1}]", "+slowdown |");
    assert_signs("[" LINK(100, 16) "}," LINK(0, 1) "}," LINK(100, 8) "}," LINK(0, 16) "}]", "||+link ||");
    assert_signs("[" LINK(100, 8) ENDS(16, 8) "," LINK(100, 8) ENDS(16, 16) "]", "|+link |");
}

TEST(a_reading_from_the_start_of_a_run_that_crashed_shows_no_reset) {
    Counters counters = {0};
    Signs signs = {0};
    SensorReadings watched = {0};
    Run run = {.started = SIMULATED_START, .finished = SIMULATED_START + 90};
    sensors_add(&run.details.sensors, SENSOR_ENERGY, 1000, 1);
    sensors_add(&watched, SENSOR_ENERGY, 2000, 1);
    counters_take(&counters, &watched, false, SIMULATED_START + 60, &signs);
    counters_take_run(&counters, &run, false, &signs);
    assert_int_equal(signs.count, 0);
    run.started = run.finished = SIMULATED_START + 120;
    counters_take_run(&counters, &run, false, &signs);
    assert_true(signs.count == 1 && signs.items->kind == SIGN_RESET);
    free(signs.items);
}

static void log_sign(Simulation *rig, SignKind kind, Action action) {
    RigDevice *device = simulation_device(rig, 0);
    LoggedSign line = {device->record.signs.next_sequence,
                       .sign = {kind, SIGN_ONCE, action, "hardware.xid", "1", "words", .at = rig->now.wall}};
    assert_true(card_reports_take_line(device, rig->rig->incidents, &line, rig->now.wall, &rig->rig->log));
    rig_judge_incidents(rig->rig, rig->now.wall);
}

static void reboot(Simulation *rig, const char *boot) {
    simulation_restart(rig);
    card_reports_take_boot(simulation_device(rig, 0), rig->rig->incidents, boot, rig->now.wall);
}

SIMULATED(a_doubt_is_a_warning_until_the_card_has_passed, 1) {
    simulation_run_quick(rig, 0, 1);
    log_sign(rig, SIGN_DOUBT, ACTION_WAIT);
    assert_int_equal(simulation_verdict(rig, 0).severity, SEVERITY_WARNING);
    simulation_run_for(rig, 60);
    simulation_assert(rig, 0, STATE_OK, "passed");
    assert_int_equal(rig->cards[0].runs[PROFILE_QUICK], 2);
}

SIMULATED(a_sign_of_memory_gets_a_deep_run, 1) {
    simulation_run_quick(rig, 0, 1);
    SensorReadings sensors = {0};
    sensors_add(&sensors, SENSOR_REMAP_PENDING, 1, 1);
    rig_take_reading(rig->rig, simulation_device(rig, 0), &sensors, rig->now.wall);
    simulation_run_for(rig, 300);
    assert_int_equal(rig->cards[0].runs[PROFILE_DEEP], 1);
    simulation_assert(rig, 0, STATE_FAILING, "hardware.remap");
}

SIMULATED(a_lost_card_needs_a_reboot_and_a_pass_and_the_third_time_a_replacement, 1) {
    static const char *const boots[] = {"second", "third"};
    simulation_run_quick(rig, 0, 1);
    for (size_t i = 0; i < COUNT_OF(boots); i++) {
        log_sign(rig, SIGN_FAULT, ACTION_REBOOT);
        log_sign(rig, SIGN_RESET, ACTION_RESET);
        simulation_run_quick(rig, 0, 2);
        assert_int_equal(simulation_verdict(rig, 0).next.action, ACTION_REBOOT);
        card_reports_take_boot(simulation_device(rig, 0), rig->rig->incidents, boots[i], rig->now.wall);
        simulation_assert(rig, 0, STATE_FAILING, "hardware.xid");
        simulation_run_quick(rig, 0, 1);
        simulation_assert(rig, 0, STATE_OK, "passed");
    }
    log_sign(rig, SIGN_FAULT, ACTION_REBOOT);
    reboot(rig, "fourth");
    simulation_run_quick(rig, 0, 2);
    assert_int_equal(simulation_verdict(rig, 0).next.action, ACTION_REPLACE);
}

static Run *run_with_known_defect(const Simulation *rig, Outcome outcome, const char *signature) {
    Run *run = sample_run(&rig->cards[0].device, "pk", rig->now.wall);
    result_set(&run->results[1], outcome, NULL, signature, "words");
    Result variant = result_copy(&run->results[1]);
    result_add_variant(&run->results[1], &variant);
    result_clear(&variant);
    run_summarise(run);
    return run;
}

SIMULATED(only_a_crash_on_the_card_explains_a_line_and_never_one_of_memory_or_pcie, 1) {
    Run *runs[] = {run_with_known_defect(rig, OUTCOME_ERROR, "error:clEnqueueCopyBufferToImage:-30"),
                   run_with_known_defect(rig, OUTCOME_CRASH, "crash:build"),
                   run_with_known_defect(rig, OUTCOME_TIMEOUT, "timeout:launch")};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_int_equal(run_has_known_crash(runs[i]), i == 2);
        run_free(runs[i]);
    }
    assert_true(sign_may_be_own_doing(&(Sign){SIGN_DOUBT, .check = "hardware.xid", .variant = "109"}));
    assert_false(sign_may_be_own_doing(&(Sign){SIGN_DOUBT, .check = "hardware.xid", .variant = "94"}));
    assert_false(sign_may_be_own_doing(&(Sign){SIGN_DOUBT, .check = SIGN_CHECK_PCIE}));
}

SIMULATED(a_line_that_a_known_crash_caused_is_no_symptom, 1) {
    simulation_step(rig, 0);
    log_sign(rig, SIGN_DOUBT, ACTION_WAIT);
    Run *run = run_with_known_defect(rig, OUTCOME_CRASH, "crash:launch");
    scheduler_take_run(&rig->scheduler, run, rig->now);
    run_free(run);
    log_sign(rig, SIGN_DOUBT, ACTION_WAIT);
    simulation_assert(rig, 0, STATE_OK, "known defect");
    rig->now.wall += 60;
    log_sign(rig, SIGN_DOUBT, ACTION_WAIT);
    simulation_assert(rig, 0, STATE_FAILING, "hardware.xid");
}

/* A whole qualification with a note, of a catalogue that has one check. Gives whether it passed. */
static bool qualify(Simulation *rig) {
    json_t *catalogue = json_pack("[{ss s[s]}]", "name", "family.c0", "profiles", "quick");
    Problem problem;
    QualifyRequest request = {.catalogue = catalogue, .globs = &(TextList){0}, .id = 1, .note = "repaired"};
    Qualification *qualification = qualification_open(&request, rig->now, &problem);
    assert_true(qualifying_add_cards(rig->rig, qualification, "", &problem));
    qualifying_begin(&rig->scheduler, qualification, rig->now);
    while (!qualifying_advance(&rig->scheduler, rig->now)) {
        qualification_end_reading(qualification);
        FOR_EACH_DEVICE(device, rig->rig) {
            Task task = qualifying_take_task(&rig->scheduler, device);
            Run *run = sample_run(&device->identity.device, "p", rig->now.wall);
            if (task.kind)
                qualifying_take_run(&rig->scheduler, device, run, rig->now);
            run_free(run);
            task_clear(&task);
        }
    }
    qualifying_end(&rig->scheduler, rig->now);
    json_decref(catalogue);
    return text_equal(json_get_text(rig->rig->qualification, "state"), QUALIFY_PASSED);
}

SIMULATED(a_qualification_ends_a_report_and_forgets_only_a_card_that_was_replaced, 1) {
    simulation_run_quick(rig, 0, 1);
    log_sign(rig, SIGN_FAULT, ACTION_REPLACE);
    assert_true(qualify(rig));
    assert_null(simulation_incident(rig, 0));

    rig->cards[0].present = false;
    rig->cards[1].present = true;
    memcpy(rig->cards[1].device.pci, rig->cards[0].device.pci, sizeof rig->cards[0].device.pci);
    simulation_run_quick(rig, 1, 1);
    char *driver = simulation_device(rig, 1)->identity.device.platform_key;
    *driver = 'b';
    assert_false(qualify(rig));
    *driver = 'a';
    assert_true(qualify(rig));
    assert_null(simulation_device(rig, 0));
}

SIMULATED(a_card_that_is_slow_from_its_first_run_is_slow_beside_a_like_card, 2) {
    rig->cards[0].bandwidth = 3000;
    rig->cards[1].bandwidth = 750;
    rig->cards[0].power_limit_w = 700;
    rig->cards[1].power_limit_w = 200;
    simulation_run_quick(rig, 1, 2);
    simulation_assert(rig, 1, STATE_OK, "passed");
    simulation_run_quick(rig, 1, 1);
    simulation_restart(rig);
    simulation_step(rig, 0);
    simulation_assert(
        rig, 1, STATE_SLOW,
        "is 25% of a like card's (750.0 against 3000.0 GB/s); its power limit is 200 W against 700 W");
    simulation_assert(rig, 0, STATE_OK, "passed");
    device_record_accept_speed(&simulation_device(rig, 1)->record);
    simulation_assert(rig, 1, STATE_OK, "passed");
}

TEST(a_lone_card_is_compared_with_its_rating) {
    CardSpeeds card = {.of = {3100, 3000, 20000, 100, 55, 3}};
    sensors_add(&card.sensors, SENSOR_RATED_BANDWIDTH, 3352, 1);
    sensors_add(&card.sensors, SENSOR_RATED_FLOPS, 66908, 1);
    sensors_add(&card.sensors, SENSOR_PCIE_GENERATION, 5, 1);
    sensors_add(&card.sensors, SENSOR_PCIE_WIDTH, 16, 1);
    sensors_add(&card.sensors, SENSOR_POWER_BRAKE, 1, 1);
    Text words = {0};
    assert_int_equal(speed_find_shortfalls(&card, (SpeedPeers){0}, NULL, &words), ACTION_CHECK_COOLING);
    assert_string_equal(words.bytes,
                        "flop_rate of throughput.fp32 is 30% of its rating (20000.0 against 66908.0 "
                        "GFLOP/s), to_host of throughput.transfer is 5% of its rating (3.0 against 64.0 "
                        "GB/s); its power brake is on; its PCIe link is x16 of generation 5");
    free(words.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_vendors_lines_are_understood),
        cmocka_unit_test(each_rule_for_counters_gives_its_sign),
        cmocka_unit_test(a_reading_from_the_start_of_a_run_that_crashed_shows_no_reset),
        cmocka_unit_test(only_a_crash_on_the_card_explains_a_line_and_never_one_of_memory_or_pcie),
        cmocka_unit_test(a_doubt_is_a_warning_until_the_card_has_passed),
        cmocka_unit_test(a_sign_of_memory_gets_a_deep_run),
        cmocka_unit_test(a_lost_card_needs_a_reboot_and_a_pass_and_the_third_time_a_replacement),
        cmocka_unit_test(a_line_that_a_known_crash_caused_is_no_symptom),
        cmocka_unit_test(a_qualification_ends_a_report_and_forgets_only_a_card_that_was_replaced),
        cmocka_unit_test(a_card_that_is_slow_from_its_first_run_is_slow_beside_a_like_card),
        cmocka_unit_test(a_lone_card_is_compared_with_its_rating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
