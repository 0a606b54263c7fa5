#include "common/status_table.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/clock.h"
#include "common/duration.h"
#include "common/table.h"

static const TableColumn columns[] = {
    {"STATE", ALIGN_LEFT}, {"DEVICE", ALIGN_LEFT}, {"LAST RUN", ALIGN_LEFT}, {"NEXT RUN", ALIGN_LEFT}};

static const char *member(const json_t *object, const char *key) {
    const char *string = json_get_text(object, key);
    return string ? string : "";
}

static Style state_style(const char *state) {
    return text_equal(state, "ok")                                        ? STYLE_GOOD
           : text_equal(state, "failing") || text_equal(state, "missing") ? STYLE_BAD
                                                                          : STYLE_WARNING;
}

/* From timestamp `from` to timestamp `to`, and never below zero. */
static bool seconds_between(const char *from, const char *to, int64_t *seconds) {
    int64_t start, end;
    if (!clock_parse(from, &start) || !clock_parse(to, &end) || end - start > INT64_MAX / NS_PER_SECOND)
        return false;
    *seconds = end > start ? end - start : 0;
    return true;
}

static DurationText span_text(int64_t seconds) {
    DurationText span = duration_format_rounded(seconds * NS_PER_SECOND);
    if (seconds < 120) /* timestamps have no fractions to show */
        snprintf(span.text, sizeof span.text, "%" PRId64 " s", seconds);
    return span;
}

static void add_last_run(Table *table, const json_t *run, const char *now) {
    if (!json_is_object(run)) {
        table_cell(table, STYLE_DIM, "never");
        return;
    }
    Text cell = {0};
    int64_t known = json_get_integer(json_object_get(run, "counts"), "known", 0), age;
    text_add(&cell, member(run, "outcome"));
    if (known)
        text_printf(&cell, " (%" PRId64 " known)", known);
    if (seconds_between(member(run, "finished"), now, &age))
        text_printf(&cell, ", %s ago", span_text(age).text);
    table_cell(table, STYLE_PLAIN, "%s", cell.bytes);
    free(cell.bytes);
}

static void add_next_run(Table *table, const json_t *device, const char *now) {
    const json_t *progress = json_object_get(device, "progress");
    const char *activity = member(device, "activity");
    int64_t wait;
    if (json_is_object(progress))
        table_cell(table, STYLE_PLAIN, "running, %" PRId64 " of %" PRId64 " done",
                   json_get_integer(progress, "done", 0), json_get_integer(progress, "total", 0));
    else if (*activity && !text_equal(activity, "idle"))
        table_cell(table, STYLE_PLAIN, "%s", activity);
    else if (!seconds_between(now, member(device, "next_run"), &wait))
        table_cell(table, STYLE_DIM, "none");
    else if (wait)
        table_cell(table, STYLE_PLAIN, "in %s", span_text(wait).text);
    else
        table_cell(table, STYLE_PLAIN, "now");
}

static void add_devices(Text *out, Display display, const json_t *devices, const char *now) {
    Table *table = table_open(columns, COUNT_OF(columns));
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        const char *state = member(device, "state");
        table_cell(table, state_style(state), "%s", state);
        table_cell(table, STYLE_BOLD, "%s", member(device, "name"));
        add_last_run(table, json_object_get(device, "last_run"), now);
        add_next_run(table, device, now);
        table_note(table, STYLE_PLAIN, "%s", member(device, "reason"));
        table_note(table, STYLE_DIM, "%s, %s", member(device, "id"), member(device, "driver"));
    }
    text_add(out, "\n");
    table_render(table, display, out);
    table_close(table);
}

static void add_warnings(Text *out, Display display, const json_t *status) {
    const json_t *problems = json_object_get(status, "problems");
    Text warnings = {0};
    for (size_t i = 0; i < json_array_size(problems); i++)
        if (json_is_string(json_array_get(problems, i)))
            text_printf(&warnings, "warning: %s\n", json_string_value(json_array_get(problems, i)));
    if (warnings.length) {
        text_add(out, "\n");
        display_paragraph(out, display, STYLE_WARNING, 0, warnings.bytes);
    }
    free(warnings.bytes);
}

void status_table_add(Text *out, Display display, const json_t *status) {
    const char *host = member(status, "host"), *state = member(status, "state");
    display_add(out, display, STYLE_BOLD, *host ? host : "rig");
    text_add(out, ": ");
    display_add(out, display, state_style(state), state);
    text_add(out, "\n");
    display_paragraph(out, display, STYLE_PLAIN, 0, member(status, "reason"));
    const json_t *devices = json_object_get(status, "devices");
    if (json_array_size(devices))
        add_devices(out, display, devices, member(status, "now"));
    add_warnings(out, display, status);
}

char *status_table_render(const json_t *status, bool colour) {
    Text out = {0};
    status_table_add(&out, (Display){.colour = colour}, status);
    return text_take(&out);
}
