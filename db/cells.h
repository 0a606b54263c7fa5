/* Cells: a run's or a day's worst outcome of each check, as one letter at the check's id less 1. They spare
 * a picture of a year from reading every result. */
#pragma once

#include "common/model/result.h"

/* Worst first: fail, crash, timeout, error, known defect, pass, busy, skip, not run. */
#define CELL_LETTERS "fctekpbs."
#define CELL_NOT_RUN '.'

char cells_letter(Outcome outcome, bool known);
/* 0 for the worst. */
unsigned cells_rank(char letter);
/* The cell keeps the worse of its letter and this one. */
void cells_put(Text *cells, int64_t check, char letter);
/* `other` may be NULL. */
void cells_merge(Text *cells, const char *other);
