#include "cli/kubernetes/condition.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "common/model/action.h"

NodeCondition node_condition_unknown(const char *reason, const char *message) {
    NodeCondition condition = {.status = "Unknown", .taint = TAINT_KEEP};
    text_copy_line(condition.reason, sizeof condition.reason, reason);
    text_copy_line(condition.message, sizeof condition.message, message);
    return condition;
}

/* The device that the summary is about; NULL if the verdict is about the whole rig. */
static const json_t *worst_device(const json_t *devices, const char *severity) {
    for (size_t i = 0; i < json_array_size(devices); i++)
        if (text_equal(json_get_text(json_array_get(devices, i), "severity"), severity))
            return json_array_get(devices, i);
    return NULL;
}

static void add_camel_case(Text *reason, const char *words) {
    for (const char *each = words; *each; each++)
        if (isalpha((uint8_t)*each))
            text_printf(reason, "%c", each == words || each[-1] == '_' ? toupper((uint8_t)*each) : *each);
}

/* By its index in the vendor's tool, else its PCI address, else its id. */
static void add_card(Text *reason, const json_t *device) {
    int64_t index = json_get_integer(json_object_get(device, "card"), "index", -1);
    const char *pci = json_get_text(device, "pci");
    if (index >= 0) {
        text_printf(reason, "Gpu%" PRId64, index);
        return;
    }
    text_add(reason, "Gpu_");
    for (const char *each = pci ? pci : json_get_text_or_empty(device, "id"); *each; each++)
        text_append(reason, isalnum((uint8_t)*each) ? each : "_", 1);
}

/* The action comes first, so that a program can match on it. With nothing to do, the state stands for it. */
static char *reason_for(const json_t *device, bool is_critical) {
    if (!device)
        return xstrdup(is_critical ? "ReseatMissingGpu" : "NoGpu");
    Text reason = {0};
    bool has_action = json_get_choice(device, "action", action_names, ACTION_COUNT) > ACTION_WAIT;
    add_camel_case(&reason, json_get_text_or_empty(device, has_action ? "action" : "state"));
    add_card(&reason, device);
    return text_take(&reason);
}

NodeCondition node_condition_from_status(const json_t *status) {
    const json_t *health = json_object_get(status, "health");
    const char *severity = json_get_text(health, "severity");
    NodeCondition condition = node_condition_unknown("NoVerdict", json_get_text_or_empty(health, "summary"));
    bool is_critical = text_equal(severity, severity_name(SEVERITY_CRITICAL));
    condition.is_ok = text_equal(severity, severity_name(SEVERITY_OK));
    if (!condition.is_ok && !is_critical && !text_equal(severity, severity_name(SEVERITY_WARNING)))
        return condition;

    const json_t *device = worst_device(json_object_get(status, "devices"), severity);
    const char *state = json_get_text(device, "state");
    /* These are only warnings, but nothing shows that the cards are healthy. */
    bool is_untested = !device || text_equal(state, "untested") || text_equal(state, "stale");
    condition.status = is_critical ? "False" : is_untested ? "Unknown" : "True";
    condition.taint = is_critical ? TAINT_ADD : TAINT_REMOVE;
    char *reason = condition.is_ok ? xstrdup("Passed") : reason_for(device, is_critical);
    text_copy_line(condition.reason, sizeof condition.reason, reason);
    free(reason);
    return condition;
}
