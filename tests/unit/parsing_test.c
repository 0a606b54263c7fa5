/* What users type and drivers say. */
#include "tests/unit/unit.h"

#include "common/model/profile.h"
#include "common/model/selector.h"
#include "common/util/clock.h"
#include "common/util/duration.h"
#include "common/util/random.h"
#include "runner/defects/known_defects.h"
#include "runner/defects/version_range.h"
#include "runner/run/variant_results.h"
#include "settings/ini_file.h"

static Problem problem;

TEST(durations_are_read_or_refused) {
    static const struct {
        const char *text;
        int64_t ms;
    } good[] = {{"90s", 90000}, {"1h30m", 5400000}, {"1h 30 min", 5400000}, {"1.5H", 5400000},
                {"250ms", 250}, {"0.1s", 100},      {"365d", 31536000000},  {"15 minutes", 900000}};
    static const char *const bad[] = {"",     "15",   "s",    "0s",  "-1s",  "1e3s",
                                      "1m1h", "1s1s", "366d", "1.s", "1,5h", "infs"};
    int64_t ns;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_true(duration_parse(good[i].text, &ns, &problem));
        assert_int_equal(ns, good[i].ms * NS_PER_MS);
        assert_true(duration_parse(duration_format(ns).text, &ns, &problem));
        assert_int_equal(ns, good[i].ms * NS_PER_MS);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(duration_parse(bad[i], &ns, &problem));
    assert_string_equal(duration_format_rounded(1250000).text, "1.25 ms");
}

TEST(seeds_have_64_bits) {
    static const char *const bad[] = {
        "", "0x", "-1", " 1", "1x", "0x0x1", "18446744073709551616", "0x10000000000000000"};
    uint64_t seed;
    assert_true(random_parse_seed("18446744073709551615", &seed, &problem));
    assert_int_equal(seed, UINT64_MAX);
    assert_true(random_parse_seed("010", &seed, &problem));
    assert_int_equal(seed, 10);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(random_parse_seed(bad[i], &seed, &problem));
    /* SplitMix64's published first output for the seed 0. */
    assert_int_equal(random_next(&(Random){0}), 0xe220a8397b1dcdaf);
}

TEST(text_becomes_valid_and_printable) {
    char line[32];
    text_copy_line(line, sizeof line, " a\r\nb\x1b[0m \xc3\xa9\xff\xed\xa0\x80 ");
    assert_string_equal(line, "a b\uFFFD[0m é\uFFFD\uFFFD\uFFFD\uFFFD");
    text_copy_line(line, 4, "ab\xe2\x82\xac");
    assert_string_equal(line, "ab");
    text_copy_line(line, sizeof line, "\xc0\xaf\xc2\x9b");
    assert_string_equal(line, "\uFFFD\uFFFD\uFFFD\uFFFD");
}

static bool list_entry(const IniEntry *entry, void *context, Problem *refusal) {
    (void)refusal;
    if (entry->key)
        text_printf(context, "%d:%s.%s=<%s> ", entry->line, entry->section, entry->key, entry->value);
    return true;
}

static void assert_ini(const char *file, const char *expected) {
    Text listed = {0};
    bool parsed = ini_file_parse("f", file, strlen(file), list_entry, &listed, &problem);
    assert_contains(parsed && listed.bytes ? listed.bytes : problem.text, expected);
    free(listed.bytes);
}

TEST(ini_files_read_as_they_look) {
    assert_ini("\xef\xbb\xbf[ A-b ] ; c\r\n  State-Dir = x y # c\r\n\tk2 = ' a ; b '\rk3: h:1\n",
               "2:a-b.state_dir=<x y> 3:a-b.k2=< a ; b > 4:a-b.k3=<h:1> ");
    assert_ini("k = a;b#c\nempty =\n", "1:.k=<a;b#c> 2:.empty=<> ");
    assert_ini("\n\nk = \"open\n", "f:3: a value that starts with a quote");
    assert_ini("k = “a b”\n", "f:1: the value starts with a curly quote");
    assert_ini("k = ‘a b’\n", "f:1: the value starts with a curly quote");
    assert_ini("k = it’s “a”\n", "1:.k=<it’s “a”> ");
#ifdef HAVE_INIH_SWITCHES
    char *long_line = xasprintf("k = a%5000sz\n", "");
    assert_ini(long_line, "  z> ");
    free(long_line);
#endif
    assert_ini("[a\n", "f:1: a section's header");
    assert_ini("[a]\njust words\n", "f:2: 'just words' is neither");
    assert_ini("[a]\nk = K\xe4\xe4rme\n", "f:2: the file is not UTF-8; save it as UTF-8");
    assert_false(ini_file_parse("f", "\xff\xfe[\0", 4, list_entry, NULL, &problem));
    assert_contains(problem.text, "UTF-16");
}

