/* Which compute units a check reached, which of them were slow, and how much it verified. A result keeps this
 * in its metrics and evidence. */
#pragma once

#include "common/model/result.h"

typedef struct {
    uint64_t unit_count; /* of the card; 0 for a result that has no coverage */
    double operations;
    bool is_numbered; /* the device tells its units apart; if not, the arrays are all false */
    bool reached[UNIT_NUMBER_LIMIT], slow[UNIT_NUMBER_LIMIT];
} UnitCoverage;

UnitCoverage unit_coverage_of(const Result *result);
void unit_coverage_store(const UnitCoverage *coverage, Result *result);
/* A unit is reached once any round has reached it, and slow only if it was so in every round. */
void unit_coverage_add_round(UnitCoverage *coverage, const UnitCoverage *round);
/* A unit is reached only if every variant has reached it, and slow if it was so in any. */
void unit_coverage_add_variant(UnitCoverage *coverage, const UnitCoverage *variant);
size_t unit_coverage_count_reached(const UnitCoverage *coverage);
/* Adds a clause, after "; ", on units that were not reached and one on slow units, if there are any. */
void unit_coverage_describe_gaps(const UnitCoverage *coverage, Text *out);
