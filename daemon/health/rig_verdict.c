#include "daemon/health/rig_verdict.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/model/selector.h"

/* If a known device was at that address, the card is shown or excluded as that device. */
static bool is_accounted_for(const Rig *rig, const UnlistedGpu *card) {
    for (size_t i = 0; i < rig->device_count; i++)
        if (rig->devices[i].presence != PRESENCE_FOUND &&
            text_equal(rig->devices[i].identity.device.pci, card->device.pci))
            return true;
    return false;
}

static int compare_worst_first(const void *left, const void *right) {
    const DeviceVerdict *a = left, *b = right;
    if (a->verdict.state != b->verdict.state)
        return a->verdict.state < b->verdict.state ? -1 : 1;
    return strcmp(a->device->id, b->device->id);
}

DeviceVerdict *rig_verdict_list_devices(const Rig *rig, int64_t now, size_t *count) {
    DeviceVerdict *list = xcalloc(rig->device_count + rig->unlisted_count, sizeof *list);
    *count = 0;
    for (const RigDevice *device = rig->devices; device < rig->devices + rig->device_count; device++)
        if (device->selected)
            list[(*count)++] =
                (DeviceVerdict){&device->identity.device, device, verdict_of_device(rig, device, now)};
    for (const UnlistedGpu *card = rig->unlisted; card < rig->unlisted + rig->unlisted_count; card++)
        if (selector_matches(rig->config->devices, &card->device) && !is_accounted_for(rig, card))
            list[(*count)++] =
                (DeviceVerdict){&card->device, NULL, verdict_new(STATE_UNTESTED, "%s", card->cause)};
    qsort(list, *count, sizeof *list, compare_worst_first);
    return list;
}

int64_t rig_verdict_count_gpus(const DeviceVerdict *list, size_t count) {
    int64_t cards = 0;
    for (size_t i = 0; i < count; i++) {
        size_t earlier = 0;
        while (earlier < i && !device_is_one_card(list[earlier].device, list[i].device))
            earlier++;
        cards += earlier == i && list[i].device->type != DEVICE_CPU;
    }
    return cards;
}

static Verdict sum_up(const Rig *rig, const DeviceVerdict *list, size_t count) {
    if (!count)
        return verdict_new(STATE_UNTESTED, "%s",
                           rig->no_device ? rig->no_device
                           : holds_find(&rig->holds, NULL)
                               ? "the rig is paused, and has yet to look for devices"
                               : "the drivers are listing their devices");
    const Verdict *worst = &list->verdict;
    const char *state = verdict_state_name(worst->state);
    size_t alike = 1;
    while (alike < count && list[alike].verdict.state == worst->state)
        alike++;
    if (count == 1)
        return verdict_new(worst->state, "%s is %s: %s", list->device->id, state, worst->reason);
    if (worst->state == STATE_OK)
        return verdict_new(STATE_OK, "all %zu devices are ok", count);
    return verdict_new(worst->state, "%zu of %zu devices %s %s; %s: %s", alike, count,
                       alike == 1 ? "is" : "are", state, list->device->id, worst->reason);
}

Verdict rig_verdict(const Rig *rig, int64_t now) {
    size_t count;
    DeviceVerdict *list = rig_verdict_list_devices(rig, now, &count);
    Verdict verdict = sum_up(rig, list, count);
    int64_t expected = rig->config->expected_gpus, gpus = expected ? rig_verdict_count_gpus(list, count) : 0;
    if (gpus < expected && verdict.state > STATE_MISSING && (rig->discovered || count))
        verdict = verdict_new(STATE_MISSING,
                              "expected_gpus is %" PRId64 ", but only %" PRId64
                              " %s been seen; check the cards' seating and power",
                              expected, gpus, gpus == 1 ? "has" : "have");
    free(list);
    return verdict;
}
