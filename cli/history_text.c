#include "cli/history_text.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/run_text.h"
#include "common/format/device_text.h"
#include "common/format/incident_text.h"
#include "common/format/next_step_text.h"
#include "common/format/table.h"
#include "common/util/duration.h"

enum { SYMPTOMS_LISTED = 5 };

static void add_number_cell(Table *table, const json_t *object, const char *key) {
    int64_t number = json_get_integer(object, key, 0);
    if (number)
        table_cell(table, STYLE_PLAIN, "%" PRId64, number);
    else
        table_cell(table, STYLE_DIM, "-");
}

static void add_text_cell(Table *table, const json_t *object, const char *key) {
    table_cell(table, STYLE_PLAIN, "%s", json_get_text_or_empty(object, key));
}

static void add_device_cell(Table *table, const json_t *object, const json_t *devices) {
    table_cell(table, STYLE_PLAIN, "%s",
               device_text_find_label(devices, json_get_text(object, "device")).text);
}

typedef void RowAdder(Table *table, const json_t *row, const json_t *devices);

static void add_table(Text *out, Display display, const TableColumn *columns, size_t column_count,
                      const json_t *rows, RowAdder *add_row, const json_t *devices) {
    Table *table = table_open(columns, column_count);
    for (size_t i = 0; i < json_array_size(rows); i++)
        add_row(table, json_array_get(rows, i), devices);
    table_render(table, display, out);
    table_close(table);
}

static void add_run_row(Table *table, const json_t *run, const json_t *devices) {
    (void)devices;
    const char *name = json_get_text_or_empty(run, "outcome");
    int64_t known = json_get_integer(json_object_get(run, "counts"), "known", 0);
    Outcome outcome;
    Style style = !outcome_parse(name, &outcome) ? STYLE_PLAIN
                  : outcome_is_fault(outcome)    ? STYLE_BAD
                  : outcome == OUTCOME_PASS      ? STYLE_GOOD
                                                 : STYLE_WARNING;
    add_number_cell(table, run, "id");
    if (known)
        table_cell(table, style, "%s (%" PRId64 " known)", name, known);
    else
        table_cell(table, style, "%s", name);
    Device device = device_from_brief_json(json_object_get(run, "device"));
    table_cell(table, STYLE_PLAIN, "%s", device_label(&device).text);
    add_text_cell(table, run, "profile");
    table_cell(table, STYLE_PLAIN, "%s",
               json_object_get(run, "replayed") ? "replay" : json_get_text_or_empty(run, "cause"));
    add_text_cell(table, run, "finished");
    table_cell(table, STYLE_PLAIN, "%s", duration_format_rounded(json_get_integer(run, "wall_ns", 0)).text);
}

void history_text_runs(Text *out, Display display, const json_t *runs, const json_t *devices) {
    static const TableColumn columns[] = {
        {"RUN", ALIGN_RIGHT},  {"OUTCOME", ALIGN_LEFT},  {"DEVICE", ALIGN_LEFT}, {"PROFILE", ALIGN_LEFT},
        {"CAUSE", ALIGN_LEFT}, {"FINISHED", ALIGN_LEFT}, {"TOOK", ALIGN_RIGHT}};
    add_table(out, display, columns, COUNT_OF(columns), runs, add_run_row, devices);
}

#define RESULT_HINT                                                                                          \
    "`gpuvet replay RESULT` runs a fault again, and `gpuvet report RESULT` writes its bug report.\n"

void history_text_fault_ids(Text *out, Display display, const Run *run) {
    static const TableColumn columns[] = {
        {"RESULT", ALIGN_RIGHT}, {"FAULT", ALIGN_LEFT}, {"CHECK", ALIGN_LEFT}, {"VARIANT", ALIGN_LEFT}};
    Table *table = table_open(columns, COUNT_OF(columns));
    bool any = false;
    for (const Result *result = run->results; result < run->results + run->result_count; result++) {
        if (!outcome_is_fault(result->outcome) || !result->id)
            continue;
        any = true;
        table_cell(table, STYLE_PLAIN, "%" PRId64, result->id);
        table_cell(table, result->known_id ? STYLE_WARNING : STYLE_BAD, "%s",
                   result->known_id ? "known" : outcome_name(result->outcome));
        table_cell(table, STYLE_PLAIN, "%s", result->check);
        table_cell(table, STYLE_PLAIN, "%s", result->variant ? result->variant : "-");
    }
    if (any) {
        text_add(out, "\n");
        table_render(table, display, out);
        text_add(out, RESULT_HINT);
    }
    table_close(table);
}

void history_text_run(Text *out, Display display, const json_t *run, const json_t *devices) {
    (void)devices;
    const char *cause = json_get_text(run, "cause");
    char *heading = xasprintf("Run %" PRId64 ": %s, finished %s%s%s", json_get_integer(run, "id", 0),
                              json_get_text_or_empty(run, "outcome"), json_get_text_or_empty(run, "finished"),
                              cause ? ", cause: " : "", cause ? cause : "");
    display_paragraph(out, display, STYLE_PLAIN, 0, heading);
    free(heading);
    Run *record = run_from_json(run);
    if (record && record->result_count) {
        text_add(out, "\n");
        run_text_add(out, display, &(MultiRun){.runs = &record, .run_count = 1}, 0);
        history_text_fault_ids(out, display, record);
    } else {
        text_add(out, "It has no results to show; --json gives all that is kept of it.\n");
    }
    run_free(record);
}

