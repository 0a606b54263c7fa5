/* A device that a worker sends keeps its whole id and keys, holds clean text, and survives being stored. */
#include "tests/parsers/fuzz.h"

#include "common/model/device.h"

const size_t fuzz_rounds = 3000;

static bool is_kept(const json_t *json, const char *name, const char *field) {
    const char *sent = json_get_text(json, name);
    return text_equal(sent ? sent : "", field) &&
           !field[strspn(field, "abcdefghijklmnopqrstuvwxyz0123456789-._")];
}

static void check_device(const json_t *sent, const Device *device) {
    const json_t *keys = json_object_get(sent, "keys");
    REQUIRE(is_kept(sent, "id", device->id) && is_kept(sent, "platform_key", device->platform_key));
    REQUIRE(is_kept(keys, "uuid", device->keys[KEY_UUID]) && is_kept(keys, "pci", device->keys[KEY_PCI]) &&
            is_kept(keys, "ordinal", device->keys[KEY_ORDINAL]));
    REQUIRE(fuzz_is_clean(device->name) && fuzz_is_clean(device->driver_version));

    json_t *stored = device_to_json(device);
    Device again;
    REQUIRE(stored && device_from_json(stored, &again));
    json_t *stored_again = device_to_json(&again);
    REQUIRE(json_equal(stored, stored_again) && again.limits.global_memory == device->limits.global_memory &&
            again.limits.max_item_sizes[0] == device->limits.max_item_sizes[0]);
    json_decref(stored_again);
    json_decref(stored);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    json_t *sent = json_loadb((const char *)data, size, 0, NULL);
    Device device;
    if (sent && device_from_json(sent, &device))
        check_device(sent, &device);
    json_decref(sent);
    return 0;
}
