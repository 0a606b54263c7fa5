/* The cases of faults. One that repeats in every run would fill the disk, so only some of its cases stay.
 * All calls work within the caller's transaction. */
#pragma once

#include "common/model/run.h"
#include "db/interner.h"

/* How many of a fault's newest cases stay, beside its first and those of pinned runs and replays. A fault
 * that is no known defect also keeps those of its incident's runs. */
enum { CASES_OF_KNOWN_DEFECT = 1, CASES_OF_NEW_FAULT = 20 };
/* All cases share one room, in compressed bytes, which is never less than that of a few devices. */
enum { CASES_BYTES_PER_DEVICE = 7 * 1000 * 1000, CASES_FEWEST_DEVICES = 8 };

/* Stores the `evidence.case` of a result that has its id, if there is one, and thins out the earlier. */
void cases_store(Interner *texts, const Run *run, const Result *result);
/* Drops cases until all fit their room, if the run, now stored, has brought any. */
void cases_fit_room(Sql *sql, const Run *run);
/* The result's own case; else the same fault's with the same seed, or the nearest; else NULL. `owner` gets
 * that result's id. */
json_t *cases_read(Sql *sql, const Run *run, const Result *result, int64_t *owner);
