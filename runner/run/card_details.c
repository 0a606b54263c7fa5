#include "runner/run/card_details.h"

static void take_sensors(json_t *details, const json_t *readings) {
    static const char *const names[] = {"temperature_c",   "power_w",         "power_limit_w",
                                        "core_mhz",        "memory_mhz",      "ecc_corrected",
                                        "ecc_uncorrected", "pcie_generation", "pcie_width"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        json_t *value = json_object_get(readings, names[i]);
        if (!json_is_number(value))
            continue;
        if (!json_object_get(details, "sensors"))
            json_object_set_new(details, "sensors", json_object());
        json_object_set(json_object_get(details, "sensors"), names[i], value);
    }
}

static void take_sharing(json_t *details, const json_t *said) {
    static const char *const names[] = {"use_visible", "exclusive", "display"};
    json_t *sharing = json_object();
    for (size_t i = 0; i < COUNT_OF(names); i++)
        json_object_set_new(sharing, names[i], json_boolean(json_is_true(json_object_get(said, names[i]))));
    json_object_set_new(details, "sharing", sharing);
}

void card_details_take(json_t *details, const json_t *event) {
    take_sensors(details, json_object_get(event, "sensors"));
    if (json_object_get(event, "sharing"))
        take_sharing(details, json_object_get(event, "sharing"));
    if (json_is_true(json_object_get(event, "contended")))
        json_object_set_new(details, "contended", json_true());
}
