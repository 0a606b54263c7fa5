/* The parts of the harness that need no device. */
#include "tests/unit/unit.h"

#include <fnmatch.h>
#include <math.h>

#include "kernels/checks/indexing/work_items.h"
#include "kernels/harness/check.h"
#include "kernels/harness/compare.h"
#include "kernels/harness/source.h"

static Case *test;
static Result result;

static int set_up(void **state) {
    (void)state;
    test = case_new("", "");
    result = result_new("a.b", NULL);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    case_free(test);
    result_clear(&result);
    return 0;
}

static Outcome compare_values(const Comparison *comparison, const void *actual) {
    Comparer *comparer = compare_open(test);
    if (comparison->kind == COMPARE_TALLY)
        compare_tally(comparer, comparison, actual);
    else if (comparison->kind == COMPARE_PRINTED)
        compare_printed(comparer, comparison, actual);
    else
        compare_elements(comparer, comparison, 0, comparison->buffer->count, actual);
    compare_close(comparer, &result);
    return result.outcome;
}

TEST(a_float_index_rounds_to_even) {
    const Data ramp = {.kind = DATA_RAMP, .value = 16777216};
    static const double expected[] = {16777216, 16777216, 16777218, 16777220, 16777220, 16777220};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_true(type_to_double(TYPE_FLOAT, data_element(&ramp, TYPE_FLOAT, i)) == expected[i]);
}

TEST(halves_convert_both_ways) {
    for (uint64_t bits = 0; bits <= 0xffff; bits++)
        if (!type_is_nan(TYPE_HALF, bits))
            assert_int_equal(type_from_double(TYPE_HALF, type_to_double(TYPE_HALF, bits)), bits);
    assert_int_equal(type_from_double(TYPE_HALF, 1), 0x3c00);
    assert_int_equal(type_from_double(TYPE_HALF, 2049), 0x6800);
    assert_int_equal(type_from_double(TYPE_HALF, 2051), 0x6802);
    assert_int_equal(type_from_double(TYPE_HALF, 65519.9), 0x7bff);
    assert_int_equal(type_from_double(TYPE_HALF, -0x1p-25), 0x8000);
}

TEST(a_model_must_explain_every_mismatch) {
    Comparison *expected = case_expect(test, case_output(test, "out", TYPE_ULONG, 2));
    expect_value(expected, 0, 0x80000000);
    expect_value(expected, 1, 0x100000005);
    case_model(test, model_sign_extended_32);
    case_model(test, model_truncated_32);
    assert_int_equal(compare_values(expected, (uint64_t[]){0x80000000, 0x100000005}), OUTCOME_PASS);
    compare_values(expected, (uint64_t[]){0xffffffff80000000, 5});
    assert_string_equal(result.signature, "sign_extended_32");
    compare_values(expected, (uint64_t[]){0xffffffff80000000, 6});
    assert_string_equal(result.signature, "unexplained");
    compare_values(expected, (uint64_t[]){0x80000000, POISON});
    assert_string_equal(result.signature, "unwritten");
}

TEST(a_whole_model_must_also_come_true_everywhere) {
    Comparison *expected =
        case_expect_data(test, case_output(test, "out", TYPE_UINT, 2), (Data){.kind = DATA_FILL, .value = 1});
    case_predict_all(test, expected, "zero", "always 0");
    compare_values(expected, (uint32_t[]){0, 0});
    assert_string_equal(result.signature, "zero");
    compare_values(expected, (uint32_t[]){0, 1});
    assert_string_equal(result.signature, "unexplained");
}

TEST(intervals_tell_zeros_and_nans_apart) {
    Comparison *expected = case_expect(test, case_output(test, "out", TYPE_FLOAT, 1));
    expect_between(test, expected, 0, type_from_double(TYPE_FLOAT, -2), type_from_double(TYPE_FLOAT, -0.0));
    assert_int_equal(compare_values(expected, &(float){-2}), OUTCOME_PASS);
    assert_int_equal(compare_values(expected, &(float){-0.0f}), OUTCOME_PASS);
    assert_int_equal(compare_values(expected, &(float){0.0f}), OUTCOME_FAIL);
    assert_int_equal(compare_values(expected, &(float){nextafterf(-2, -3)}), OUTCOME_FAIL);
    assert_int_equal(compare_values(expected, &(float){-NAN}), OUTCOME_FAIL);
    expect_or_between(test, expected, 0, type_from_double(TYPE_FLOAT, NAN),
                      type_from_double(TYPE_FLOAT, NAN));
    assert_int_equal(compare_values(expected, &(float){-NAN}), OUTCOME_PASS);
    assert_int_equal(compare_values(expected, &(float){1}), OUTCOME_FAIL);
}

