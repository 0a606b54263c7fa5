#include "common/format/incident_text.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/format/device_text.h"

json_t *incident_text_symptoms(const json_t *incident) {
    json_t *symptoms = json_object_get(incident, "symptoms");
    return json_array_size(symptoms) ? json_incref(symptoms) : json_pack("[o]", json_deep_copy(incident));
}

char *incident_text_symptom(const json_t *symptom) {
    const char *variant = json_get_text_or_empty(symptom, "variant");
    int64_t count = json_get_integer(symptom, "count", 1);
    Text text = {0};
    text_printf(&text, "%s in %s", json_get_text_or_empty(symptom, "outcome"),
                json_get_text_or_empty(symptom, "check"));
    if (*variant)
        text_printf(&text, " (%s)", variant);
    if (count > 1)
        text_printf(&text, ", %" PRId64 " times", count);
    return text_take(&text);
}

static void add_symptoms(Table *table, const json_t *incident, size_t most) {
    json_t *symptoms = incident_text_symptoms(incident);
    size_t count = json_array_size(symptoms);
    for (size_t i = 0; i < count && i < most; i++) {
        const char *message = json_get_text_or_empty(json_array_get(symptoms, i), "message");
        char *words = incident_text_symptom(json_array_get(symptoms, i));
        table_note(table, STYLE_PLAIN, "- %s%s%s", words, *message ? ": " : "", message);
        free(words);
    }
    if (count > most)
        table_note(table, STYLE_PLAIN, "- and %zu more; see `gpuvet history --incident %" PRId64 "`",
                   count - most, json_get_integer(incident, "id", 0));
    json_decref(symptoms);
}

static void add_devices(Table *table, const json_t *ids, const json_t *devices) {
    Text list = {0};
    for (size_t i = 0; i < json_array_size(ids); i++)
        text_printf(&list, "%s%s", i ? ", " : "",
                    device_text_find_label(devices, json_string_value(json_array_get(ids, i))).text);
    if (json_array_size(ids) > 1)
        table_note(table, STYLE_PLAIN, "on %zu devices: %s", json_array_size(ids), list.bytes);
    free(list.bytes);
}

void incident_text_add_notes(Table *table, const json_t *incident, const json_t *devices, size_t most) {
    const json_t *cause = json_object_get(incident, "cause");
    add_symptoms(table, incident, most);
    add_devices(table, json_object_get(incident, "devices"), devices);
    if (json_is_object(cause))
        table_note(table, STYLE_PLAIN, "%scause: %s (%s)", json_get_flag(cause, "sure") ? "" : "likely ",
                   json_get_text_or_empty(cause, "kind"), json_get_text_or_empty(cause, "reason"));
}
