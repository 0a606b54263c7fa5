#include <inttypes.h>
#include <stdlib.h>

#include "common/format/incident_text.h"
#include "common/model/result.h"
#include "common/model/sensors.h"
#include "report/anonymous.h"
#include "report/markdown_parts.h"
#include "report/markdown_text.h"
#include "report/report.h"
#include "report/template.h"

#define TEMPLATE "card.md.in"

static void add_title(Text *out, const json_t *subject) {
    const json_t *device = json_object_get(subject, "device");
    markdown_add_between(out, "# Test record of ", json_get_text(device, "name"), "");
    markdown_add_between(out, ", serial number ", json_get_text(json_object_get(device, "card"), "serial"),
                         "");
}

static void add_verdict(Text *out, const json_t *subject) {
    const json_t *device = json_object_get(subject, "device");
    if (!json_get_text(device, "state"))
        text_add(out, "gpuvet no longer watches this card.");
    markdown_add_between(out, "> Action: **", json_get_text(device, "action"), "**. ");
    markdown_add_between(out, "The card is ", json_get_text(device, "state"), "");
    markdown_add_between(out, ": ", json_get_text(device, "reason"), "");
}

static void add_device(Text *out, const json_t *subject) {
    markdown_add_device(out, json_object_get(subject, "device"));
    markdown_add_row(out, "Host", json_get_text(subject, "host"));
    markdown_add_row(out, "Linux kernel", json_get_text(json_object_get(subject, "last_run"), "kernel"));
    markdown_add_row(out, "gpuvet", json_get_text(subject, "version"));
    markdown_add_row(out, "Written", json_get_text(subject, "now"));
}

static void add_cell(Text *out, const char *text) {
    text_add(out, "| ");
    markdown_add_text(out, text);
    text_add(out, " ");
}

static void add_symptoms(Text *out, const json_t *incident) {
    static const char *const columns[] = {"check", "variant", "outcome", "message"};
    json_t *symptoms = incident_text_symptoms(incident);
    text_add(out, "\n| check | variant | outcome | what happened | times |\n|---|---|---|---|---|\n");
    for (size_t i = 0; i < json_array_size(symptoms); i++) {
        for (size_t column = 0; column < COUNT_OF(columns); column++)
            add_cell(out, json_get_text(json_array_get(symptoms, i), columns[column]));
        text_printf(out, "| %" PRId64 " |\n", json_get_integer(json_array_get(symptoms, i), "count", 1));
    }
    json_decref(symptoms);
}

static void add_incident(Text *out, const json_t *incident) {
    const json_t *cause = json_object_get(incident, "cause"), *closed = json_object_get(incident, "closed");
    text_printf(out, "%s### Incident %" PRId64 ", %s\n\n", out->length ? "\n" : "",
                json_get_integer(incident, "id", 0), json_is_object(closed) ? "closed" : "open");
    markdown_add_between(out, "- First fault: ", json_get_text(incident, "opened"), "\n");
    markdown_add_between(out, "- Last fault: ", json_get_text(incident, "last_fault"), "\n");
    markdown_add_between(out, "- Driver: ", json_get_text(incident, "driver"), "\n");
    markdown_add_between(out, json_get_flag(cause, "sure") ? "- Cause: **" : "- Likely cause: **",
                         json_get_text(cause, "kind"), "**: ");
    markdown_add_between(out, "", json_get_text(cause, "reason"), "\n");
    markdown_add_between(out, "- Closed: ", json_get_text(closed, "at"), "");
    markdown_add_between(out, ", ", json_get_text(closed, "how"), "\n");
    markdown_add_between(out, "- Note: ", json_get_text(closed, "note"), "\n");
    add_symptoms(out, incident);
}

static void add_incidents(Text *out, const json_t *subject) {
    const json_t *incidents = json_object_get(subject, "incidents");
    for (size_t i = 0; i < json_array_size(incidents); i++)
        /* The incident that it was merged into has its symptoms. */
        if (!json_get_integer(json_object_get(json_array_get(incidents, i), "closed"), "into", 0))
            add_incident(out, json_array_get(incidents, i));
    if (!out->length)
        text_add(out, "The card has had no incident.");
}

