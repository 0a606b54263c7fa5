/* Recognises the devices that drivers list as devices that were seen before. Pure functions. */
#pragma once

#include "db/records.h"

#define IDENTITY_NEW SIZE_MAX

/* Sets matches[N] to the index in `known` of found[N], or to IDENTITY_NEW. Two devices of one platform are
 * the same if they share a key and differ in no stronger one. Stronger keys choose first, and no index is
 * given twice. */
void identity_match(const KnownDevice *known, size_t known_count, const Device *found, size_t found_count,
                    size_t *matches);
/* For a new device. If a known device has its id already, a number is added to the id. */
KnownDevice identity_first(const KnownDevice *known, size_t known_count, const Device *found, int64_t now);
/* For a device that is seen again: the id stays, and so does a key that the driver no longer gives. */
void identity_update(KnownDevice *known, const Device *found, int64_t now);