TEST(selectors_take_types_ids_and_names) {
    const Device card = {.id = "nvidia-abc",
                         .platform_key = "nvidia",
                         .keys = {"abc", "", "10de-gpu-0"},
                         .name = "NVIDIA H100 80GB",
                         .uuid = "1234-5678",
                         .pci = "0000:01:00.0",
                         .type = DEVICE_GPU};
    static const char *const matching[] = {
        "gpu",   "ALL",           "cpu, h100",    "nvidia-abc",        "nvidia-*",
        "*80GB", "GPU-1234-5678", "0000:01:00.0", "nvidia-10de-gpu-0", "!A100"};
    static const char *const other[] = {"cpu", "nvidia-ab", "A100", "all,!h100", "! nvidia-abc", "nvidia-"};
    for (size_t i = 0; i < COUNT_OF(matching); i++)
        assert_true(selector_matches(matching[i], &card));
    for (size_t i = 0; i < COUNT_OF(other); i++)
        assert_false(selector_matches(other[i], &card));
    assert_false(selector_validate(" , ", &problem));
}

static const Device rig[] = {
    {.id = "nvidia-a",
     .name = "H100",
     .uuid = "e889bda8-a2f2-4c1d-8e3b-0123456789ab",
     .pci = "0000:c1:00.0",
     .card.serial = "1650123456789"},
    {.id = "nvidia-b", .name = "H100", .uuid = "5aeef0c2-3dd4-4c1d-8e3b-0123456789ab", .pci = "0001:02:00.0"},
    {.id = "pocl-cpu-0", .name = "Xeon", .type = DEVICE_CPU}};

TEST(every_usual_spelling_names_one_card) {
    TextList spellings = {0};
    text_list_split(&spellings,
                    "c1:00.0 C1:00.0 c1:00 0000:c1:00.0 00000000:C1:00.0 0:c1:00.0 PCI:0000:c1:00 "
                    "pci@0000:c1:00.0 'c1:00.0' \"c1:00.0\" “c1:00.0” GPU-e889bda8 "
                    "gpu-E889BDA8-A2F2-4C1D-8E3B-0123456789AB e889bda8a2f24c1d8e3b0123456789ab "
                    "{e889bda8-a2f2-4c1d-8e3b-0123456789ab} 1650123456789",
                    " ");
    for (size_t i = 0; i < spellings.count; i++) {
        char *without = xasprintf("gpu, !%s", spellings.items[i]);
        assert_true(selector_matches(spellings.items[i], &rig[0]) && selector_matches(without, &rig[1]));
        assert_false(selector_matches(spellings.items[i], &rig[1]) || selector_matches(without, &rig[0]));
        assert_false(selector_find_unmatched(without, rig, COUNT_OF(rig), &problem));
        free(without);
    }
    text_list_clear(&spellings);
    assert_false(selector_matches("\"gpu\", \"!c1:00.0\"", &rig[0]));
    assert_false(selector_validate("!'c1:00.0,02:00.0'", &problem));
}

TEST(a_term_that_matches_nothing_is_named) {
    static const char *const wrong[][2] = {{"c1:00.0,typo", "'typo'"}, {"gpu,!c1:00.1", "'!c1:00.1'"},
                                           {"0002:c1:00.0", "'0002:"}, {"!1", "'!1'"},
                                           {"c1:0", "'c1:0'"},         {"gpu,accelerator", "'accelerator'"}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_true(selector_find_unmatched(wrong[i][0], rig, COUNT_OF(rig), &problem));
        assert_contains(problem.text, wrong[i][1]);
    }
    assert_false(selector_find_unmatched("all,!cpu", rig, 2, &problem));
    assert_false(selector_find_unmatched("gpu", &rig[2], 1, &problem));
}

TEST(a_wrong_answer_from_an_unadvertised_function_needs_no_entry_but_a_crash_does) {
    KnownDefects *defects = known_defects_open(NULL, &problem);
    static const struct {
        const char *check;
        Outcome outcome;
        bool excused;
    } faults[] = {{"collective.unadvertised_all", OUTCOME_FAIL, true},
                  {"collective.unadvertised_all", OUTCOME_CRASH, false},
                  {"collective.all", OUTCOME_FAIL, false}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        Result result = result_new(faults[i].check, NULL);
        result_set(&result, faults[i].outcome, NULL, SIGNATURE_UNEXPLAINED, "wrong");
        known_defects_mark(defects, &rig[0], &result);
        assert_true(text_equal(result.known_id, faults[i].excused ? KNOWN_ID_UNADVERTISED : NULL));
        result_clear(&result);
    }
    known_defects_close(defects);
}

