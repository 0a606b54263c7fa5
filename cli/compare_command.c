#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/compare_devices.h"
#include "cli/compare_input.h"
#include "cli/compare_junit.h"
#include "cli/output_file.h"
#include "cli/terminal.h"
#include "common/format/table.h"
#include "common/model/run_diff.h"
#include "common/util/log.h"

/* In the order of the report, after the regressions. */
static const struct {
    DiffKind kind;
    const char *label;
    Style style;
} kinds[] = {
    {DIFF_NEWLY_FAILING, "newly failing", STYLE_BAD}, {DIFF_NEWLY_SKIPPED, "newly skipped", STYLE_BAD},
    {DIFF_CHANGED, "changed", STYLE_WARNING},         {DIFF_FIXED, "fixed", STYLE_GOOD},
    {DIFF_NEWLY_TESTED, "newly tested", STYLE_GOOD},  {DIFF_UNCONFIRMED, "unconfirmed", STYLE_WARNING}};

static void add_outcome_cell(Table *table, const json_t *side) {
    table_cell(table, STYLE_PLAIN, "%s%s", json_get_text(side, "outcome"),
               json_get_text(side, "known")     ? " (known)"
               : json_get_flag(side, "not_run") ? " (known, not run)"
                                                : "");
}

static void add_side_note(Table *table, const char *when, const json_t *side) {
    const char *message = json_get_text_or_empty(side, "message"), *known = json_get_text(side, "known");
    if (*message)
        table_note(table, STYLE_DIM, "%s: %s%s%s", when, message, known ? "; known defect " : "",
                   known ? known : "");
}

static void add_change(Table *table, const json_t *change, size_t kind) {
    const json_t *before = json_object_get(change, "before"), *after = json_object_get(change, "after");
    const char *variant = json_get_text(change, "variant");
    bool regression = json_is_true(json_object_get(change, "regression"));
    table_cell(table, regression ? STYLE_BAD : kinds[kind].style, "%s",
               regression ? "REGRESSION" : kinds[kind].label);
    table_cell(table, regression ? STYLE_BOLD : STYLE_PLAIN, "%s%s%s", json_get_text(change, "check"),
               variant ? " " : "", variant ? variant : "");
    add_outcome_cell(table, before);
    add_outcome_cell(table, after);
    if (!regression && kinds[kind].kind != DIFF_CHANGED)
        return;
    add_side_note(table, "old", before);
    add_side_note(table, "new", after);
}

static void add_changes(Table *table, const json_t *changes, bool regressions) {
    json_t *change;
    size_t i;
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        json_array_foreach(changes, i, change) {
            if (text_equal(json_get_text(change, "kind"), run_diff_kind_name(kinds[kind].kind)) &&
                json_is_true(json_object_get(change, "regression")) == regressions)
                add_change(table, change, kind);
        }
}

static void add_figure(Table *table, const json_t *figure) {
    const char *kind = json_get_text(figure, "kind"), *unit = json_get_text(figure, "unit");
    double before = json_number_value(json_object_get(figure, "before")),
           after = json_number_value(json_object_get(figure, "after"));
    table_cell(table, after < before ? STYLE_WARNING : STYLE_GOOD, "%s", kind);
    table_cell(table, STYLE_PLAIN, "%s %s", json_get_text(figure, "check"), json_get_text(figure, "metric"));
    table_cell(table, STYLE_PLAIN, "%.1f %s", before, unit);
    table_cell(table, STYLE_PLAIN, "%.1f %s (%+.0f%%)", after, unit, 100 * (after / before - 1));
}

static void add_table(Text *out, Display display, const json_t *changes, const json_t *figures) {
    static const TableColumn columns[] = {
        {"CHANGE", ALIGN_LEFT}, {"CHECK", ALIGN_LEFT}, {"OLD", ALIGN_LEFT}, {"NEW", ALIGN_LEFT}};
    Table *table = table_open(columns, COUNT_OF(columns));
    add_changes(table, changes, true);
    add_changes(table, changes, false);
    for (size_t i = 0; i < json_array_size(figures); i++)
        add_figure(table, json_array_get(figures, i));
    table_render(table, display, out);
    table_close(table);
}

PRINTF_LIKE(4, 5) static void add_line(Text *out, Display display, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *whole = xvasprintf(format, arguments), line[1024];
    va_end(arguments);
    text_copy_line(line, sizeof line, whole);
    display_paragraph(out, display, style, 0, line);
    free(whole);
}

static void add_run(Text *out, Display display, const char *when, const json_t *run) {
    if (json_is_object(run))
        add_line(out, display, STYLE_BOLD, "%s: %s (%s), %s%s%s", when, json_get_text_or_empty(run, "name"),
                 json_get_text(run, "id"), json_get_text_or_empty(run, "driver"),
                 json_get_text(run, "label") ? ", " : "", json_get_text_or_empty(run, "label"));
}

