/* Turns a symptom into an entry for the known defects. */
#pragma once

#include "daemon/incidents/symptom.h"

typedef struct {
    char id[49];
    char *text;
} DefectEntry;

/* `note` may be empty. With `only_this_model` it does not cover other models under that driver. The caller
 * frees the text. */
DefectEntry accept_defect_draft(const Symptom *symptom, const Device *device, const char *note,
                                bool only_this_model);
/* Writes it durably into the folder, which it creates if need be. Gives the path, which the caller frees. */
char *accept_defect_write(const DefectEntry *entry, const char *folder, Problem *problem);