TEST(a_tally_needs_its_count_and_its_planted_mismatch) {
    Comparison *expected = case_tally(test, "id", 10, 0x40);
    Tally *tally = case_alloc(test, 1, sizeof *tally);
    assert_int_equal(compare_values(expected, tally), OUTCOME_FAIL);
    assert_contains(result.message, "compared 0 values of id, expected 10");
    tally->compared[0] = tally->compared[TALLY_LANES - 1] = 5;
    assert_int_equal(compare_values(expected, tally), OUTCOME_FAIL);
    tally->planted_count = 1;
    tally->planted_bits = 0x41;
    assert_int_equal(compare_values(expected, tally), OUTCOME_FAIL);
    tally->planted_bits = 0x40;
    assert_int_equal(compare_values(expected, tally), OUTCOME_PASS);

    case_model(test, model_truncated_32);
    tally->mismatched[7] = 1;
    tally->record_count = UINT32_MAX;
    compare_values(expected, tally);
    assert_string_equal(result.signature, "truncated_32");
    tally->refuted[9] = TALLY_TRUNCATED_32;
    compare_values(expected, tally);
    assert_string_equal(result.signature, "unexplained");
}

TEST(printed_lines_may_come_in_any_order_but_only_once) {
    Comparison *expected = case_expect_printed(test);
    text_list_split(&expected->lines, "gpuvet: 0,gpuvet: 1", ",");
    assert_int_equal(compare_values(expected, "noise\ngpuvet: 1\n[dev] gpuvet: 0\n"), OUTCOME_PASS);
    assert_int_equal(compare_values(expected, "gpuvet: 0\ngpuvet: 1\ngpuvet: 1\n"), OUTCOME_FAIL);
    assert_int_equal(compare_values(expected, ""), OUTCOME_FAIL);
}

TEST(a_case_that_compares_nothing_does_not_pass) {
    compare_close(compare_open(test), &result);
    assert_int_equal(result.outcome, OUTCOME_SKIP);
}

TEST(ids_out_of_range_are_told_from_other_faults) {
    work_items_make(test, &(CaseContext){0}, range_1d(8, 4));
    assert_int_equal(compare_values(test->comparisons[2], &(uint32_t){4}), OUTCOME_FAIL);
    assert_string_equal(result.signature, "items_out_of_range");
}

TEST(joined_units_keep_their_names_apart) {
    const char *unit =
        "#define N(x) \\\n  x(1)\n// helper(\ntypedef struct { int a; } Pair;\nconstant int table[2] = {1, "
        "2};\n"
        "int helper(int x) { return min(x, 1); }\n"
        "kernel __attribute__((reqd_work_group_size(1, 1, 1))) void go(global int *out) { printf(\"}\"); }\n"
        "kernel void stop(void) {}\n";
    char *joined = source_shared((const char *[]){unit, unit}, 2);
    assert_contains(joined, "#define Pair Pair_u1\n#define table table_u1\n#define helper helper_u1\n"
                            "#define go go_u1\n#define stop stop_u1\n#define N");
    assert_contains(joined, "#undef N\n#undef Pair\n");
    free(joined);
    TextList kernels = {0};
    source_kernels(unit, &kernels);
    assert_int_equal(kernels.count, 2);
    assert_true(text_list_has(&kernels, "go") && text_list_has(&kernels, "stop"));
    text_list_clear(&kernels);
}

TEST(groups_shrink_to_any_limit) {
    const Device device = {.limits.max_item_sizes = {1024, 1024, 6}};
    for (uint64_t limit = 1; limit <= 1024; limit++) {
        uint64_t local[3] = {10, 10, 10};
        context_fit_group(&(CaseContext){.device = &device, .group_limit = limit}, local);
        assert_in_range(local[0] * local[1] * local[2], MIN(limit, 600) / 2 + 1, limit);
        assert_in_range(local[2], 1, 6);
    }
}

TEST(a_long_series_of_launches_is_described_with_its_last) {
    static const char *const kernels[] = {"a", "b", "c", "d", "e", "f"};
    Case *series = case_new("", "");
    Buffer *out = case_output(series, "out", TYPE_UINT, 1);
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        case_launch(series, kernels[i], range_1d(1, 1), ARG_BUFFER(out));
    char *words = case_describe_launches(series);
    assert_int_equal(fnmatch("a: *; b: *; c: *; 2 more; f: *", words, 0), 0);
    free(words);
    case_free(series);
}

#define FRESH(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH(a_float_index_rounds_to_even),
        FRESH(halves_convert_both_ways),
        FRESH(a_model_must_explain_every_mismatch),
        FRESH(a_whole_model_must_also_come_true_everywhere),
        FRESH(intervals_tell_zeros_and_nans_apart),
        FRESH(a_tally_needs_its_count_and_its_planted_mismatch),
        FRESH(printed_lines_may_come_in_any_order_but_only_once),
        FRESH(a_case_that_compares_nothing_does_not_pass),
        FRESH(ids_out_of_range_are_told_from_other_faults),
        FRESH(joined_units_keep_their_names_apart),
        FRESH(groups_shrink_to_any_limit),
        FRESH(a_long_series_of_launches_is_described_with_its_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
