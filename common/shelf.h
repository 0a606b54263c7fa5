/* Where the case of each fault waits to be tried again: a file for each seed, variant and device. A second
 * run on a seed may find another case under the same name, so it moves the first run's file aside. Were
 * every file named by its case, a run would leave one for each case that a shorter one has replaced. */
#pragma once

#include "common/case.h"
#include "common/result.h"

typedef struct {
    /* Set by the owner: */
    const char *folder; /* or NULL, and nothing is kept */
    uint64_t seed;
    const char *device;

    TextList stored; /* the variants whose files are this run's */
} Shelf;

/* Keeps the fault's case and whether it repeated. A failure is ignored: the result has the case too. */
void shelf_store(Shelf *shelf, const Result *fault);
/* The evidence with that hash as it was stored, for this device or else for any. NULL if there is none. */
json_t *shelf_load(const Shelf *shelf, const char *variant, uint64_t case_hash);
void shelf_clear(Shelf *shelf);
