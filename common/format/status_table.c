#include "common/format/status_table.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/format/device_text.h"
#include "common/format/incident_text.h"
#include "common/format/next_step_text.h"
#include "common/format/table.h"
#include "common/util/clock.h"
#include "common/util/duration.h"

/* A dying card fails every check, and must not push the other devices off the screen. */
enum { INCIDENTS_SHOWN = 5, SYMPTOMS_SHOWN = 3 };

/* A driver's bug is listed under each of its devices, but is spelt out only once. */
typedef struct {
    const json_t *devices;
    TextList steps, incidents;
} Said;

static const TableColumn columns[] = {
    {"STATE", ALIGN_LEFT}, {"DEVICE", ALIGN_LEFT}, {"LAST RUN", ALIGN_LEFT}, {"NEXT RUN", ALIGN_LEFT}};

static Style state_style(const char *state) {
    return text_equal(state, "ok")                                        ? STYLE_GOOD
           : text_equal(state, "failing") || text_equal(state, "missing") ? STYLE_BAD
                                                                          : STYLE_WARNING;
}

/* The seconds from one timestamp to another, never negative. */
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
    text_add(&cell, json_get_text_or_empty(run, "outcome"));
    if (known)
        text_printf(&cell, " (%" PRId64 " known)", known);
    if (seconds_between(json_get_text_or_empty(run, "finished"), now, &age))
        text_printf(&cell, ", %s ago", span_text(age).text);
    table_cell(table, STYLE_PLAIN, "%s", cell.bytes);
    free(cell.bytes);
}

static void add_next_run(Table *table, const json_t *device, const char *now) {
    const json_t *progress = json_object_get(device, "progress");
    const char *activity = json_get_text_or_empty(device, "activity");
    int64_t wait;
    if (json_is_object(progress))
        table_cell(table, STYLE_PLAIN, "running, %" PRId64 " of %" PRId64 " done",
                   json_get_integer(progress, "done", 0), json_get_integer(progress, "total", 0));
    else if (*activity && !text_equal(activity, "idle"))
        table_cell(table, STYLE_PLAIN, "%s", activity);
    else if (!seconds_between(now, json_get_text_or_empty(device, "next_run"), &wait))
        table_cell(table, STYLE_DIM, "none");
    else if (wait)
        table_cell(table, STYLE_PLAIN, "in %s", span_text(wait).text);
    else
        table_cell(table, STYLE_PLAIN, "now");
}

static void add_step(Table *table, const json_t *device, Said *said) {
    char *step = next_step_text(device, &said->steps);
    table_note(table, STYLE_BOLD, "%s", step);
    free(step);
}

static void add_incident(Table *table, const json_t *incident, Said *said) {
    const char *severity = json_get_text_or_empty(incident, "severity");
    char *name = xasprintf("incident %" PRId64, json_get_integer(incident, "id", 0));
    Style style = text_equal(severity, "warning") ? STYLE_WARNING : STYLE_BAD;
    if (text_list_has(&said->incidents, name)) {
        table_note(table, style, "%s, as above", name);
    } else {
        text_list_add(&said->incidents, name);
        table_note(table, style, "%s%s%s:", name, *severity ? ", " : "", severity);
        incident_text_add_notes(table, incident, said->devices, SYMPTOMS_SHOWN);
    }
    free(name);
}

static void add_findings(Table *table, const json_t *findings) {
    size_t open = 0;
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        if (text_equal(json_get_text(finding, "state"), "open") && ++open <= INCIDENTS_SHOWN)
            table_note(table, STYLE_WARNING, "driver bug %s: see `gpuvet report %" PRId64 "`",
                       json_get_text_or_empty(finding, "id"), json_get_integer(finding, "result", 0));
    }
    if (open > INCIDENTS_SHOWN)
        table_note(table, STYLE_WARNING, "and %zu more; see the dashboard", open - INCIDENTS_SHOWN);
}