TEST(an_entry_hides_no_other_wrong_answer_of_an_unadvertised_function_and_that_hides_no_crash) {
    KnownDefects *defects = known_defects_open(NULL, &problem);
    static const Device nvidia = {.platform = "NVIDIA CUDA"};
    static const struct {
        Outcome outcome;
        const char *signature, *known_id;
    } faults[] = {{OUTCOME_FAIL, "absent_voters", "nvidia-all-in-partial-warp"},
                  {OUTCOME_FAIL, "last_voter_ignored", KNOWN_ID_UNADVERTISED},
                  {OUTCOME_CRASH, "crash:launch", NULL}};
    VariantResults variants = {0};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        Result variant = result_new("collective.unadvertised_all", NULL);
        result_set(&variant, faults[i].outcome, NULL, faults[i].signature, "wrong");
        known_defects_mark(defects, &nvidia, &variant);
        variant_results_add(&variants, variant);
        Result merged = variant_results_merge(&variants, variant.check);
        assert_string_equal(merged.signature, faults[i].signature);
        assert_true(text_equal(merged.known_id, faults[i].known_id));
        result_clear(&merged);
    }
    variant_results_clear(&variants);
    known_defects_close(defects);
}

static bool holds(const char *text, const char *version) {
    VersionRange range;
    assert_true(version_range_parse(text, &range, &problem));
    return version_range_holds(&range, version);
}

TEST(versions_compare_by_number) {
    assert_true(holds("3.1..6", "3.1+debian") && holds("3.1..6", "6.9") && holds("580..", "1000.1"));
    assert_true(holds("..21.10", "Oclgrind 21.9") && holds("any", "") && holds("580.178.4", "580.178.04"));
    assert_false(holds("3.1..6", "3.0") || holds("3.1..6", "7.0") || holds("6", "60.1") ||
                 holds("1..", "none"));
    static const char *const bad[] = {"", "..", "1-2", "1..2..3", "1.", "v1", "2..1"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(version_range_parse(bad[i], &(VersionRange){0}, &problem));
}

TEST(a_wrong_profile_leaves_the_default) {
    Profile profile = PROFILE_QUICK;
    assert_true(profile_parse("Deep", &profile, &problem));
    assert_false(profile_parse("deeper", &profile, &problem));
    assert_int_equal(profile, PROFILE_DEEP);
    assert_contains(problem.text, "quick, deep, soak, fuzz");
}

TEST(what_fuzzing_found_stays_mended) {
    int64_t number;
    assert_true(duration_parse("\t1\ts ", &number, &problem));
    assert_true(duration_parse("1.0006s", &number, &problem));
    assert_string_equal(duration_format(number).text, "1s1ms");
    assert_false(clock_parse("2026-02-31T00:00:00Z", &number) || clock_parse("2026-2-3T00:00:00Z", &number));

    assert_true(holds(" any ", "1") && holds(" 6..7", "6"));
    assert_false(version_range_parse("1..18446744073709551616", &(VersionRange){0}, &problem));

    char line[4];
    text_copy_line(line, sizeof line, "ab cd");
    assert_string_equal(line, "ab");

    assert_ini("\xef\xbb\xbf[a]\n\xef\xbb\xbf[b]\nk = v\n", "3:b.k=<v> ");
    assert_false(ini_file_parse("f", "[a]\r\n\rk\0", 8, list_entry, NULL, &problem));
    assert_contains(problem.text, "f:3: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(durations_are_read_or_refused),
        cmocka_unit_test(seeds_have_64_bits),
        cmocka_unit_test(text_becomes_valid_and_printable),
        cmocka_unit_test(ini_files_read_as_they_look),
        cmocka_unit_test(selectors_take_types_ids_and_names),
        cmocka_unit_test(every_usual_spelling_names_one_card),
        cmocka_unit_test(a_term_that_matches_nothing_is_named),
        cmocka_unit_test(a_wrong_answer_from_an_unadvertised_function_needs_no_entry_but_a_crash_does),
        cmocka_unit_test(
            an_entry_hides_no_other_wrong_answer_of_an_unadvertised_function_and_that_hides_no_crash),
        cmocka_unit_test(versions_compare_by_number),
        cmocka_unit_test(what_fuzzing_found_stays_mended),
        cmocka_unit_test(a_wrong_profile_leaves_the_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
