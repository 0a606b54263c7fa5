#include "cli/qualify_output.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/progress.h"
#include "cli/report_folder.h"
#include "cli/terminal.h"
#include "common/format/device_text.h"
#include "common/format/next_step_text.h"
#include "common/util/duration.h"
#include "common/util/log.h"
#include "report/report.h"
#include "runner/qualify/qualification.h"

void qualify_output_progress(const json_t *summary, size_t *steps_told) {
    const json_t *steps = json_object_get(summary, "steps");
    for (; *steps_told < json_array_size(steps); ++*steps_told) {
        const json_t *step = json_array_get(steps, *steps_told);
        int64_t seconds = json_get_integer(step, "ms", 0) / 1000;
        Text line = {0};
        text_printf(&line, "%2" PRId64 ":%02" PRId64 "  ", seconds / 60, seconds % 60);
        display_add(&line, (Display){0}, STYLE_PLAIN, json_get_text_or_empty(step, "name"));
        progress_erase();
        fprintf(stderr, "%s\n", line.bytes);
        free(line.bytes);
    }
    int64_t done = MAX(json_get_integer(summary, "wall_ns", 0), 0) / NS_PER_SECOND,
            total = MAX(json_get_integer(summary, "duration_ns", 0) / NS_PER_SECOND, done + 1);
    progress_draw(&(ProgressLine){&(Device){.name = "qualifying"}, {(size_t)done, (size_t)total, "s", ""}},
                  1);
}

static void add_failure(Text *out, Display display, const json_t *card, TextList *steps_said) {
    Device device = device_from_brief_json(json_object_get(card, "device"));
    size_t others = MAX(json_array_size(json_object_get(card, "failures")), 1) - 1;
    char *reason = xasprintf("%s: %s", device_label(&device).text, json_get_text_or_empty(card, "reason")),
         *step = next_step_text(card, steps_said);
    display_paragraph(out, display, STYLE_PLAIN, 0, reason);
    if (others)
        text_printf(out, "  The record has %zu more failure%s.\n", others, text_plural(others));
    display_paragraph(out, display, STYLE_PLAIN, 2, step);
    text_add(out, "\n");
    free(reason);
    free(step);
}

static void add_remarks(Text *out, Display display, const json_t *card) {
    Device device = device_from_brief_json(json_object_get(card, "device"));
    TextList remarks = json_get_text_list(card, "remarks");
    for (size_t i = 0; i < remarks.count; i++) {
        char *line = xasprintf("%s: %s", device_label(&device).text, remarks.items[i]);
        display_paragraph(out, display, STYLE_DIM, 0, line);
        free(line);
    }
    text_list_clear(&remarks);
}

static void add_incidents(Text *out, const json_t *record, const char *key, const char *words) {
    const json_t *ids = json_object_get(record, key);
    for (size_t i = 0; i < json_array_size(ids); i++)
        text_printf(out, "%s%" JSON_INTEGER_FORMAT "%s", i ? ", " : words,
                    json_integer_value(json_array_get(ids, i)), i + 1 == json_array_size(ids) ? "\n" : "");
}

static void add_verdict(Text *out, Display display, const json_t *card) {
    Device device = device_from_brief_json(json_object_get(card, "device"));
    bool passed = json_get_flag(card, "passed");
    char *verdict = xasprintf("%-17s", passed ? "passed" : json_get_text_or_empty(card, "action")),
         *title = device_text_title(&device);
    display_add(out, display, passed ? STYLE_GOOD : STYLE_BAD, verdict);
    text_add(out, " ");
    display_add(out, display, STYLE_PLAIN, title);
    if (*device.card.serial) {
        text_add(out, ", serial ");
        display_add(out, display, STYLE_PLAIN, device.card.serial);
    }
    text_add(out, "\n");
    free(verdict);
    free(title);
}

static void add_text(Text *out, const json_t *record, const char *files) {
    Display display = terminal_display(STDOUT_FILENO);
    json_t *cards = json_object_get(record, "cards"), *card;
    TextList steps_said = {0};
    size_t i;
    json_array_foreach(cards, i, card) {
        if (json_is_false(json_object_get(card, "passed")))
            add_failure(out, display, card, &steps_said);
    }
    text_list_clear(&steps_said);
    json_array_foreach(cards, i, card) add_remarks(out, display, card);
    TextList gaps = json_get_text_list(record, "gaps");
    for (i = 0; i < gaps.count; i++)
        display_paragraph(out, display, STYLE_WARNING, 0, gaps.items[i]);
    text_list_clear(&gaps);
    add_incidents(out, record, "closed_incidents", "Incidents closed: ");
    add_incidents(out, record, "open_incidents", "Incidents that stay open, and may keep jobs away: ");
    char *line = xasprintf("The qualification %s%s after %s: %s.%s%s%s",
                           text_equal(json_get_text(record, "state"), QUALIFY_INCOMPLETE) ? "was " : "",
                           json_get_text_or_empty(record, "state"),
                           duration_format_rounded(json_get_integer(record, "wall_ns", 0)).text,
                           json_get_text_or_empty(record, "reason"), files ? " Its record is " : "",
                           files ? files : "", files ? ".html and .json." : "");
    display_paragraph(out, display, STYLE_BOLD, 0, line);
    free(line);
    text_add(out, "\n");
    json_array_foreach(cards, i, card) add_verdict(out, display, card);
}

/* "qualify-HOST-20261231T101500Z". Both parts may come from a daemon. */
static char *name_files(const json_t *record) {
    Text name = {0};
    text_add(&name, "qualify-");
    for (const char *at = json_get_text_or_empty(record, "host"); *at && name.length < 80; at++)
        text_append(&name, isalnum((unsigned char)*at) ? at : "-", 1);
    text_add(&name, "-");
    for (const char *at = json_get_text_or_empty(record, "started"); *at && name.length < 100; at++)
        text_append(&name, at, isalnum((unsigned char)*at) ? 1 : 0);
    return text_take(&name);
}

/* Takes `text`. */
static bool write_file(const char *folder, const char *stem, const char *ending, char *text) {
    Problem problem;
    char *name = xasprintf("%s.%s", stem, ending);
    bool written = report_folder_write_file(folder, name, text, &problem);
    if (!written)
        log_error("%s", problem.text);
    free(name);
    free(text);
    return written;
}

ExitStatus qualify_output_finish(const Options *options, json_t *record, Text *out) {
    progress_erase();
    const char *folder = options->output ? options->output : ".", *state = json_get_text(record, "state");
    char *stem = name_files(record), *files = xasprintf("%s/%s", folder, stem);
    Text json = {0};
    terminal_add_json(&json, json_incref(record));
    if (options->json)
        text_add(out, json.bytes);
    bool written = write_file(folder, stem, "json", text_take(&json)) &&
                   write_file(folder, stem, "html", report_qualification_page(record));
    if (!options->json)
        add_text(out, record, written ? files : NULL);
    free(stem);
    free(files);
    return text_equal(state, QUALIFY_FAILED)              ? EXIT_FAULT
           : text_equal(state, QUALIFY_PASSED) && written ? EXIT_OK
                                                          : EXIT_NO_ANSWER;
}
