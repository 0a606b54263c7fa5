#include "common/model/device.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "common/util/json_fields.h"

static const char *const type_names[DEVICE_TYPE_COUNT] = {"gpu", "cpu", "accelerator", "other"};
static const char *const key_names[KEY_KIND_COUNT] = {"uuid", "pci", "ordinal"};
/* In the order of the Feature bits. */
static const char *const feature_names[] = {
    "int64",
    "fp16",
    "fp64",
    "work_group_collectives",
    "non_uniform_groups",
    "sub_groups",
    "printf",
    "64_bit_addresses",
    "full_profile",
    "shared_memory",
    "fp32_denormals",
    "fp16_denormals",
    "fp32_exact_divide",
    "int64_atomics",
    "int64_extended_atomics",
    "device_scope_atomics",
    "sub_group_shuffle",
    "sub_group_relative_shuffle",
    "sub_group_ballot",
    "required_sub_group_size",
    "fp16_ieee_rounding",
    "fp32_hardware_fma",
    "display",
    "images",
    "3d_image_writes",
    "read_write_images",
    "out_of_order_queues",
    "linker",
    "spirv",
    "beside_job",
    "depth_images",
};
_Static_assert(FEATURE_DEPTH_IMAGES == UINT64_C(1) << (COUNT_OF(feature_names) - 1),
               "each feature needs its own bit");

#define TEXT_FIELD(member) #member, offsetof(Device, member), sizeof(((Device *)0)->member)
static const struct {
    const char *name;
    size_t offset, size;
} text_fields[] = {
    {TEXT_FIELD(id)},
    {TEXT_FIELD(name)},
    {TEXT_FIELD(vendor)},
    {TEXT_FIELD(platform)},
    {TEXT_FIELD(driver_version)},
    {TEXT_FIELD(opencl_version)},
    {TEXT_FIELD(uuid)},
    {TEXT_FIELD(pci)},
    {TEXT_FIELD(library)},
    {TEXT_FIELD(platform_key)},
};

#define LIMIT_FIELD(member) #member, offsetof(DeviceLimits, member)
static const struct {
    const char *name;
    size_t offset;
} limit_fields[] = {
    {LIMIT_FIELD(c_version)},        {LIMIT_FIELD(compute_units)},    {LIMIT_FIELD(max_group_size)},
    {LIMIT_FIELD(global_memory)},    {LIMIT_FIELD(max_allocation)},   {LIMIT_FIELD(local_memory)},
    {LIMIT_FIELD(free_memory)},      {LIMIT_FIELD(driver_room)},      {LIMIT_FIELD(compute_capability)},
    {LIMIT_FIELD(matrix_sub_group)}, {LIMIT_FIELD(buffer_alignment)}, {LIMIT_FIELD(svm)},
};

const char *device_type_name(DeviceType type) {
    return type_names[type];
}

const char *device_feature_name(uint32_t feature) {
    for (size_t bit = 0; bit < COUNT_OF(feature_names); bit++)
        if (feature == 1u << bit)
            return feature_names[bit];
    return NULL;
}

DriverName device_driver(const Device *device) {
    DriverName name;
    snprintf(name.text, sizeof name.text, "%s%s%s", device->platform, *device->driver_version ? " " : "",
             device->driver_version);
    return name;
}

DeviceLabel device_label(const Device *device) {
    DeviceLabel label;
    char index[32] = "";
    if (device->card.has_index)
        snprintf(index, sizeof index, "GPU %" PRId64 "%s", device->card.index, *device->pci ? ", " : "");
    snprintf(label.text, sizeof label.text, *index || *device->pci ? "%s (%.28s%s)" : "%s%s%s", device->id,
             index, device->pci);
    return label;
}

const char *device_strongest_key(const Device *device) {
    KeyKind kind = KEY_UUID;
    while (kind < KEY_ORDINAL && !*device->keys[kind])
        kind++;
    return device->keys[kind];
}

void device_id_for_key(const Device *device, const char *key, char id[DEVICE_ID_SIZE]) {
    char joined[DEVICE_ID_SIZE];
    snprintf(joined, sizeof joined, "%s-%.*s", device->platform_key, DEVICE_KEY_SIZE, key);
    memcpy(id, joined, sizeof joined);
}

static json_t *limit_to_json(uint64_t limit) {
    return json_integer(limit > INT64_MAX ? INT64_MAX : (json_int_t)limit);
}

json_t *device_limits_to_json(const DeviceLimits *limits) {
    json_t *json = json_object(), *sizes = json_array(), *features = json_array();
    for (size_t i = 0; i < COUNT_OF(limit_fields); i++)
        json_object_set_new(
            json, limit_fields[i].name,
            limit_to_json(*(const uint64_t *)((const char *)limits + limit_fields[i].offset)));
    for (size_t d = 0; d < 3; d++)
        json_array_append_new(sizes, limit_to_json(limits->max_item_sizes[d]));
    for (size_t bit = 0; bit < COUNT_OF(feature_names); bit++)
        if (limits->features & 1u << bit)
            json_array_append_new(features, json_string(feature_names[bit]));
    json_object_set_new(json, "max_item_sizes", sizes);
    json_object_set_new(json, "features", features);
    return json;
}

static uint64_t limit_from_json(const json_t *json) {
    return json_integer_value(json) < 0 ? 0 : (uint64_t)json_integer_value(json);
}

