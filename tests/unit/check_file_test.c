/* Check files: what is refused, which values a test allows, and that a written file means what its case did.
 */
#include "tests/unit/unit.h"

#include "common/case/case_json.h"
#include "kernels/checks/support/file_case.h"
#include "kernels/harness/compare.h"
#include "report/report.h"

#define TEST_OF(lines) "/*!\n[config]\nkernel_name: k\n[test]\n" lines "\n!*/\nkernel void k() {}\n"

static CheckFile *parse(const char *text) {
    Problem problem;
    CheckFile *file = check_file_parse("a.cl", text, &problem);
    if (!file)
        fail_msg("%s in\n%s", problem.text, text);
    return file;
}

static Case *make(const CheckFile *file) {
    static const Device device = {.limits = {.max_item_sizes = {64, 64, 64}, .local_memory = 1024}};
    Case *test = case_new(file->code_after, "");
    file_case_make(test, &(CaseContext){.device = &device, .group_limit = 64}, &file->tests[0]);
    return test;
}

TEST(a_wrong_file_is_refused_with_its_line_and_the_cause) {
    static const char *const files[][2] = {
        {"", "a.cl:1: the file is empty"},
        {"/*\n[config]\n*/", "a.cl:2: the sections must be in a comment"},
        {"/*!\n[config]\n[test]\n*/", "a.cl:2: the sections must be in a comment"},
        {"/*!\n[test]\n!*/", "a.cl:2: [test] cannot come here"},
        {"/*!\n[config]\n!*/\n/*!\n[test]\n!*/", "a.cl:6: a second comment"},
        {"\n/*!\n[config]\n[test]\n!*/", "a.cl:4: this test has no kernel_name"},
        {"/*!\n[config]\narg_in: 0 int 1\n!*/",
         "a.cl:3: arg_in: [config] has no such key; put a line [test]"},
        {"/*!\n[config]\nclc_version_min: 1.2\n!*/", "a.cl:3: clc_version_min: write OpenCL C 1.2 as 12"},
        {"/*!\n[config]\ndevice_regex: a{99}{99}\n!*/",
         "a.cl:3: device_regex: a regular expression may have"},
        {"/*!\n[config]\ndevice_regex: a+++++\n!*/", "4 of them '+'"},
        {TEST_OF("arg_ot: 0 int 1"), "a.cl:5: arg_ot: [test] has no such key"},
        {TEST_OF("arg_out: 0 buffer int[3] 1 \\\n2"), "a.cl:5: arg_out: there are 2 values for 3 elements"},
        {TEST_OF("arg_out: 0 buffer int[3] 1\n2 3"), "a.cl:5: arg_out: there are 1 values"},
        {TEST_OF("arg_out: 0 buffer int[2] 1, 2"), "'1,' is no int"},
        {TEST_OF("arg_in: 0 int 1.5"), "'1.5' is no int"},
        {TEST_OF("arg_in: 0 float 1,5"), "'1,5' is no float"},
        {TEST_OF("arg_in: 0 long 0x10000000000000000"), "is no long"},
        {TEST_OF("arg_in: 0 int5 1"), "'int5' is no type"},
        {TEST_OF("arg_out: 0 int 1"), "an output is a buffer"},
        {TEST_OF("arg_out: 0 buffer int[1] random"), "needs its values"},
        {TEST_OF("arg_out: 0 buffer int[1] 5..4"), "the range 5..4 is empty"},
        {TEST_OF("arg_out: 0 buffer int[2] at 2 7"), "must fit"},
        {TEST_OF("arg_out: 0 buffer int[1] 1 tolerance 1 ulp"), "'ulp' does not belong here"},
        {TEST_OF("arg_in: 0 int 1\narg_in: 0 int 2"), "a.cl:6: arg_in: argument 0 is given twice"},
        {TEST_OF("arg_in: 1 int 1"), "a.cl:4: this test gives no argument 0"},
        {TEST_OF("arg_in: 256 int 1"), "at most 256 arguments"},
        {TEST_OF("arg_in: 0 buffer int[2] 1 2\narg_out: 0 buffer int[1] 1"), "8 bytes as an arg_in, but 4"},
        {TEST_OF("arg_in: 0 buffer int[4194305] random"), "over 16 MiB"},
        {TEST_OF("arg_in: 0 buffer long16[0x2000000000000000] random"), "to 16 MiB"},
        {TEST_OF("dimensions: 2\nglobal_size: 4"), "a size from 1 up in each of its 2 dimensions"},
        {TEST_OF("global_size: 6\nlocal_size: 4"), "4, does not divide its global size, 6"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Problem problem = {""};
        assert_null(check_file_parse("a.cl", files[i][0], &problem));
        assert_contains(problem.text, files[i][1]);
    }
}

TEST(a_file_means_the_same_however_it_was_saved_or_typed) {
    CheckFile *plain = parse(TEST_OF("global_size: 8 0 0\narg_in: 0 buffer uint2[2] 1 8 255 4"));
    CheckFile *typed =
        parse("\xef\xbb\xbf/*! Doxygen */\r\n/*!\r\n [ Config ] # remark\r\nKernel_Name :k\r[TEST]\r\n"
              "global_size:\t8\r\nARG_IN: 0 Buffer UINT2[2] +1 010 \\ # more\r\n\t0XFF 4!*/");
    Case *expected = make(plain), *actual = make(typed);
    actual->source = expected->source;
    assert_int_equal(case_digest(actual), case_digest(expected));
    assert_int_equal(buffer_get(actual->buffers[0], 1), 8);
    assert_int_equal(typed->line_after, 8);
    case_free(expected);
    case_free(actual);
    check_file_free(plain);
    check_file_free(typed);
}

TEST(tests_get_names_of_their_own) {
    CheckFile *file = parse(TEST_OF("name: a\n[test]\nname: A\n[test]"));
    assert_string_equal(file->tests[1].name, "A (2)");
    assert_string_equal(file->tests[2].name, "test 3");
    check_file_free(file);
    char *name = check_file_check_name("my check*.CL.txt");
    assert_string_equal(name, "custom.my_check_");
    free(name);
}

/* Whether the first comparison passes with these bits in the element, and the expected ones elsewhere. */
static bool passes_with(const Case *test, size_t index, uint64_t bits) {
    const Comparison *comparison = test->comparisons[0];
    uint64_t actual[16];
    Type type = comparison->buffer->type;
    for (size_t i = 0; i < comparison->buffer->count; i++)
        type_store(type, actual, i, i == index ? bits : data_element(&comparison->expected, type, i));
    Comparer *comparer = compare_open(test);
    compare_elements(comparer, comparison, 0, comparison->buffer->count, actual);
    Result result = result_new("a", NULL);
    compare_close(comparer, &result);
    bool passed = result.outcome == OUTCOME_PASS;
    result_clear(&result);
    return passed;
}

TEST(an_output_allows_just_what_its_line_says) {
    static const struct {
        const char *output;
        size_t index;
        uint64_t right, wrong;
    } rows[] = {
        {"char[1] 0xdead", 0, 0xad, 0xde},
        {"int[1] -1 tolerance 2", 0, 1, 2},
        {"int[1] -1 tolerance 2", 0, 0xfffffffd, 0xfffffffc},
        {"uchar[1] 254 tolerance 9", 0, 255, 0},
        {"long[1] -0x8000000000000000 tolerance 1", 0, 0x8000000000000001, INT64_MAX},
        {"float[1] 0", 0, 0x80000000, 1},
        {"float[1] nan", 0, 0xffc00001, 0x7f800000},
        {"float[1] inf tolerance 9 ulp", 0, 0x7f800000, 0x7f7fffff},
        {"float[1] 1 tolerance 2 ulp", 0, 0x3f800002, 0x3f800003},
        {"float[1] 1 tolerance 2 ulp", 0, 0x3f7ffffc, 0x3f7ffffb},
        {"float[1] -1 tolerance 0.5", 0, 0xbfc00000, 0xbfc00001},
        {"float[1] 0 tolerance 0.1", 0, 0x3dcccccc, 0x3dcccccd},
        {"half[1] 1 tolerance 1 ulp", 0, 0x3c01, 0x3c02},
        {"double[1] 0x1p-1074 tolerance 2 ulp", 0, 0x8000000000000001, 0x8000000000000002},
        {"int3[2] repeat 1 2", 4, 2, 1},
        {"int[2] 3..5 7", 0, 5, 6},
        {"int[4] at 2 7", 2, 7, 8},
        {"int[1] 7 or unwritten", 0, 0xa5a5a5a5, 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char *text = xasprintf(TEST_OF("arg_out: 0 buffer %s"), rows[i].output);
        CheckFile *file = parse(text);
        Case *test = make(file);
        if (!passes_with(test, rows[i].index, rows[i].right) ||
            passes_with(test, rows[i].index, rows[i].wrong))
            fail_msg("row %zu: %s", i, rows[i].output);
        case_free(test);
        check_file_free(file);
        free(text);
    }
}

/* The caller frees it. */
static char *write_file(const Case *test, Problem *problem) {
    json_t *subject =
        json_pack("{ss ss ss s{so}}", "check", "a.b", "outcome", "fail", "message",
                  "ends !*/ and \\\nstarts /*! # [test]", "evidence", "case", case_to_json(test));
    char *text = report_check_file(subject, problem);
    json_decref(subject);
    return text;
}

TEST(a_written_file_gives_the_same_case_again) {
    static const char *const files[] = {
        TEST_OF("dimensions: 2\nglobal_size: 4 6\nlocal_size: 2 3\nglobal_offset: 0 7\n"
                "arg_out: 0 buffer long[6] repeat -1 5\narg_in: 1 buffer float[3] 0.1 -0 -inf\n"
                "arg_in: 2 int3 1 2 3\narg_in: 3 buffer int[25] NULL\narg_in: 4 char -2"),
        TEST_OF("local_size: NULL\narg_in: 0 buffer float[4] 1 nan 3 4\n"
                "arg_out: 0 buffer float[4] at 1 0.1 nan tolerance 3 ulp or unwritten"),
        TEST_OF("arg_out: 0 buffer ulong[2] 0xffffffffffffffff 3..9\narg_in: 1 buffer double[200] random"),
        TEST_OF("arg_out: 0 image char4 repeat -1 2 image_type 2d image_width 2 image_height 3 "
                "image_channel_order RGBA image_channel_data_type SIGNED_INT8\n"
                "arg_in: 1 image float 0.5 2 image_type 2d image_width 2 image_height 1 "
                "image_channel_order R image_channel_data_type FLOAT\n"
                "arg_in: 2 sampler normalized_coords 1 addressing_mode repeat filter_mode linear"),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        CheckFile *first = parse(files[i]);
        Case *original = make(first);
        Problem problem;
        char *text = write_file(original, &problem);
        if (!text)
            fail_msg("%s", problem.text);
        CheckFile *second = parse(text);
        Case *again = make(second);
        json_t *before = case_to_json(original), *after = case_to_json(again);
        assert_true(
            json_equal(json_object_get(before, "comparisons"), json_object_get(after, "comparisons")));
        if (case_digest(again) != case_digest(original))
            fail_msg("file %zu became\n%s", i, text);
        json_decref(before);
        json_decref(after);
        case_free(original);
        case_free(again);
        check_file_free(first);
        check_file_free(second);
        free(text);
    }
}

TEST(a_case_that_the_format_cannot_hold_gets_no_file) {
    CheckFile *file = parse(TEST_OF("arg_out: 0 buffer int[1] 1\narg_in: 1 buffer int[3000] random"));
    Case *test = make(file);
    Problem problem;
    assert_null(write_file(test, &problem));
    assert_contains(problem.text, "too many values");
    case_launch(test, "k", range_1d(1, 1), ARG_UINT(1));
    assert_null(write_file(test, &problem));
    assert_contains(problem.text, "not one launch");
    case_free(test);
    check_file_free(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_file_is_refused_with_its_line_and_the_cause),
        cmocka_unit_test(a_file_means_the_same_however_it_was_saved_or_typed),
        cmocka_unit_test(tests_get_names_of_their_own),
        cmocka_unit_test(an_output_allows_just_what_its_line_says),
        cmocka_unit_test(a_written_file_gives_the_same_case_again),
        cmocka_unit_test(a_case_that_the_format_cannot_hold_gets_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
