/* A qualification's record as one HTML page that loads nothing. */
#include <inttypes.h>
#include <stdlib.h>

#include "common/format/device_text.h"
#include "common/format/markup.h"
#include "common/util/duration.h"
#include "report/plot.h"
#include "report/report.h"
#include "report/template.h"

PRINTF_LIKE(3, 4) static void add_element(Text *out, const char *tag, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *words = xvasprintf(format, arguments);
    va_end(arguments);
    text_printf(out, "<%s>", tag);
    markup_add(out, words, false);
    text_printf(out, "</%s>", tag);
    free(words);
}

/* Nothing for an empty value. */
static void add_fact(Text *out, const char *name, const char *value) {
    if (!*value)
        return;
    add_element(out, "dt", "%s", name);
    add_element(out, "dd", "%s", value);
    text_add(out, "\n");
}

/* Takes `value`. */
static void add_made_fact(Text *out, const char *name, char *value) {
    add_fact(out, name, value);
    free(value);
}

/* The array's strings or numbers, with commas between them. */
static char *join(const json_t *array) {
    Text words = {0};
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *item = json_array_get(array, i);
        text_add(&words, i ? ", " : "");
        if (json_is_string(item))
            text_add(&words, json_string_value(item));
        else
            text_printf(&words, "%" JSON_INTEGER_FORMAT, json_integer_value(item));
    }
    return text_take(&words);
}

static void add_list(Text *out, const char *style, const json_t *texts) {
    for (size_t i = 0; i < json_array_size(texts); i++) {
        const char *words = json_string_value(json_array_get(texts, i));
        text_printf(out, "<p class=\"%s\">", style);
        markup_add(out, words ? words : "", false);
        text_add(out, "</p>\n");
    }
}

static void add_title(Text *out, const json_t *record) {
    add_element(out, "title", "%s: qualification %s", json_get_text_or_empty(record, "host"),
                json_get_text_or_empty(record, "state"));
}

static void add_heading(Text *out, const json_t *record) {
    const char *state = json_get_text_or_empty(record, "state");
    const json_t *against = json_object_get(record, "against");
    text_printf(out, "<header class=\"%s\">", text_equal(state, "passed") ? "good" : "bad");
    add_element(out, "h1", "%s: %s", json_get_text_or_empty(record, "host"), state);
    add_element(out, "p", "%s", json_get_text_or_empty(record, "reason"));
    text_add(out, "</header>\n<dl>\n");
    add_fact(out, "Began", json_get_text_or_empty(record, "started"));
    add_fact(out, "Took", duration_format_rounded(json_get_integer(record, "wall_ns", 0)).text);
    add_fact(out, "Note", json_get_text_or_empty(record, "note"));
    add_made_fact(out, "Only these checks", join(json_object_get(record, "checks")));
    if (json_is_object(against))
        add_made_fact(out, "Compared with",
                      xasprintf("%s, as of %s", json_get_text_or_empty(against, "host"),
                                json_get_text_or_empty(against, "started")));
    add_made_fact(out, "Incidents closed", join(json_object_get(record, "closed_incidents")));
    add_made_fact(out, "Incidents left open", join(json_object_get(record, "open_incidents")));
    add_made_fact(out, "Tested by",
                  xasprintf("gpuvet %s on Linux %s", json_get_text_or_empty(record, "version"),
                            json_get_text_or_empty(record, "kernel")));
    text_add(out, "</dl>\n");
    add_list(out, "remark", json_object_get(record, "gaps"));
}

static void add_card_title(Text *out, const char *tag, const json_t *card) {
    Device device = device_from_brief_json(json_object_get(card, "device"));
    char *title = device_text_title(&device);
    add_element(out, tag, "%s", title);
    free(title);
}

static void add_verdicts(Text *out, const json_t *record) {
    json_t *card;
    size_t i;
    json_array_foreach(json_object_get(record, "cards"), i, card) {
        bool passed = json_get_flag(card, "passed"),
             is_judged = json_is_boolean(json_object_get(card, "passed"));
        text_printf(out, "<tr><td><span class=\"key c%zu\"></span></td>", i % PLOT_COLOURS);
        add_card_title(out, "td", card);
        text_printf(out, "<td class=\"%s\">", passed ? "good" : "bad");
        add_element(out, "strong", "%s",
                    passed      ? "passed"
                    : is_judged ? json_get_text_or_empty(card, "action")
                                : "not judged");
        text_add(out, "</td>");
        add_element(out, "td", "%s", json_get_text_or_empty(card, "reason"));
        text_add(out, "</tr>\n");
    }
}

static void add_plots(Text *out, const json_t *record) {
    plot_add(out, record, "power_w", "Power, W");
    plot_add(out, record, "temperature_c", "Temperature, °C");
    plot_add(out, record, "core_mhz", "Core clock, MHz");
    plot_add(out, record, "memory_mhz", "Memory clock, MHz");
    if (!out->length)
        add_element(out, "p", "No sensor could be read.");
}

