/* The readings of a card that are the same for every vendor. */
#pragma once

#include <stdbool.h>

#include "common/model/sensors.h"

/* Stands for any number that cannot be read. */
#define UNKNOWN INT64_C(-1)
#define MEBIBYTE (INT64_C(1) << 20)

typedef struct {
    int64_t processes;   /* that compute on it, this one included */
    int64_t used_memory; /* bytes */
    int64_t load;        /* percent */
    bool has_graphics;   /* some process draws with it */
} CardUsage;

/* What does not change during a run. */
typedef struct {
    bool exclusive, display;
    bool lists_this_process; /* once it has a context, wherever the list of processes works */
    bool idles_empty;        /* used memory is next to nothing while no process is there */
} CardTraits;
