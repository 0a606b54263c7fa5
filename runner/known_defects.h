/* Faults of healthy drivers: the entries that gpuvet ships and those of a drop-in folder. */
#pragma once

#include "common/device.h"
#include "common/problem.h"
#include "common/result.h"

typedef struct KnownDefects KnownDefects;

/* Reads the shipped entries, then each *.ini and *.conf in `folder` by name. NULL stands for
 * known-defects.d in the configuration folder, which alone may be absent. */
KnownDefects *known_defects_open(const char *folder, Problem *problem);
void known_defects_close(KnownDefects *defects);
/* Sets known_id and known_note if the result is a fault that matches an entry. */
void known_defects_mark(const KnownDefects *defects, const Device *device, Result *result);
/* Appends [check, glob of variants, reason] for each entry that says that the check crashes or hangs. */
void known_defects_list_deadly(const KnownDefects *defects, const Device *device, const char *check,
                               json_t *list);
