#include "daemon/health/device_verdicts.h"

#include <stdlib.h>
#include <string.h>

#include "common/model/selector.h"
#include "common/util/duration.h"

/* If a known device was at that address, the card is shown or excluded as that device. */
static bool is_accounted_for(const Rig *rig, const UnlistedGpu *card) {
    for (size_t i = 0; i < rig->device_count; i++)
        if (rig->devices[i].presence != PRESENCE_FOUND &&
            text_equal(rig->devices[i].identity.device.pci, card->device.pci))
            return true;
    return false;
}

static Verdict verdict_of_unlisted(const UnlistedGpu *gpu) {
    Verdict verdict = verdict_new(gpu->card_failed ? STATE_MISSING : STATE_UNTESTED, "%s", gpu->cause);
    verdict.next = next_step(gpu->card_failed ? ACTION_RESEAT : ACTION_WAIT, &gpu->device, 0);
    if (!gpu->card_failed) {
        next_step_advise(&verdict.next,
                         "It is tested once a driver lists it; the reason says what is lacking.");
        next_step_command(&verdict.next, "gpuvet devices");
    }
    return verdict;
}

static int compare_worst_first(const void *left, const void *right) {
    const DeviceVerdict *a = left, *b = right;
    if (a->verdict.state != b->verdict.state)
        return a->verdict.state < b->verdict.state ? -1 : 1;
    if (a->verdict.severity != b->verdict.severity)
        return a->verdict.severity > b->verdict.severity ? -1 : 1;
    if (a->verdict.state == STATE_FAILING && a->verdict.next.action != b->verdict.next.action)
        return a->verdict.next.action > b->verdict.next.action ? -1 : 1;
    return strcmp(a->device->id, b->device->id);
}

DeviceVerdict *device_verdicts_list(const Rig *rig, int64_t now, size_t *count) {
    DeviceVerdict *list = xcalloc(rig->device_count + rig->unlisted_count, sizeof *list);
    *count = 0;
    for (const RigDevice *device = rig->devices; device < rig->devices + rig->device_count; device++)
        if (device->selected)
            list[(*count)++] =
                (DeviceVerdict){&device->identity.device, device, verdict_of_device(rig, device, now)};
    for (const UnlistedGpu *card = rig->unlisted; card < rig->unlisted + rig->unlisted_count; card++)
        if (selector_matches(rig->config->devices, &card->device) && !is_accounted_for(rig, card))
            list[(*count)++] = (DeviceVerdict){&card->device, NULL, verdict_of_unlisted(card)};
    qsort(list, *count, sizeof *list, compare_worst_first);
    return list;
}

char *device_verdicts_describe_ok(const DeviceVerdict *list, size_t count) {
    const DeviceVerdict *oldest = list;
    for (const DeviceVerdict *each = list; each < list + count; each++)
        oldest = each->verdict.untested_seconds > oldest->verdict.untested_seconds ? each : oldest;
    return oldest->verdict.untested_seconds
               ? xasprintf("all %zu devices are ok; %s was not tested for %s", count,
                           device_label(oldest->device).text,
                           duration_format_rounded(oldest->verdict.untested_seconds * NS_PER_SECOND).text)
               : xasprintf("all %zu devices are ok", count);
}

int64_t device_verdicts_count_gpus(const DeviceVerdict *list, size_t count) {
    int64_t cards = 0;
    for (size_t i = 0; i < count; i++) {
        size_t earlier = 0;
        while (earlier < i && !device_is_one_card(list[earlier].device, list[i].device))
            earlier++;
        cards += earlier == i && list[i].known && list[i].device->type != DEVICE_CPU;
    }
    return cards;
}
