#include "daemon/state/identity.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A known device that a found one may be. */
typedef struct {
    size_t known, found;
    KeyKind key;
    bool same_library;
    int64_t last_seen;
} Pairing;

/* The strongest kind of key that both have decides. */
static bool is_same_card(const KnownDevice *known, const Device *found, KeyKind *key) {
    if (!text_equal(known->device.platform_key, found->platform_key))
        return false;
    for (*key = 0; *key < KEY_KIND_COUNT; (*key)++)
        if (*known->keys[*key] && *found->keys[*key])
            return text_equal(known->keys[*key], found->keys[*key]);
    return false;
}

/* Keys can tie: two installs of a driver list one card, and a slot outlives the cards that were in it. */
static int compare_likelihood(const void *left, const void *right) {
    const Pairing *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    if (a->same_library != b->same_library)
        return a->same_library ? -1 : 1;
    if (a->last_seen != b->last_seen)
        return a->last_seen > b->last_seen ? -1 : 1;
    if (a->known != b->known)
        return a->known < b->known ? -1 : 1;
    return (a->found > b->found) - (a->found < b->found);
}

void identity_match(const KnownDevice *known, size_t known_count, const Device *found, size_t found_count,
                    size_t *matches) {
    Pairing *pairings = NULL;
    size_t count = 0;
    for (size_t f = 0; f < found_count; f++) {
        matches[f] = IDENTITY_NEW;
        KeyKind key;
        for (size_t k = 0; k < known_count; k++)
            if (is_same_card(&known[k], &found[f], &key))
                *APPEND(pairings, count) = (Pairing){
                    k, f, key, text_equal(known[k].device.library, found[f].library), known[k].last_seen};
    }
    if (count)
        qsort(pairings, count, sizeof *pairings, compare_likelihood);

    bool *claimed = xcalloc(known_count, sizeof *claimed);
    for (size_t i = 0; i < count; i++)
        if (!claimed[pairings[i].known] && matches[pairings[i].found] == IDENTITY_NEW) {
            claimed[pairings[i].known] = true;
            matches[pairings[i].found] = pairings[i].known;
        }
    free(claimed);
    free(pairings);
}

static bool is_in_use(const KnownDevice *known, size_t known_count, const char *id) {
    for (size_t i = 0; i < known_count; i++)
        if (text_equal(known[i].device.id, id))
            return true;
    return false;
}

KnownDevice identity_first(const KnownDevice *known, size_t known_count, const Device *found, int64_t now) {
    KnownDevice added = {.device = *found};
    for (unsigned number = 2; is_in_use(known, known_count, added.device.id); number++)
        snprintf(added.device.id, DEVICE_ID_SIZE, "%.*s-%u", DEVICE_ID_SIZE - 12, found->id, number);
    identity_update(&added, found, now);
    return added;
}

void identity_update(KnownDevice *known, const Device *found, int64_t now) {
    Device device = *found;
    memcpy(device.id, known->device.id, sizeof device.id);
    known->device = device;
    for (KeyKind kind = 0; kind < KEY_KIND_COUNT; kind++)
        if (*found->keys[kind])
            memcpy(known->keys[kind], found->keys[kind], DEVICE_KEY_SIZE);
    known->last_seen = now;
}
