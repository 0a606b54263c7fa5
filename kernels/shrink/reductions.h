/* Cuts that make a case smaller. A correct device that passes a case also passes it after any cut. Only a
 * trial on the device shows whether the fault is still there.
 *
 * Each cut changes a copy in place, and returns false if it does not apply. The copy's source is the text of
 * a SourceUnit, without the prelude. */
#pragma once

#include "common/case/case.h"

/* It shares the original's bytes and strings, so must not outlive it. It has no models and
 * measures nothing. */
Case *cut_copy(const Case *original);
void cut_unused_buffers(Case *test);

/* Drops every comparison but `kept`, which may be NULL. */
bool cut_comparisons(Case *test, const Comparison *kept);
/* Drops comparisons of host values that came from a calibration case. No step produces those values, so a
 * wrong one would fail on any device. */
void cut_calibration_values(Case *test);
/* Looks only at those of its elements that lie from `first` to before `end`. */
bool cut_window(Comparison *comparison, size_t first, size_t end);
/* Keeps the first `count` steps, or up to the next awaited one if the case uses events. Only tallies are
 * still compared, because a mismatch in one is wrong however few steps have run. */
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

/* The changes to a case's only launch that its kernel cannot detect. */
typedef struct {
    bool shorten, shift, split; /* drop the last groups; drop the first, by an offset; make groups of one */
} LaunchCuts;
LaunchCuts cut_launch_options(const Case *test);
/* Needs `split`. */
bool cut_to_lone_items(Case *test);
/* Runs only the groups from `first` to before `end` in one dimension. Needs `shorten`, and with a `first`
 * other than 0, `shift`. */
bool cut_groups(Case *test, unsigned dimension, uint64_t first, uint64_t end);
