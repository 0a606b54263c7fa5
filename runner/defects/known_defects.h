/* Faults of healthy drivers: the entries that gpuvet ships and those of a drop-in folder. */
#pragma once

#include "common/model/device.h"
#include "common/model/result.h"
#include "common/util/problem.h"

typedef struct KnownDefects KnownDefects;

/* Reads the shipped entries, then each *.ini and *.conf in `folder` by name. NULL stands for
 * known-defects.d in the configuration folder, which alone may be absent. */
KnownDefects *known_defects_open(const char *folder, Problem *problem);
/* Reads one more folder, which may be absent. */
bool known_defects_add_folder(KnownDefects *defects, const char *folder, Problem *problem);
/* Gives `defects` the entries of `newer`, which it closes. Runners that hold `defects` go on with those. */
void known_defects_replace(KnownDefects *defects, KnownDefects *newer);
void known_defects_close(KnownDefects *defects);
/* Whether that is the signature of a failure to open the device, which no entry may cover. */
bool known_defects_is_at_opening(const char *signature);
/* Sets known_id and known_note if the result is a fault that matches an entry. */
void known_defects_mark(const KnownDefects *defects, const Device *device, Result *result);
/* Appends [check, glob of variants, reason] for each entry that says that the check crashes or hangs. */
void known_defects_list_crashes(const KnownDefects *defects, const Device *device, const char *check,
                                json_t *list);
/* Adds the ids of the entries by which this variant should fail. `variant` may be NULL. */
void known_defects_list_covering(const KnownDefects *defects, const Device *device, const char *check,
                                 const char *variant, TextList *ids);
