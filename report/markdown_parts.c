#include "report/markdown_parts.h"

#include <inttypes.h>
#include <stdlib.h>

#include "report/markdown_text.h"

void markdown_add_between(Text *out, const char *before, const char *value, const char *after) {
    if (!value || !*value)
        return;
    text_add(out, before);
    markdown_add_text(out, value);
    text_add(out, after);
}

void markdown_add_row(Text *out, const char *label, const char *value) {
    char *before = xasprintf("| %s | ", label);
    markdown_add_between(out, before, value, " |\n");
    free(before);
}

void markdown_add_device(Text *out, const json_t *device) {
    static const char *const rows[][2] = {
        {"Device", "name"},     {"Vendor", "vendor"}, {"Driver", "driver"}, {"OpenCL", "opencl_version"},
        {"PCI address", "pci"}, {"UUID", "uuid"},     {"gpuvet's id", "id"}};
    static const char *const card_rows[][2] = {
        {"Serial number", "serial"}, {"Board", "board"}, {"VBIOS", "vbios"}, {"Slot", "slot"}};
    const json_t *card = json_object_get(device, "card");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        markdown_add_row(out, rows[i][0], json_get_text(device, rows[i][1]));
    for (size_t i = 0; i < COUNT_OF(card_rows); i++)
        markdown_add_row(out, card_rows[i][0], json_get_text(card, card_rows[i][1]));
    if (json_get_integer(card, "index", -1) >= 0)
        text_printf(out, "| Index in the vendor's tool | %" PRId64 " |\n",
                    json_get_integer(card, "index", 0));
}