static void add_coverage(Text *out, const json_t *covered) {
    int64_t units = json_get_integer(covered, "units", 0),
            reached = json_get_integer(covered, "units_reached", -1);
    add_made_fact(out, "Checks",
                  xasprintf("%" PRId64 " passed, %" PRId64 " skipped, %" PRId64 " known defects; %" PRId64
                            " values compared",
                            json_get_integer(covered, "passed", 0), json_get_integer(covered, "skipped", 0),
                            json_get_integer(covered, "known", 0), json_get_integer(covered, "values", 0)));
    add_made_fact(out, "Memory",
                  xasprintf("%" PRId64 " MiB tested, %.1f%% of all",
                            json_get_integer(covered, "memory_mib", 0),
                            json_number_value(json_object_get(covered, "memory_percent"))));
    Text words = {0};
    if (reached >= 0)
        text_printf(&words, "%" PRId64 " of %" PRId64 " reached", reached, units);
    else
        text_add(&words, units ? "not told apart" : "not tested");
    text_printf(&words, "; %.3g operations verified",
                json_number_value(json_object_get(covered, "operations")));
    add_made_fact(out, "Compute units", text_take(&words));
}

static void add_identity(Text *out, const json_t *card) {
    const json_t *brief = json_object_get(card, "device");
    Device device = device_from_brief_json(brief);
    text_add(out, "<dl>\n");
    add_made_fact(out, "Card", device_text_card(&device));
    add_fact(out, "UUID", json_get_text_or_empty(card, "uuid"));
    add_fact(out, "Id", device.id);
    add_fact(out, "Driver", json_get_text_or_empty(brief, "driver"));
    add_fact(out, "What to do", json_get_text_or_empty(card, "advice"));
    add_fact(out, "Command", json_get_text_or_empty(card, "command"));
    if (json_object_get(card, "covered"))
        add_coverage(out, json_object_get(card, "covered"));
    text_add(out, "</dl>\n");
}

static void begin_table(Text *out, const char *headings) {
    TextList names = {0};
    text_list_split(&names, headings, ",");
    text_add(out, "<table><tr>");
    for (size_t i = 0; i < names.count; i++)
        add_element(out, "th", "%s", names.items[i]);
    text_add(out, "</tr>\n");
    text_list_clear(&names);
}

static void add_run(Text *out, const json_t *run) {
    const json_t *counts = json_object_get(run, "counts");
    add_element(out, "td", "%s", json_get_text_or_empty(run, "step"));
    add_element(out, "td", "%s", duration_format_rounded(json_get_integer(run, "wall_ns", 0)).text);
    add_element(out, "td", "%" PRId64, json_get_integer(counts, "pass", 0));
    add_element(out, "td", "%s", json_get_text_or_empty(run, "seed"));
}

static void add_speed(Text *out, const json_t *speed) {
    add_element(out, "td", "%s", json_get_text_or_empty(speed, "name"));
    add_element(out, "td", "%.1f %s", json_number_value(json_object_get(speed, "value")),
                json_get_text_or_empty(speed, "unit"));
}

static void add_line(Text *out, const json_t *line) {
    add_element(out, "td", "%s%s", json_get_text_or_empty(line, "at"),
                json_get_flag(line, "earlier") ? " (earlier)" : "");
    add_element(out, "td", "%s", json_get_text_or_empty(line, "message"));
}

static void add_table(Text *out, const char *headings, const json_t *rows,
                      void (*add_cells)(Text *out, const json_t *row)) {
    if (!json_array_size(rows))
        return;
    begin_table(out, headings);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        text_add(out, "<tr>");
        add_cells(out, json_array_get(rows, i));
        text_add(out, "</tr>\n");
    }
    text_add(out, "</table>\n");
}

static void add_counters(Text *out, const json_t *card) {
    const char *name;
    json_t *after;
    if (!json_object_size(json_object_get(card, "after")))
        return;
    text_add(out, "<details><summary>Counters, before and after</summary>");
    begin_table(out, "Counter, Before, After");
    json_object_foreach(json_object_get(card, "after"), name, after) {
        const json_t *before = json_object_get(json_object_get(card, "before"), name);
        text_add(out, "<tr>");
        add_element(out, "td", "%s", name);
        if (before)
            add_element(out, "td", "%.10g", json_number_value(before));
        else
            add_element(out, "td", "–");
        add_element(out, "td", "%.10g", json_number_value(after));
        text_add(out, "</tr>\n");
    }
    text_add(out, "</table></details>\n");
}

static void add_cards(Text *out, const json_t *record) {
    json_t *card;
    size_t i;
    json_array_foreach(json_object_get(record, "cards"), i, card) {
        add_card_title(out, "h2", card);
        add_list(out, "bad", json_object_get(card, "failures"));
        add_list(out, "remark", json_object_get(card, "remarks"));
        add_identity(out, card);
        text_add(out, "<div class=\"tables\">\n");
        add_table(out, "Step, Time, Checks passed, Seed", json_object_get(card, "runs"), add_run);
        add_table(out, "Speed, Verified", json_object_get(card, "speeds"), add_speed);
        text_add(out, "</div>\n");
        add_table(out, "Time, The kernel's log", json_object_get(card, "log"), add_line);
        add_counters(out, card);
    }
}

char *report_qualification_page(const json_t *record) {
    static const TemplatePart parts[] = {{"title", add_title},       {"heading", add_heading},
                                         {"verdicts", add_verdicts}, {"plots", add_plots},
                                         {"cards", add_cards},       {0}};
    return template_render("qualification.html.in", "page", parts, record);
}
