#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/device_selection.h"
#include "cli/event_loop.h"
#include "cli/terminal.h"
#include "common/format/device_text.h"
#include "common/format/table.h"

#define BYTES_PER_GIB (1024.0 * 1024 * 1024)

/* The row's last cells, and the notes that identify the card. */
static void add_identity(Table *table, const Device *device) {
    if (device->card.has_index)
        table_cell(table, STYLE_PLAIN, "%" PRId64, device->card.index);
    else
        table_cell(table, STYLE_PLAIN, "-");
    table_cell(table, STYLE_PLAIN, "%s", *device->pci ? device->pci : "-");
    table_note(table, STYLE_PLAIN, "id      %s", device->id);
    char *card = device_text_card(device);
    if (*card)
        table_note(table, STYLE_PLAIN, "card    %s", card);
    free(card);
}

static void add_table(const DeviceSelection *selection, Text *out) {
    static const TableColumn columns[] = {{"TYPE", ALIGN_LEFT},
                                          {"DEVICE", ALIGN_LEFT},
                                          {"MEMORY", ALIGN_RIGHT},
                                          {"GPU", ALIGN_RIGHT},
                                          {"PCI", ALIGN_LEFT}};
    Table *table = table_open(columns, COUNT_OF(columns));
    for (size_t i = 0; i < selection->device_count; i++) {
        const Device *device = &selection->devices[i];
        table_cell(table, STYLE_PLAIN, "%s", device_type_name(device->type));
        table_cell(table, STYLE_BOLD, "%s", device->name);
        table_cell(table, STYLE_PLAIN, "%.1f GiB", (double)device->limits.global_memory / BYTES_PER_GIB);
        add_identity(table, device);
        table_note(table, STYLE_PLAIN, "driver  %s, OpenCL C %" PRIu64 ".%" PRIu64,
                   device_driver(device).text, device->limits.c_version / 100,
                   device->limits.c_version / 10 % 10);
    }
    for (size_t i = 0; i < selection->unlisted_count; i++) {
        const UnlistedGpu *card = &selection->unlisted[i];
        table_cell(table, STYLE_PLAIN, "%s", device_type_name(card->device.type));
        table_cell(table, STYLE_BOLD, "%s", card->device.name);
        table_cell(table, STYLE_PLAIN, "-");
        add_identity(table, &card->device);
        table_note(table, STYLE_WARNING, "not listed by OpenCL: %s", card->cause);
    }
    table_render(table, terminal_display(STDOUT_FILENO), out);
    table_close(table);
}

static json_t *unlisted_to_json(const UnlistedGpu *card) {
    json_t *json = device_to_brief_json(&card->device);
    json_object_del(json, "driver");
    json_object_set_new(json, "vendor", json_text(card->device.vendor));
    json_object_set_new(json, "cause", json_text(card->cause));
    return json;
}

static void add_json(const DeviceSelection *selection, Text *out) {
    json_t *devices = json_array(), *unlisted = json_array();
    for (size_t i = 0; i < selection->device_count; i++)
        json_array_append_new(devices, device_to_json(&selection->devices[i]));
    for (size_t i = 0; i < selection->unlisted_count; i++)
        json_array_append_new(unlisted, unlisted_to_json(&selection->unlisted[i]));
    terminal_add_json(out, json_pack("{so sO so}", "devices", devices, "drivers", selection->drivers,
                                     "unlisted", unlisted));
}

static ExitStatus list_devices(const Options *options, Text *out) {
    const char *selector = options->devices.bytes;
    DeviceSelection selection = {0};
    sd_event *loop = event_loop_open();
    bool complete = loop && device_selection_for_listing(&selection, loop, selector ? selector : "all",
                                                         options->timeout_ns ? options->timeout_ns
                                                                             : DISCOVERY_DEFAULT_TIMEOUT_NS);
    event_loop_close(loop);
    if (complete && options->json)
        add_json(&selection, out);
    else if (complete && (selection.device_count || selection.unlisted_count))
        add_table(&selection, out);
    ExitStatus status = !complete ? EXIT_NO_ANSWER : selection.has_unmatched_term ? EXIT_USAGE : EXIT_OK;
    device_selection_clear(&selection);
    return status;
}

const Command devices_command = {
    .name = "devices",
    .summary = "List the OpenCL devices of this machine",
    .details = "Each driver is asked in a process of its own. A GPU on the PCI bus that none of them lists "
               "is shown with the likely cause. If there is no device, standard error says why.",
    .flags =
        (const Flag[]){
            {FLAG_DEVICES, "List only these: gpu, cpu, all, or ids and name patterns, with commas between "
                           "them. Default: all."},
            {FLAG_TIMEOUT, "How long a driver may take to answer. Default: 30s."},
            {FLAG_JSON, "Print {\"devices\": [...], \"drivers\": [...], \"unlisted\": [...]}, with limits "
                        "and features."},
            {0},
        },
    .execute = list_devices,
};
