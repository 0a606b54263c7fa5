/* Ways to make a case smaller. Each keeps it sound, whatever the device did: if a correct device passes a
 * case, it passes the cut one. Whether the fault survives a cut is for a trial to say.
 *
 * Cuts change a copy in place, and give false if they do not apply. The copy's source is a unit's text. */
#pragma once

#include "common/case/case.h"

/* It shares the original's bytes and strings, so must not outlive it. It has no models and measures nothing.
 */
Case *cut_copy(const Case *original);
void cut_unused_buffers(Case *test);

/* Takes NULL, to keep none. */
bool cut_comparisons(Case *test, const Comparison *kept);
/* Drops comparisons of values that a pilot brought back: they would fail on any device. */
void cut_calibration_values(Case *test);
/* Looks only at those of its elements that lie from `first` to before `end`. */
bool cut_window(Comparison *comparison, size_t first, size_t end);
/* Keeps the first steps. Of the comparisons only tallies stay, since no mismatch is ever right. */
bool cut_to_first_steps(Case *test, size_t count);
bool cut_guards(Case *test);
/* Drops the functions and macros that no launch needs. */
bool cut_source(Case *test);

/* The rest need a case with one comparison of elements. */

/* The largest multiple of its block, up to `wanted` items, that divides its items; 0 if there is none. */
size_t cut_block_size(const Comparison *comparison, size_t wanted);
/* Narrows the window to one block of that size, whose inputs are then repeated over all the others. */
bool cut_to_block(Case *test, size_t block, size_t index);
/* Keeps one entry of the comparison's list macro, if the window lies in one field. */
bool cut_list(Case *test);

/* What may be done to a case's only launch, if its groups cannot tell. */
typedef struct {
    bool shorten, shift, split; /* drop the last groups; drop the first, by an offset; make groups of one */
} LaunchCuts;
LaunchCuts cut_launch_options(const Case *test);
/* Needs `split`. */
bool cut_to_lone_items(Case *test);
/* Runs only the groups from `first` to before `end` in one dimension. Needs `shorten`, and with a `first`
 * other than 0, `shift`. */
bool cut_groups(Case *test, unsigned dimension, uint64_t first, uint64_t end);
