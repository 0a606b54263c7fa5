/* The two files, from subjects that a run without a daemon never gives. */
#include "tests/unit/unit.h"

#include "report/c_text.h"
#include "report/markdown_text.h"
#include "report/report.h"

static json_t *stored_subject(void) {
    static const char text[] =
        "{'check': 'a.b', 'outcome': 'crash', 'host': 'rig7.example.org', 'replay': 'gpuvet replay 81',"
        " 'message': 'RIG7 lost GPU-0123ABCD-beef, but not rig70', 'reruns': {'failed': 4, 'total': 5},"
        " 'cause': {'kind': 'card', 'reason': 'nvidia-77aa alone'},"
        " 'case_from': {'seed': '0x2a', 'at': '2026-01-01T00:00:00Z'},"
        " 'history': {'faults': 3, 'runs': 9, 'first_bad': {'run': 7, 'at': '2026-02-02', 'driver': 'D 2'},"
        "             'last_good': {'run': null, 'at': '2026-02-01', 'driver': 'D 1'}},"
        " 'run': {'profile': 'deep', 'seed': '0x7',"
        "         'device': {'id': 'nvidia-77aa', 'uuid': '0123abcd-beef', 'name': 'Card 0123abcdbeef'}},"
        " 'evidence': {'stderr': '```\\nat rig7.example.org', 'case': {'source': '', 'options': ''}}}";
    char *json = xstrdup(text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *subject = json_loads(json, 0, NULL);
    free(json);
    assert_non_null(subject);
    return subject;
}

TEST(a_report_tells_the_history) {
    json_t *subject = stored_subject();
    char *report = report_markdown(subject, false);
    assert_contains(report, "| Host | rig7.example.org |");
    assert_contains(report, "same seed: the fault came in 4 of 5 runs");
    assert_contains(report, "history: the fault came in 3 of 9 runs");
    assert_contains(report, "First bad run: 2026-02-02, with the driver D 2 (run 7).");
    assert_contains(report, "Last good run: 2026-02-01, with the driver D 1.");
    assert_contains(report, "**card**: nvidia-77aa alone");
    assert_contains(report, "same fault with the seed 0x2a");
    assert_contains(report, "\ngpuvet run --devices all --check a.b --profile deep --seed 0x7\n");
    assert_contains(report, "````text\n```\nat rig7.example.org\n````\n");
    free(report);
    json_decref(subject);
}

TEST(an_anonymous_report_and_any_reproducer_name_no_machine) {
    Problem problem;
    json_t *subject = stored_subject();
    char *texts[] = {report_markdown(subject, true), report_reproducer(subject, &problem)};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_contains(texts[i], "HOST lost GPU-UUID, but not rig70");
        assert_null(strcasestr(texts[i], "0123abcd"));
        assert_null(strstr(texts[i], "example.org"));
        assert_null(strstr(texts[i], "77aa"));
        free(texts[i]);
    }
    assert_string_equal(json_get_text(subject, "host"), "rig7.example.org");
    json_decref(subject);
}

TEST(a_generated_kernel_blames_the_driver_if_it_repeats_and_else_is_tried_often) {
    for (int repeats = 0; repeats <= 1; repeats++) {
        Problem problem;
        json_t *subject = json_pack("{s{sb s{ss ss}}}", "evidence", "repeatable", repeats, "case", "source",
                                    "", "options", "");
        char *report = report_markdown(subject, false), *reproducer = report_reproducer(subject, &problem);
        assert_contains(report, repeats ? "The fault repeats" : "not measured");
        assert_contains(report, repeats ? "**driver**" : "gpuvet has not told");
        assert_contains(reproducer, repeats ? "ATTEMPTS 1\n" : "ATTEMPTS 20\n");
        free(report);
        free(reproducer);
        json_decref(subject);
    }
}

TEST(any_member_may_be_missing) {
    Problem problem;
    json_t *subject = json_object();
    char *report = report_markdown(subject, true);
    assert_contains(report, "there is no reproducer");
    assert_null(report_reproducer(subject, &problem));
    assert_contains(problem.text, "no stored case");
    json_object_set_new(subject, "evidence", json_pack("{s{ss}}", "case", "source", ""));
    assert_null(report_reproducer(subject, &problem));
    assert_contains(problem.text, "'options'");
    free(report);
    json_decref(subject);
}

static void assert_written(void (*add)(Text *out, const char *string), const char *given,
                           const char *expected) {
    Text text = {0};
    add(&text, given);
    assert_string_equal(text.bytes, expected);
    free(text.bytes);
}

static void add_paragraph(Text *out, const char *string) {
    c_add_paragraph(out, "", string);
}

TEST(text_stays_text) {
    assert_written(c_add_string, "\"\\?\?/\n\3771", "\"\\\"\\\\?\\?/\\n\\3771\"");
    assert_written(add_paragraph, "*/*\n?\?/ \xc3\xa9\xff", " * * / * ? ?/ ? ?\n");
    assert_written(markdown_add_text, "# <b>a_b _c_|[x](http://y)\n",
                   "\\# \\<b\\>a_b \\_c\\_\\|\\[x\\](http\\://y)");
    assert_written(markdown_add_text, "1. one", "1\\. one");
    assert_written(markdown_add_text, "-128", "-128");
    assert_written(markdown_add_text, "- item", "\\- item");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_report_tells_the_history),
        cmocka_unit_test(an_anonymous_report_and_any_reproducer_name_no_machine),
        cmocka_unit_test(a_generated_kernel_blames_the_driver_if_it_repeats_and_else_is_tried_often),
        cmocka_unit_test(any_member_may_be_missing),
        cmocka_unit_test(text_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
