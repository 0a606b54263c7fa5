/* What a new driver or kernel has changed, on the same seed. Pure functions. */
#pragma once

#include "daemon/baseline.h"

/* What is kept of a whole quick run. A zeroed one stands for none. */
typedef struct {
    char driver[sizeof(DriverName)], kernel[72];
    uint64_t seed;
    TextList faulty, skipped; /* checks; known defects count as faulty */
    double figures[JUDGED_SPEED_COUNT];
} Reference;

Reference reference_of(const Run *run);
/* False for none. A kernel that is unknown on either side has not changed. */
bool reference_is_outdated(const Reference *reference, const Device *device, const char *kernel);
/* The comparison, as the API gives it. */
json_t *reference_compare(const Reference *before, const Run *run);
void reference_clear(Reference *reference);

json_t *reference_to_json(const Reference *reference);
Reference reference_from_json(const json_t *json);