static void add_sensors(Text *out, const json_t *subject) {
    const json_t *run = json_object_get(subject, "last_run"), *sensors = json_object_get(run, "sensors");
    if (!json_object_size(sensors)) {
        text_add(out, "None could be read.");
        return;
    }
    markdown_add_between(out, "As the card gave them at ", json_get_text(run, "finished"), ":\n\n");
    text_add(out, "| | |\n|---|---|\n");
    for (const SensorInfo *sensor = sensor_table; sensor < sensor_table + SENSOR_COUNT; sensor++)
        if (json_is_number(json_object_get(sensors, sensor->name)))
            text_printf(out, "| %s | %.10g%s%s |\n", sensor->name,
                        json_number_value(json_object_get(sensors, sensor->name)), sensor->unit ? " " : "",
                        sensor->unit ? sensor->unit : "");
}

static void add_day(Text *out, const json_t *day) {
    static const Sensor shown[] = {SENSOR_ECC_CORRECTED, SENSOR_ECC_UNCORRECTED, SENSOR_TEMPERATURE};
    const json_t *runs = json_object_get(day, "runs");
    int64_t faults = 0;
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        faults += outcome_is_fault(outcome) ? json_get_integer(runs, outcome_name(outcome), 0) : 0;
    text_printf(out, "| %.10s ", json_get_text_or_empty(day, "day"));
    add_cell(out, json_get_text(day, "driver"));
    text_printf(out, "| %" PRId64 " | %" PRId64 " ", json_get_integer(runs, "pass", 0), faults);
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        const json_t *most = json_object_get(
            json_object_get(json_object_get(day, "sensors"), sensor_table[shown[i]].name), "max");
        if (json_is_number(most))
            text_printf(out, "| %.10g ", json_number_value(most));
        else
            text_add(out, "| ");
    }
    text_add(out, "|\n");
}

static void add_history(Text *out, const json_t *subject) {
    const json_t *days = json_object_get(subject, "days");
    if (!json_array_size(days)) {
        text_add(out, "No run of this card is on record.");
        return;
    }
    text_printf(out,
                "gpuvet first tested the card on %.10s. These are the last days on which it did, in UTC:\n\n",
                json_get_text_or_empty(subject, "first_day"));
    text_add(out, "| day | driver | runs that passed | runs with a fault | ECC corrected | ECC uncorrected | "
                  "highest °C |\n"
                  "|---|---|---|---|---|---|---|\n");
    for (size_t i = 0; i < json_array_size(days); i++)
        add_day(out, json_array_get(days, i));
}

static void add_reproduction(Text *out, const json_t *subject) {
    const json_t *incidents = json_object_get(subject, "incidents");
    bool has_result = false;
    for (size_t i = 0; i < json_array_size(incidents); i++) {
        const json_t *symptoms = json_object_get(json_array_get(incidents, i), "symptoms");
        /* An earlier release listed no symptoms, and opened incidents only for checks. */
        has_result |= !symptoms;
        for (size_t at = 0; at < json_array_size(symptoms); at++)
            has_result |= json_get_integer(json_array_get(symptoms, at), "result", 0) > 0;
    }
    template_add(out, TEMPLATE, has_result ? "reproducer" : "no_reproducer", NULL);
}

char *report_card(const json_t *subject, bool anonymous) {
    static const TemplatePart parts[] = {{"title", add_title},
                                         {"verdict", add_verdict},
                                         {"device", add_device},
                                         {"incidents", add_incidents},
                                         {"sensors", add_sensors},
                                         {"history", add_history},
                                         {"reproduction", add_reproduction},
                                         {0}};
    json_t *scrubbed = anonymous ? anonymous_card_subject(subject) : NULL;
    char *text = template_render(TEMPLATE, "report", parts, scrubbed ? scrubbed : subject);
    json_decref(scrubbed);
    return text;
}
