/* Drops the evidence of a failing device's older runs, which differs with every seed and would fill the disk.
 */
#pragma once

#include "common/model/run.h"
#include "db/sql.h"

/* How many of a device's newest runs with a new fault stay whole. */
enum { RUNS_WITH_EVIDENCE = 20 };

/* Call it in the transaction that stores `run`. The runs of incidents, pins and replays stay whole, and so
 * does a result that still has its case. */
void old_evidence_drop(Sql *sql, const Run *run);
