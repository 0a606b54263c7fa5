/* What the variants of one check found, and the one result that stands for them. */
#pragma once

#include "runner/defects/known_defects.h"

/* Zeroed, it is empty. */
typedef struct {
    Result *variants;
    size_t count;
} Findings;

/* Takes over the result. */
void findings_add(Findings *findings, Result variant);
/* A known defect in one variant never hides another fault in the next: the worst new fault speaks for
 * the check, else a known one, else a busy device, else the passes, else the first skip. */
Result findings_merge(const Findings *findings, const char *check);
/* Lists in `evidence.fixed` the known defects that cover a variant that passed, and explain no fault. */
void findings_note_fixed(const Findings *findings, const KnownDefects *defects, const Device *device,
                         Result *merged);
void findings_clear(Findings *findings);
