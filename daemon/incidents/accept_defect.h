/* Turns an incident into an entry for the known defects. */
#pragma once

#include "daemon/incidents/incident.h"

typedef struct {
    char id[49];
    char *text;
} DefectEntry;

/* Refuses, with the reason, a fault that has not shown itself to be the driver's. The caller frees the text.
 */
bool accept_defect_draft(const Incident *incident, const Device *device, const char *note, DefectEntry *entry,
                         Problem *problem);
/* Writes it durably into the folder, which it creates if need be. Gives the path, which the caller frees. */
char *accept_defect_write(const DefectEntry *entry, const char *folder, Problem *problem);
