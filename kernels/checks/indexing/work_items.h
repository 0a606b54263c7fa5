/* The case that the checks of ids and of offsets share: work_items.cl over a given range. */
#pragma once

#include "kernels/harness/check.h"

#define WORK_ITEMS_SOURCE "indexing/work_items.cl"

/* Variants "1d" to "3d", with the dimensions as their number and `suffix` after their name. */
void work_items_plan(Plan *plan, const char *suffix, const void *data);
/* Random numbers of groups, of a size from a fixed pool. */
Range work_items_explicit_range(CaseContext *context, unsigned dimensions);
/* Global sizes from a fixed pool, since the driver's choice of local size follows from them. */
Range work_items_driver_range(CaseContext *context, unsigned dimensions);
void work_items_make(Case *test, const CaseContext *context, Range range);
