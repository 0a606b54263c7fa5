#include "tests/unit/unit.h"

#include "common/format/status_table.h"
#include "common/format/table.h"

static const TableColumn columns[] = {{"NAME", ALIGN_LEFT}, {"N", ALIGN_RIGHT}, {"NOTE", ALIGN_LEFT}};

static void assert_text(char *actual, const char *expected) {
    assert_string_equal(actual, expected);
    free(actual);
}

static void assert_table(Table *table, Display display, const char *expected) {
    Text out = {0};
    table_render(table, display, &out);
    table_close(table);
    assert_text(text_take(&out), expected);
}

static void add_row(Table *table, const char *name, int number, const char *note) {
    table_cell(table, STYLE_GOOD, "%s", name);
    table_cell(table, STYLE_PLAIN, "%d", number);
    table_cell(table, STYLE_PLAIN, "%s", note);
}

static void widths_are_columns_and_not_bytes(void **state) {
    (void)state;
    assert_int_equal(display_width("9 µs"), 4);
    assert_int_equal(display_width("显卡"), 4);
    assert_int_equal(display_width("e\xcc\x81"), 1);
    assert_int_equal(display_fit("显卡", 3), strlen("显"));
    assert_int_equal(display_fit("显卡", 0), 0);
    assert_int_equal(display_fit("abc", 9), 3);
}

static void columns_line_up_and_lines_end_without_blanks(void **state) {
    (void)state;
    Table *table = table_open(columns, COUNT_OF(columns));
    add_row(table, "显卡卡", 5, "wide");
    add_row(table, "µ", 1234, "");
    assert_table(table, (Display){0},
                 "NAME       N  NOTE\n"
                 "显卡卡     5  wide\n"
                 "µ       1234\n");
}

static void colour_takes_no_room(void **state) {
    (void)state;
    Table *table = table_open(columns, COUNT_OF(columns));
    add_row(table, "a", 1, "x");
    assert_table(table, (Display){.colour = true},
                 "\033[2mNAME\033[0m  \033[2mN\033[0m  \033[2mNOTE\033[0m\n"
                 "\033[32ma\033[0m     1  x\n");
}

static void cells_cannot_steer_the_terminal(void **state) {
    (void)state;
    Table *table = table_open(columns, COUNT_OF(columns));
    add_row(table, "\033[2J\xff", 1, "a\nb\tc\r\xc2\x9b");
    table_note(table, STYLE_PLAIN, "\033]0;title\a");
    assert_table(table, (Display){0},
                 "NAME   N  NOTE\n"
                 "�[2J�  1  a b c��\n"
                 "       �]0;title�\n");
}

static void notes_wrap_between_words_and_widen_nothing(void **state) {
    (void)state;
    Table *table = table_open(columns, COUNT_OF(columns));
    table_cell(table, STYLE_PLAIN, "a");
    table_note(table, STYLE_PLAIN, "exactly twenty chars an-id-that-must-never-be-broken end\nnext");
    table_note(table, STYLE_PLAIN, "%s", "");
    add_row(table, "b", 2, "y");
    assert_table(table, (Display){.width = 26},
                 "NAME  N  NOTE\n"
                 "a\n"
                 "      exactly twenty chars\n"
                 "      an-id-that-must-never-be-broken\n"
                 "      end\n"
                 "      next\n"
                 "b     2  y\n");
}