static void add_incident(Table *table, const json_t *incident, const json_t *devices, size_t most_symptoms) {
    const json_t *closed = json_object_get(incident, "closed");
    bool open = !json_is_object(closed);
    add_number_cell(table, incident, "id");
    table_cell(table, open ? STYLE_BAD : STYLE_PLAIN, "%s", open ? "open" : "closed");
    size_t device_count = json_array_size(json_object_get(incident, "devices"));
    if (device_count > 1)
        table_cell(table, STYLE_PLAIN, "%zu devices", device_count);
    else
        add_device_cell(table, incident, devices);
    add_text_cell(table, incident, "opened");
    add_text_cell(table, incident, "last_fault");
    char *step = next_step_text(incident, NULL);
    table_note(table, STYLE_BOLD, "%s", step);
    free(step);
    incident_text_add_notes(table, incident, devices, most_symptoms);
    const char *note = json_get_text_or_empty(closed, "note");
    if (!open)
        table_note(table, STYLE_PLAIN, "closed %s (%s)%s%s", json_get_text_or_empty(closed, "at"),
                   json_get_text_or_empty(closed, "how"), *note ? ": " : "", note);
    if (json_get_integer(closed, "into", 0))
        table_note(table, STYLE_PLAIN, "it goes on as incident %" PRId64,
                   json_get_integer(closed, "into", 0));
}

static const TableColumn incident_columns[] = {{"INCIDENT", ALIGN_RIGHT},
                                               {"STATE", ALIGN_LEFT},
                                               {"DEVICE", ALIGN_LEFT},
                                               {"OPENED", ALIGN_LEFT},
                                               {"LAST FAULT", ALIGN_LEFT}};

static void add_incident_row(Table *table, const json_t *incident, const json_t *devices) {
    add_incident(table, incident, devices, SYMPTOMS_LISTED);
}

void history_text_incidents(Text *out, Display display, const json_t *incidents, const json_t *devices) {
    add_table(out, display, incident_columns, COUNT_OF(incident_columns), incidents, add_incident_row,
              devices);
}

static void add_fault_row(Table *table, const json_t *fault, const json_t *devices) {
    add_number_cell(table, fault, "run");
    add_number_cell(table, fault, "result");
    add_text_cell(table, fault, "at");
    add_text_cell(table, fault, "seed");
    if (json_get_text(fault, "device"))
        table_note(table, STYLE_PLAIN, "%s on %s", json_get_text_or_empty(fault, "check"),
                   device_text_find_label(devices, json_get_text(fault, "device")).text);
    table_note(table, STYLE_DIM, "%s", json_get_text_or_empty(fault, "message"));
}

void history_text_incident(Text *out, Display display, const json_t *incident, const json_t *devices) {
    static const TableColumn columns[] = {
        {"RUN", ALIGN_RIGHT}, {"RESULT", ALIGN_RIGHT}, {"FAULT AT", ALIGN_LEFT}, {"SEED", ALIGN_LEFT}};
    Table *table = table_open(incident_columns, COUNT_OF(incident_columns));
    add_incident(table, incident, devices, SIZE_MAX);
    table_render(table, display, out);
    table_close(table);
    text_add(out, "\n");
    add_table(out, display, columns, COUNT_OF(columns), json_object_get(incident, "faults"), add_fault_row,
              devices);
    if (json_object_get(json_array_get(json_object_get(incident, "faults"), 0), "result"))
        text_add(out, RESULT_HINT);
}

static void add_version_note(Table *table, const json_t *comparison, const char *key) {
    const char *before = json_get_text_or_empty(json_object_get(comparison, "before"), key),
               *after = json_get_text_or_empty(json_object_get(comparison, "after"), key);
    if (!text_equal(before, after))
        table_note(table, STYLE_PLAIN, "%s: from %s to %s", key, before, after);
}

/* A check's name, or a metric with its two values. */
static void add_change(Text *list, const json_t *change) {
    text_add(list, list->length ? ", " : "");
    if (json_is_string(change))
        text_add(list, json_string_value(change));
    else
        text_printf(
            list, "%s of %s (from %.4g to %.4g %s)", json_get_text_or_empty(change, "metric"),
            json_get_text_or_empty(change, "check"), json_number_value(json_object_get(change, "before")),
            json_number_value(json_object_get(change, "after")), json_get_text_or_empty(change, "unit"));
}

static void add_comparison_row(Table *table, const json_t *comparison, const json_t *devices) {
    static const struct {
        const char *key, *label;
        Style style;
    } kinds[] = {{"newly_failing", "newly failing", STYLE_BAD},
                 {"fixed", "fixed", STYLE_GOOD},
                 {"newly_skipped", "newly skipped", STYLE_WARNING},
                 {"slower", "slower", STYLE_WARNING},
                 {"faster", "faster", STYLE_GOOD}};
    add_number_cell(table, comparison, "id");
    add_device_cell(table, comparison, devices);
    add_text_cell(table, comparison, "at");
    add_number_cell(table, comparison, "run");
    add_version_note(table, comparison, "driver");
    add_version_note(table, comparison, "kernel");
    bool differs = false;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const json_t *changes = json_object_get(comparison, kinds[i].key);
        Text list = {0};
        for (size_t j = 0; j < json_array_size(changes); j++)
            add_change(&list, json_array_get(changes, j));
        if (list.length)
            table_note(table, kinds[i].style, "%s: %s", kinds[i].label, list.bytes);
        differs |= list.length > 0;
        free(list.bytes);
    }
    if (!differs)
        table_note(table, STYLE_DIM, "no difference in the results");
}

void history_text_comparisons(Text *out, Display display, const json_t *comparisons, const json_t *devices) {
    static const TableColumn columns[] = {
        {"CHANGE", ALIGN_RIGHT}, {"DEVICE", ALIGN_LEFT}, {"AT", ALIGN_LEFT}, {"RUN", ALIGN_RIGHT}};
    add_table(out, display, columns, COUNT_OF(columns), comparisons, add_comparison_row, devices);
}
