#include "common/model/card_sysfs.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/files.h"
#include "common/util/paths.h"

static void read_if_empty(const char *folder, const char *file, char *text, size_t size) {
    char *path = xasprintf("%s/%s", folder, file);
    if (!*text && !files_read_line(path, text, size))
        *text = '\0';
    free(path);
}

static TextList list_folder(const char *relative, const char *glob) {
    char *folder = paths_sysfs(relative);
    TextList paths = {0};
    files_list(folder, glob, &paths);
    free(folder);
    return paths;
}

/* A slot's address has no function, as in "0000:41:00". The path of a card's folder names each bridge above
 * it, and many cards have a bridge of their own, so the slot that comes last in that path is the card's. */
static void find_slot(const char *folder, CardIdentity *card) {
    TextList slots = list_folder("bus/pci/slots", "*");
    const char *nearest = NULL;
    for (size_t i = 0; i < slots.count; i++) {
        char address[32] = "";
        read_if_empty(slots.items[i], "address", address, sizeof address);
        char *step = xasprintf("/%s.", address);
        const char *found = *address ? strstr(folder, step) : NULL;
        if (found && (!nearest || found > nearest)) {
            nearest = found;
            text_copy_line(card->slot, sizeof card->slot, basename(slots.items[i]));
        }
        free(step);
    }
    text_list_clear(&slots);
}

/* amd-smi numbers amdgpu's cards in the order of their addresses. */
static void find_amd_index(const char *address, CardIdentity *card) {
    TextList cards = list_folder("bus/pci/drivers/amdgpu", "*:*:*.?");
    for (size_t i = 0; i < cards.count; i++)
        if (text_equal(basename(cards.items[i]), address)) {
            card->has_index = true;
            card->index = (int64_t)i;
        }
    text_list_clear(&cards);
}

/* With its links resolved; NULL if there is none. */
static char *find_folder(const char *address, int length, const char *ending) {
    char *relative = xasprintf("bus/pci/devices/%.*s%s", length, address, ending),
         *link = paths_sysfs(relative), *folder = realpath(link, NULL);
    free(relative);
    free(link);
    return folder;
}

static char *find_card(const char *address) {
    int length = (int)strlen(address);
    char *folder = length ? find_folder(address, length, "") : NULL;
    /* An MI300's partitions have functions that sysfs lacks. Function 0 is the whole card. */
    return folder || !length ? folder : find_folder(address, length - 1, "0");
}

TextList card_sysfs_path(const char *address) {
    char *folder = find_card(address);
    TextList steps = {0}, path = {0};
    text_list_split(&steps, folder ? folder : "", "/");
    for (size_t i = 0; i < steps.count; i++)
        if (fnmatch("????*:??:??.?", steps.items[i], 0) == 0)
            text_list_add(&path, steps.items[i]);
    text_list_clear(&steps);
    free(folder);
    return path;
}

void card_sysfs_identify(Device *device) {
    CardIdentity *card = &device->card;
    char *folder = find_card(device->pci);
    if (!folder)
        return;
    read_if_empty(folder, "serial_number", card->serial, sizeof card->serial);
    read_if_empty(folder, "product_number", card->board, sizeof card->board);
    read_if_empty(folder, "vbios_version", card->vbios, sizeof card->vbios);
    if (!*card->slot)
        find_slot(folder, card);
    if (!card->has_index)
        find_amd_index(device->pci, card);
    free(folder);
}
