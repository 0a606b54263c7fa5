/* The results that the specification allows for one operation on one set of operands. */
#pragma once

#include "common/case/case.h"
#include "kernels/checks/arithmetic/float/real.h"

/* Start with only `type` and `may_flush` set. There is room for two intervals; a third is merged into the
 * nearer one. */
typedef struct {
    Type type;
    bool may_flush; /* a denormal result may become a zero of either sign */
    bool nan;
    Interval intervals[2];
    size_t interval_count;
    Real exact; /* what allow_rounded or allow_within was last given */
} Allowed;

void allow_interval(Allowed *allowed, Interval interval);
void allow_anything(Allowed *allowed);
void allow_zeros(Allowed *allowed);
void allow_integer(Allowed *allowed, int64_t value);
/* The nearest value of a floating type. */
void allow_double(Allowed *allowed, double value);
void allow_rounded(Allowed *allowed, Real exact, Rounding rounding);
/* With 0 ULP, and for zeros, infinities and NaN, only the nearest value. */
void allow_within(Allowed *allowed, Real exact, double ulps);

bool allowed_has(const Allowed *allowed, uint64_t bits);
void expect_allowed(Case *test, Comparison *comparison, size_t index, const Allowed *allowed);
