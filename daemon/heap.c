#include "daemon/heap.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

void heap_prepare(void) {
    /* Left alone, glibc raises this after the first large block, and the threads' heaps never shrink. */
    mallopt(M_TRIM_THRESHOLD, 128 * 1024);
}

static int add_bytes(const char *bytes, size_t length, void *text) {
    text_append(text, bytes, length);
    return 0;
}

/* Numbers keep every digit. */
static void take_out(RigDevice *device, Text *parked) {
    Dossier *dossier = &device->dossier;
    json_t *json = json_pack("[O? o o o]", device->last_run ? device->last_run->details : NULL,
                             reference_to_json(&dossier->reference), baselines_to_json(&dossier->baselines),
                             scorecard_to_json(&dossier->scorecard));
    if (json_dump_callback(json, add_bytes, parked, JSON_COMPACT) < 0)
        abort(); /* only for want of memory */
    text_append(parked, "", 1);
    json_decref(json);
    if (device->last_run) {
        json_decref(device->last_run->details);
        device->last_run->details = NULL;
    }
    reference_clear(&dossier->reference);
    baselines_clear(&dossier->baselines);
    scorecard_clear(&dossier->scorecard);
}

static void put_back(RigDevice *device, const char *parked) {
    Dossier *dossier = &device->dossier;
    json_t *json = json_loads(parked, JSON_ALLOW_NUL, NULL);
    if (!json)
        abort();
    if (device->last_run)
        device->last_run->details = json_deep_copy(json_array_get(json, 0));
    dossier->reference = reference_from_json(json_array_get(json, 1));
    dossier->baselines = baselines_from_json(json_array_get(json, 2));
    dossier->scorecard = scorecard_from_json(json_array_get(json, 3));
    json_decref(json);
}

/* The few dozen small blocks that a device keeps were made amid the thousands of its run, so each pins a page
 * of its own. Once all are freed, the gaps join, and new blocks lie side by side. */
static void repack(Rig *rig) {
    Text parked = {0};
    for (size_t i = 0; i < rig->device_count; i++)
        take_out(&rig->devices[i], &parked);
    malloc_trim(0);
    const char *next = parked.bytes;
    for (size_t i = 0; next && i < rig->device_count; i++, next += strlen(next) + 1)
        put_back(&rig->devices[i], next);
    free(parked.bytes);
}

void heap_shrink(Rig *rig, size_t *runs) {
    size_t round = 0;
    for (size_t i = 0; i < rig->device_count; i++)
        round += rig_is_testable(&rig->devices[i]);
    if (*runs && *runs >= round) {
        repack(rig);
        *runs = 0;
    }
    malloc_trim(0);
}
