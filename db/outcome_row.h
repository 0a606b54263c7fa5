/* An outcome row holds a run's or a day's worst outcome of each check: one letter, or cell, at the index of
 * the check's id minus 1. It is stored in the columns `cells`, so that a year's grid needs no results read.
 */
#pragma once

#include "common/model/result.h"

/* The letters, worst first, are "fctekpbs.": fail, crash, timeout, error, known defect, pass, busy, skip, not
 * run. */
#define OUTCOME_ROW_NOT_RUN '.'

char outcome_row_letter(Outcome outcome, bool known);
/* 0 for the worst. */
unsigned outcome_row_rank(char letter);
/* The cell keeps the worse of its letter and this one. */
void outcome_row_put(Text *cells, int64_t check, char letter);
/* `other` may be NULL. */
void outcome_row_merge(Text *cells, const char *other);
