/* The names and types that a qualification shares with its parts and its callers. */
#pragma once

#include "common/model/sensors.h"
#include "common/model/unit_set.h"

/* The record's "state". */
#define QUALIFY_RUNNING "running"
#define QUALIFY_PASSED "passed"
#define QUALIFY_FAILED "failed"
#define QUALIFY_INCOMPLETE "incomplete"

typedef struct Qualification Qualification;

/* What the daemon knows of a card. A zeroed one knows nothing. */
typedef struct {
    TextList failed_checks; /* they are run at full size too */
    UnitSet failed_units;   /* a check that does not reach them is a skip */
    Link best_link, accepted_link;
    const double *accepted_speeds;
} QualifyHistory;
