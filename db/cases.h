/* Stores the cases of faults. A fault that repeats in every run would fill the disk, so only some of its
 * cases are kept. All calls work within the caller's transaction. */
#pragma once

#include "common/model/run.h"
#include "db/interner.h"

/* How many of a fault's newest cases are kept, besides its first and those of pinned runs and replays. A
 * fault that is not a known defect also keeps the cases of its incident's runs. */
enum { CASES_OF_KNOWN_DEFECT = 1, CASES_OF_NEW_FAULT = 20 };
/* All cases share one quota of compressed bytes, computed for at least CASES_MIN_DEVICES devices. */
enum { CASES_BYTES_PER_DEVICE = 7 * 1000 * 1000, CASES_MIN_DEVICES = 8 };

/* Stores a stored result's `evidence.case`, if any, and deletes the same fault's surplus cases. */
void cases_store(Interner *texts, const Run *run, const Result *result);
/* Deletes cases until the rest fit the quota. Does nothing unless the stored run has a case. */
void cases_enforce_quota(Sql *sql, const Run *run);
/* The result's own case; else that of the same fault with the same seed, or nearest in time; else NULL.
 * `owner` gets the id of the result that has the case. */
json_t *cases_read(Sql *sql, const Run *run, const Result *result, int64_t *owner);