static void add_device(Text *out, Display display, const json_t *device) {
    const json_t *before = json_object_get(device, "before"), *notes = json_object_get(device, "notes"),
                 *changes = json_object_get(device, "changes"), *figures = json_object_get(device, "figures");
    const char *paired_by = json_get_text(device, "paired_by");
    add_run(out, display, "old", before);
    add_run(out, display, "new", json_object_get(device, "after"));
    if (json_is_true(json_object_get(device, "lost")))
        add_line(out, display, STYLE_BAD, "REGRESSION: this device is lost; the new file has no run of it");
    else if (!paired_by)
        add_line(out, display, STYLE_WARNING, "not compared: the %s file has no run of this device",
                 json_is_object(json_object_get(device, "after")) ? "old" : "new");
    else if (!text_equal(paired_by, "id"))
        add_line(out, display, STYLE_WARNING, "note: the ids differ, so the two were paired by %s",
                 paired_by);
    if (json_is_true(json_object_get(device, "untested")) && json_is_object(json_object_get(device, "after")))
        add_line(out, display, STYLE_WARNING, "incomplete: the new run left checks of this device untested");
    for (size_t i = 0; i < json_array_size(notes); i++)
        add_line(out, display, STYLE_WARNING, "note: %s", json_string_value(json_array_get(notes, i)));
    if (json_array_size(changes) || json_array_size(figures))
        add_table(out, display, changes, figures);
    else if (paired_by)
        text_add(out,
                 json_get_integer(device, "compared", 0) ? "no change\n" : "no check was tested in both\n");
    text_add(out, "\n");
}

static void add_comparison(Text *out, Display display, const json_t *comparison) {
    const json_t *devices = json_object_get(comparison, "devices");
    for (size_t i = 0; i < json_array_size(devices); i++)
        add_device(out, display, json_array_get(devices, i));
    int64_t regressions = json_get_integer(comparison, "regressions", 0),
            fixes = json_get_integer(comparison, "fixes", 0),
            compared = json_get_integer(comparison, "compared", 0);
    if (regressions || compared)
        add_line(out, display,
                 regressions                                   ? STYLE_BAD
                 : json_get_integer(comparison, "untested", 0) ? STYLE_WARNING
                                                               : STYLE_GOOD,
                 "%" PRId64 " regression%s, %" PRId64 " fix%s; %" PRId64 " check%s tested in both.",
                 regressions, regressions == 1 ? "" : "s", fixes, fixes == 1 ? "" : "es", compared,
                 compared == 1 ? " was" : "s were");
}

static ExitStatus exit_status_of(const json_t *comparison) {
    if (json_get_integer(comparison, "regressions", 0))
        return EXIT_FAULT;
    int64_t untested = json_get_integer(comparison, "untested", 0);
    if (json_get_integer(comparison, "compared", 0)) {
        if (untested)
            log_error("the new run did not test all of %" PRId64
                      " device%s, so it may hide a regression; repeat it with the same --devices, --profile, "
                      "--check, --variant and --exclude, on idle cards",
                      untested, untested == 1 ? "" : "s");
        return untested ? EXIT_NO_ANSWER : EXIT_OK;
    }
    log_error("nothing can be compared: no check was tested on one device in both files; make both runs with "
              "the same --devices, --profile and --check");
    return EXIT_NO_ANSWER;
}

static ExitStatus compare_files(const Options *options, Text *out) {
    if (!options->old_file || !options->new_file) {
        log_error("compare needs two files; write `gpuvet compare OLD.json NEW.json`");
        return EXIT_USAGE;
    }
    if (options->json && options->junit) {
        log_error("--json and --junit both want the standard output; use --junit-file");
        return EXIT_USAGE;
    }
    Problem problem;
    json_t *before = compare_input_read(options->old_file, &problem);
    json_t *after = before ? compare_input_read(options->new_file, &problem) : NULL;
    ExitStatus status = EXIT_USAGE;
    if (after) {
        json_t *comparison = compare_devices(before, after);
        status = exit_status_of(comparison);
        char *junit = options->junit || options->junit_file ? compare_junit(comparison) : NULL;
        if (options->junit_file && !output_file_write(options->junit_file, xstrdup(junit)) &&
            status == EXIT_OK)
            status = EXIT_NO_ANSWER;
        if (options->junit)
            text_add(out, junit);
        else if (options->json)
            terminal_add_json(out, json_incref(comparison));
        else
            add_comparison(out, terminal_display(STDOUT_FILENO), comparison);
        json_decref(comparison);
        free(junit);
    } else {
        log_error("%s", problem.text);
    }
    json_decref(before);
    json_decref(after);
    return status;
}

const Command compare_command = {
    .name = "compare",
    .summary = "Tell a driver's regressions from its fixes, in two saved runs",
    .details =
        "Each file is the output of `gpuvet run --json` or of /api/v1/runs/ID. Make both with the same "
        "--seed. A regression is a new fault, a check that passed and is now skipped, or a lost device. "
        "Changes of speed are shown, and do not count.\n"
        "Exit status: 0 with no regression, 1 with one, 2 on wrong usage or a wrong file, 3 if nothing "
        "can be compared, or the new run left a device, a check or a variant untested.",
    .flags =
        (const Flag[]){
            {FLAG_OLD, "The runs from before the change."},
            {FLAG_NEW, "The runs from after it."},
            {FLAG_JSON,
             "Print {\"verdict\", \"regressions\", \"fixes\", \"compared\", \"untested\", \"devices\"}."},
            {FLAG_JUNIT, "Print JUnit XML: a suite for each device, and a failure for each regression."},
            {FLAG_JUNIT_FILE, "Write that XML to a file, whatever is printed."},
            {0},
        },
    .operand_count = 2,
    .execute = compare_files,
};