static void add_notes(Table *table, const json_t *device, Said *said) {
    const json_t *incidents = json_object_get(device, "incidents"),
                 *notices = json_object_get(device, "notices");
    const char *why = json_get_text_or_empty(device, "activity_reason"),
               *driver = json_get_text_or_empty(device, "driver");
    int64_t incident_count = json_get_integer(device, "incident_count", 0);
    add_step(table, device, said);
    /* The reason of a device with incidents only sums them up. */
    if (!json_array_size(incidents) || json_get_flag(device, "missing"))
        table_note(table, STYLE_PLAIN, "%s", json_get_text_or_empty(device, "reason"));
    for (size_t i = 0; i < json_array_size(incidents) && i < INCIDENTS_SHOWN; i++)
        add_incident(table, json_array_get(incidents, i), said);
    if (incident_count > INCIDENTS_SHOWN)
        table_note(table, STYLE_BAD, "and %" PRId64 " more; see `gpuvet history --incidents`",
                   incident_count - INCIDENTS_SHOWN);
    add_findings(table, json_object_get(device, "findings"));
    if (*why)
        table_note(table, STYLE_PLAIN, "%s: %s", json_get_text_or_empty(device, "activity"), why);
    for (size_t i = 0; i < json_array_size(notices); i++)
        if (json_is_string(json_array_get(notices, i)))
            table_note(table, STYLE_WARNING, "note: %s", json_string_value(json_array_get(notices, i)));
    table_note(table, STYLE_DIM, "%s, %s", json_get_text_or_empty(device, "id"),
               *driver ? driver : "no driver");
}

static void add_devices(Text *out, Display display, Said *said, const char *now) {
    const json_t *devices = said->devices;
    Table *table = table_open(columns, COUNT_OF(columns));
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        const char *state = json_get_text_or_empty(device, "state");
        table_cell(table, state_style(state), "%s", state);
        Device record = device_from_brief_json(device);
        char *title = device_text_title(&record);
        table_cell(table, STYLE_BOLD, "%s", title);
        free(title);
        add_last_run(table, json_object_get(device, "last_run"), now);
        add_next_run(table, device, now);
        add_notes(table, device, said);
    }
    text_add(out, "\n");
    table_render(table, display, out);
    table_close(table);
}

static void add_hold(Text *out, Display display, const json_t *hold, const char *now) {
    const char *devices = json_get_text(hold, "devices"), *reason = json_get_text_or_empty(hold, "reason");
    Text line = {0};
    int64_t seconds;
    text_printf(&line, "hold '%s' on %s", json_get_text_or_empty(hold, "name"), devices ? devices : "all");
    if (seconds_between(json_get_text_or_empty(hold, "since"), now, &seconds))
        text_printf(&line, ", placed %s ago", span_text(seconds).text);
    if (seconds_between(now, json_get_text_or_empty(hold, "until"), &seconds))
        text_printf(&line, ", ends in %s", span_text(seconds).text);
    if (*reason)
        text_printf(&line, ": %s", reason);
    display_paragraph(out, display, STYLE_WARNING, 0, line.bytes);
    free(line.bytes);
}

static void add_holds(Text *out, Display display, const json_t *holds, const char *now) {
    if (json_array_size(holds))
        text_add(out, "\n");
    for (size_t i = 0; i < json_array_size(holds); i++)
        add_hold(out, display, json_array_get(holds, i), now);
}

static void add_warnings(Text *out, Display display, const json_t *status) {
    const json_t *problems = json_object_get(status, "problems");
    const json_t *lost = json_object_get(status, "lost_records");
    Text warnings = {0};
    if (json_is_object(lost))
        text_printf(&warnings,
                    "warning: records were lost at %s: %s; `gpuvet acknowledge` ends this warning\n",
                    json_get_text_or_empty(lost, "at"), json_get_text_or_empty(lost, "reason"));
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
    const char *host = json_get_text_or_empty(status, "host"),
               *state = json_get_text_or_empty(status, "state");
    display_add(out, display, STYLE_BOLD, *host ? host : "rig");
    text_add(out, ": ");
    display_add(out, display, state_style(state), state);
    text_add(out, "\n");
    Said said = {.devices = json_object_get(status, "devices")};
    char *step = next_step_text(status, &said.steps);
    display_paragraph(out, display, STYLE_BOLD, 0, step);
    free(step);
    display_paragraph(out, display, STYLE_PLAIN, 0, json_get_text_or_empty(status, "reason"));
    if (json_array_size(said.devices))
        add_devices(out, display, &said, json_get_text_or_empty(status, "now"));
    text_list_clear(&said.steps);
    text_list_clear(&said.incidents);
    add_holds(out, display, json_object_get(status, "holds"), json_get_text_or_empty(status, "now"));
    add_warnings(out, display, status);
}

char *status_table_render(const json_t *status, bool colour) {
    Text out = {0};
    status_table_add(&out, (Display){.colour = colour}, status);
    return text_take(&out);
}
