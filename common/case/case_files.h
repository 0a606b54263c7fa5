/* Stores the case of each fuzz fault, so that it can be run again: one file for each seed, variant and
 * device. Within a run, a smaller case overwrites the file. A later run with the same seed first renames the
 * earlier run's file to end in its case hash, because an incident may still refer to it. */
#pragma once

#include "common/case/case.h"
#include "common/model/result.h"

typedef struct {
    /* Set by the owner: */
    const char *folder; /* or NULL, and nothing is kept */
    uint64_t seed;
    const char *device;

    TextList stored; /* the variants whose files are this run's */
} CaseFiles;

/* Keeps the fault's case and whether it repeated. A failure is ignored: the result has the case too. */
void case_files_store(CaseFiles *case_files, const Result *fault);
/* The evidence with that hash as it was stored, for this device or else for any. Returns NULL if there is
 * none. */
json_t *case_files_load(const CaseFiles *case_files, const char *variant, uint64_t case_hash);
void case_files_clear(CaseFiles *case_files);

typedef struct {
    char text[24];
} CaseFileStem;

typedef struct {
    char text[24];
} CaseFileEnding;

/* The start of the name of the file that keeps a fault's case. The device's id follows, and then ".json", or
 * case_file_ending() once a later run has taken that name. */
CaseFileStem case_file_stem(uint64_t seed, const char *variant);
CaseFileEnding case_file_ending(uint64_t case_hash);
bool case_file_has_ending(const char *name);