/* `text` is JSON with ' for ". */
static char *render_status(const char *text, bool colour) {
    char *quoted = xstrdup(text);
    for (char *quote = quoted; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *status = json_loads(quoted, 0, NULL);
    free(quoted);
    assert_non_null(status);
    char *rendered = status_table_render(status, colour);
    json_decref(status);
    return rendered;
}

static void the_status_shows_states_ages_progress_and_problems(void **state) {
    (void)state;
    assert_text(
        render_status("{'state': 'failing', 'reason': 'One fails.', 'host': 'rig7',"
                      " 'now': '2026-12-25T10:15:00Z', 'problems': ['the disk is full'], 'devices': ["
                      " {'id': 'a-0', 'name': 'Card A', 'driver': 'X 1', 'state': 'failing',"
                      "  'reason': 'wrong', 'activity': 'idle', 'next_run': '2026-12-25T10:27:00Z',"
                      "  'last_run': {'outcome': 'fail', 'finished': '2026-12-25T10:14:55Z',"
                      "               'counts': {'known': 2}}},"
                      " {'id': 'b-0', 'name': 'B', 'driver': 'Y 2', 'state': 'untested',"
                      "  'reason': 'new', 'activity': 'running', 'progress': {'done': 3, 'total': 20},"
                      "  'last_run': null}]}",
                      false),
        "rig7: failing\n"
        "One fails.\n"
        "\n"
        "STATE     DEVICE  LAST RUN                 NEXT RUN\n"
        "failing   Card A  fail (2 known), 5 s ago  in 12 min\n"
        "          wrong\n"
        "          a-0, X 1\n"
        "untested  B       never                    running, 3 of 20 done\n"
        "          new\n"
        "          b-0, Y 2\n"
        "\n"
        "warning: the disk is full\n");
}

static void the_status_shows_incidents_activity_notices_and_holds(void **state) {
    (void)state;
    assert_text(
        render_status(
            "{'state': 'failing', 'host': 'r', 'now': '2026-12-25T10:15:00Z', 'devices': ["
            " {'id': 'a-0', 'name': 'A', 'driver': null, 'state': 'failing', 'activity': 'busy',"
            "  'activity_reason': 'pid 7 uses it', 'notices': ['it drives a display'], 'incidents': ["
            "   {'id': 3, 'outcome': 'fail', 'check': 'a.b', 'variant': 'int', 'count': 4,"
            "    'cause': {'kind': 'card', 'reason': 'sibling clean'}},"
            "   {'id': 4, 'outcome': 'crash', 'check': 'a.c', 'count': 1, 'cause': null}],"
            "  'findings': [{'id': 'wrong-loop', 'state': 'open', 'result': 9}, {'id': 'x', 'state': "
            "'fixed'}]}],"
            " 'holds': [{'name': 'job', 'devices': 'h100', 'since': '2026-12-25T10:14:00Z',"
            "            'until': '2026-12-25T10:27:00Z', 'reason': 'training'}, {'name': 'manual'}]}",
            false),
        "r: failing\n"
        "\n"
        "STATE    DEVICE  LAST RUN  NEXT RUN\n"
        "failing  A       never     busy\n"
        "         incident 3:\n"
        "         - fail in a.b (int), 4 times\n"
        "         likely cause: card (sibling clean)\n"
        "         incident 4:\n"
        "         - crash in a.c\n"
        "         driver bug wrong-loop: see `gpuvet report 9`\n"
        "         busy: pid 7 uses it\n"
        "         note: it drives a display\n"
        "         a-0, no driver\n"
        "\n"
        "hold 'job' on h100, placed 60 s ago, ends in 12 min: training\n"
        "hold 'manual' on all\n");
}

static void the_action_comes_first_and_a_shared_incident_is_spelt_out_once(void **state) {
    (void)state;
#define STEP "'action': 'report_driver_bug', 'advice': 'Send it.', 'command': 'gpuvet report --incident 3'"
#define SHARED                                                                                               \
    "'incidents': [{'id': 3, 'severity': 'warning', 'devices': ['a', 'b'],"                                  \
    " 'cause': {'kind': 'driver', 'reason': 'both do it', 'sure': true}, 'symptoms': ["                      \
    " {'outcome': 'fail', 'check': 'a.b', 'count': 2, 'message': 'gave 1'}, {'outcome': 'crash', 'check': "  \
    "'a.c'}]}]"
    assert_text(
        render_status(
            "{'state': 'failing', 'host': 'r', 'reason': 'Two fail.', " STEP ", 'devices': ["
            " {'id': 'a', 'name': 'A', 'pci': '0000:01:00.0', 'card': {'index': 0}, 'state': 'failing', " STEP
            ", " SHARED "},"
            " {'id': 'b', 'name': 'A', 'state': 'failing', 'action': 'reboot', " SHARED "}]}",
            false),
        "r: failing\n"
        "action: report_driver_bug. Send it.\n"
        "$ gpuvet report --incident 3\n"
        "Two fail.\n"
        "\n"
        "STATE    DEVICE                   LAST RUN  NEXT RUN\n"
        "failing  A (GPU 0, 0000:01:00.0)  never     none\n"
        "         action: report_driver_bug, as above\n"
        "         incident 3, warning:\n"
        "         - fail in a.b, 2 times: gave 1\n"
        "         - crash in a.c\n"
        "         on 2 devices: a (GPU 0, 0000:01:00.0), b\n"
        "         cause: driver (both do it)\n"
        "         a, no driver\n"
        "failing  A                        never     none\n"
        "         action: reboot\n"
        "         incident 3, as above\n"
        "         b, no driver\n");
}

static void lost_records_are_a_warning(void **state) {
    (void)state;
    assert_text(
        render_status(
            "{'state': 'untested', 'host': 'r', 'lost_records': {'at': 'noon', 'reason': 'no disk'}}", false),
        "r: untested\n\nwarning: records were lost at noon: no disk; `gpuvet acknowledge` ends this "
        "warning\n");
}

static void only_ok_is_green(void **state) {
    (void)state;
    assert_text(render_status("{'state': 'ok', 'host': 'r'}", true), "\033[1mr\033[0m: \033[32mok\033[0m\n");
    assert_text(render_status("{'state': 'untested', 'host': 'r'}", true),
                "\033[1mr\033[0m: \033[33muntested\033[0m\n");
}

static void a_malformed_status_still_renders(void **state) {
    (void)state;
    char *text =
        render_status("{'state': 7, 'now': '9999-01-01T00:00:00Z', 'problems': [1, null], 'devices':"
                      " [3, {'name': 'Odd', 'progress': [], 'next_run': 'soon', 'last_run':"
                      "      {'outcome': 'pass', 'finished': '0001-01-01T00:00:00Z', 'counts': 1}}]}",
                      false);
    assert_non_null(strstr(text, "Odd     pass      none\n"));
    assert_null(strstr(text, "warning"));
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(widths_are_columns_and_not_bytes),
        cmocka_unit_test(columns_line_up_and_lines_end_without_blanks),
        cmocka_unit_test(colour_takes_no_room),
        cmocka_unit_test(cells_cannot_steer_the_terminal),
        cmocka_unit_test(notes_wrap_between_words_and_widen_nothing),
        cmocka_unit_test(the_status_shows_states_ages_progress_and_problems),
        cmocka_unit_test(the_status_shows_incidents_activity_notices_and_holds),
        cmocka_unit_test(the_action_comes_first_and_a_shared_incident_is_spelt_out_once),
        cmocka_unit_test(lost_records_are_a_warning),
        cmocka_unit_test(only_ok_is_green),
        cmocka_unit_test(a_malformed_status_still_renders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
