/* Known driver bugs, which say nothing about the card: those that gpuvet ships and those in a drop-in folder.
 */
#pragma once

#include "common/model/device.h"
#include "common/model/result.h"
#include "common/util/problem.h"

#define KNOWN_ID_UNADVERTISED "unadvertised"
/* In a daemon's state directory: the entries that `gpuvet accept` has written. */
#define ACCEPTED_DEFECTS_FOLDER "known-defects.d"

typedef struct KnownDefects KnownDefects;

/* Reads the shipped entries, then each *.ini and *.conf in `folder`, in name order. NULL means
 * known-defects.d in the configuration folder; only that default may be absent. */
KnownDefects *known_defects_open(const char *folder, Problem *problem);
/* Reads only that file, or with NULL nothing: the user's own expectations. In them an unexplained wrong
 * answer needs no hash. */
KnownDefects *known_defects_open_expectations(const char *path, Problem *problem);
/* The user's entries that name a check that is not in the catalogue, as a new array of {"id", "message"}. */
json_t *known_defects_list_unmatched(const KnownDefects *defects, const json_t *catalogue,
                                     bool ignores_custom);
/* Reads what `gpuvet accept` wrote to a daemon's state directory, or warns if this user may not. */
bool known_defects_add_accepted(KnownDefects *defects, const char *state_dir, Problem *problem);
/* Those entries, as a new array of {"id", "note", "file"}. */
json_t *known_defects_list_accepted(const KnownDefects *defects);
/* Moves the entries of `newer` into `defects` and closes `newer`. Runs in progress then use the new entries.
 */
void known_defects_replace(KnownDefects *defects, KnownDefects *newer);
void known_defects_close(KnownDefects *defects);
/* Whether that is the signature of a failure to open the device, which no entry may cover. */
bool known_defects_is_at_opening(const char *signature);
/* Sets known_id and known_note if the result is a fault that matches an entry, or a wrong answer from a
 * function that the driver does not advertise. That gets KNOWN_ID_UNADVERTISED. */
void known_defects_mark(const KnownDefects *defects, const Device *device, Result *result);
/* Appends [check, glob of variants, reason] for each entry that says that the check crashes or hangs. */
void known_defects_list_crashes(const KnownDefects *defects, const Device *device, const char *check,
                                json_t *list);
/* Adds the ids of the entries that expect this variant to fail every time. `variant` may be NULL. */
void known_defects_list_covering(const KnownDefects *defects, const Device *device, const char *check,
                                 const char *variant, TextList *ids);