static void limits_from_json(const json_t *json, DeviceLimits *limits) {
    for (size_t i = 0; i < COUNT_OF(limit_fields); i++)
        *(uint64_t *)((char *)limits + limit_fields[i].offset) =
            limit_from_json(json_object_get(json, limit_fields[i].name));
    const json_t *sizes = json_object_get(json, "max_item_sizes"),
                 *features = json_object_get(json, "features");
    for (size_t d = 0; d < 3; d++)
        limits->max_item_sizes[d] = limit_from_json(json_array_get(sizes, d));
    for (size_t i = 0; i < json_array_size(features); i++)
        for (size_t bit = 0; bit < COUNT_OF(feature_names); bit++)
            if (text_equal(json_string_value(json_array_get(features, i)), feature_names[bit]))
                limits->features |= 1u << bit;
}

static const Field card_fields[] = {FIELD("serial", CardIdentity, serial, TEXT),
                                    FIELD("slot", CardIdentity, slot, TEXT),
                                    FIELD("board", CardIdentity, board, TEXT),
                                    FIELD("vbios", CardIdentity, vbios, TEXT),
                                    {0}};

static CardIdentity card_from_json(const json_t *json) {
    CardIdentity card = {.index = json_get_integer(json, "index", -1)};
    card.has_index = card.index >= 0;
    card.index = card.has_index ? card.index : 0;
    fields_from_json(card_fields, json, &card);
    return card;
}

json_t *device_to_brief_json(const Device *device) {
    json_t *card = fields_to_json(card_fields, &device->card);
    json_object_set_new(card, "index",
                        device->card.has_index ? json_integer(device->card.index) : json_null());
    return json_pack("{so so so so so}", "id", json_text(device->id), "name", json_text(device->name),
                     "driver", json_text(device_driver(device).text), "pci", json_text_or_null(device->pci),
                     "card", card);
}

Device device_from_brief_json(const json_t *json) {
    Device device = {.card = card_from_json(json_object_get(json, "card"))};
    text_copy_line(device.id, sizeof device.id, json_get_text_or_empty(json, "id"));
    text_copy_line(device.name, sizeof device.name, json_get_text_or_empty(json, "name"));
    text_copy_line(device.platform, sizeof device.platform, json_get_text_or_empty(json, "driver"));
    text_copy_line(device.pci, sizeof device.pci, json_get_text_or_empty(json, "pci"));
    return device;
}

json_t *device_to_json(const Device *device) {
    json_t *json = device_to_brief_json(device), *keys = json_object();
    json_object_set_new(json, "type", json_string(type_names[device->type]));
    for (size_t i = 0; i < COUNT_OF(text_fields); i++)
        if (!json_object_get(json, text_fields[i].name))
            json_object_set_new(json, text_fields[i].name,
                                json_text_or_null((const char *)device + text_fields[i].offset));
    for (KeyKind kind = 0; kind < KEY_KIND_COUNT; kind++)
        json_object_set_new(keys, key_names[kind], json_text_or_null(device->keys[kind]));
    json_object_set_new(json, "keys", keys);
    json_object_set_new(json, "limits", device_limits_to_json(&device->limits));
    return json;
}

static void copy_member(const json_t *json, const char *name, char *field, size_t size) {
    const char *value = json_get_text(json, name);
    text_copy_line(field, size, value ? value : "");
}

/* A key that was truncated or cleaned could equal another device's. */
static bool is_whole_key(const json_t *json, const char *name, const char *key) {
    const char *sent = json_get_text(json, name);
    return !sent || (text_equal(sent, key) && !key[strspn(key, "abcdefghijklmnopqrstuvwxyz0123456789-._")]);
}

bool device_from_json(const json_t *json, Device *device) {
    *device = (Device){.type = DEVICE_OTHER, .card = card_from_json(json_object_get(json, "card"))};
    for (size_t i = 0; i < COUNT_OF(text_fields); i++)
        copy_member(json, text_fields[i].name, (char *)device + text_fields[i].offset, text_fields[i].size);
    for (KeyKind kind = 0; kind < KEY_KIND_COUNT; kind++)
        copy_member(json_object_get(json, "keys"), key_names[kind], device->keys[kind], DEVICE_KEY_SIZE);
    for (DeviceType type = 0; type < DEVICE_TYPE_COUNT; type++)
        if (text_equal(json_get_text(json, "type"), type_names[type]))
            device->type = type;
    limits_from_json(json_object_get(json, "limits"), &device->limits);
    for (KeyKind kind = 0; kind < KEY_KIND_COUNT; kind++)
        if (!is_whole_key(json_object_get(json, "keys"), key_names[kind], device->keys[kind]))
            return false;
    return *device->id && *device->platform_key && *device_strongest_key(device) &&
           is_whole_key(json, "id", device->id) && is_whole_key(json, "platform_key", device->platform_key);
}

bool device_is_one_card(const Device *a, const Device *b) {
    /* A card's partitions share its PCI address, but one driver lists them as separate devices. */
    return (*a->uuid && text_equal(a->uuid, b->uuid)) ||
           (*a->pci && text_equal(a->pci, b->pci) &&
            !(text_equal(a->platform_key, b->platform_key) && text_equal(a->library, b->library)));
}

bool device_may_be_one_card(const Device *a, const Device *b) {
    /* Two drivers need not agree on a UUID, so only addresses tell cards apart. */
    return device_is_one_card(a, b) || (a->type == b->type && a->type != DEVICE_CPU &&
                                        !text_equal(a->library, b->library) && !(*a->pci && *b->pci));
}
