#include "common/format/device_text.h"

#include <inttypes.h>
#include <stdlib.h>

static void add_part(Text *text, const char *label, const char *value) {
    if (*value)
        text_printf(text, "%s%s%s", text->length ? ", " : "", label, value);
}

char *device_text_place(const Device *device) {
    Text text = {0};
    if (device->card.has_index)
        text_printf(&text, "GPU %" PRId64, device->card.index);
    add_part(&text, "", device->pci);
    return text_take(&text);
}

char *device_text_title(const Device *device) {
    char *place = device_text_place(device),
         *title = *place ? xasprintf("%s (%s)", device->name, place) : xstrdup(device->name);
    free(place);
    return title;
}

char *device_text_card(const Device *device) {
    Text text = {0};
    add_part(&text, "serial ", device->card.serial);
    add_part(&text, "slot ", device->card.slot);
    add_part(&text, "board ", device->card.board);
    add_part(&text, "VBIOS ", device->card.vbios);
    return text_take(&text);
}

DeviceLabel device_text_find_label(const json_t *devices, const char *id) {
    Device device = {0};
    text_copy_line(device.id, sizeof device.id, id ? id : "");
    for (size_t i = 0; i < json_array_size(devices); i++)
        if (text_equal(json_get_text(json_array_get(devices, i), "id"), id))
            device = device_from_brief_json(json_array_get(devices, i));
    return device_label(&device);
}
