#include "kernels/checks/arithmetic/float/tolerance.h"

#include <math.h>

static Interval joined(Type type, Interval a, Interval b) {
    return (Interval){type_rank(type, a.lowest) < type_rank(type, b.lowest) ? a.lowest : b.lowest,
                      type_rank(type, a.highest) > type_rank(type, b.highest) ? a.highest : b.highest};
}

/* At most 1 if no value lies between them. */
static uint64_t gap(Type type, Interval a, Interval b) {
    if (type_rank(type, a.lowest) > type_rank(type, b.highest))
        return type_rank(type, a.lowest) - type_rank(type, b.highest);
    if (type_rank(type, b.lowest) > type_rank(type, a.highest))
        return type_rank(type, b.lowest) - type_rank(type, a.highest);
    return 0;
}

void allow_interval(Allowed *allowed, Interval interval) {
    Type type = allowed->type;
    Interval *intervals = allowed->intervals;
    if (allowed->interval_count == 0 ||
        (allowed->interval_count == 1 && gap(type, intervals[0], interval) > 1)) {
        intervals[allowed->interval_count++] = interval;
        return;
    }
    size_t nearer =
        allowed->interval_count == 2 && gap(type, intervals[1], interval) < gap(type, intervals[0], interval);
    intervals[nearer] = joined(type, intervals[nearer], interval);
}

void allow_anything(Allowed *allowed) {
    Type type = allowed->type;
    allowed->nan = type_is_float(type);
    allowed->interval_count = 1;
    allowed->intervals[0] = allowed->nan
                                ? (Interval){format_sign(type) | format_infinity(type), format_infinity(type)}
                                : (Interval){type_lowest(type), type_highest(type)};
}

void allow_zeros(Allowed *allowed) {
    allow_interval(allowed, (Interval){format_sign(allowed->type), 0});
}

void allow_integer(Allowed *allowed, int64_t value) {
    uint64_t bits = (uint64_t)value & type_mask(allowed->type);
    allow_interval(allowed, (Interval){bits, bits});
}

void allow_double(Allowed *allowed, double value) {
    allow_rounded(allowed, real_from_double(value), ROUND_NEAREST);
}

void allow_rounded(Allowed *allowed, Real exact, Rounding rounding) {
    allowed->exact = exact;
    if (exact.kind == REAL_NAN) {
        allowed->nan = true;
        return;
    }
    uint64_t bits = real_round(exact, allowed->type, rounding);
    allow_interval(allowed, (Interval){bits, bits});
    if (allowed->may_flush && real_is_tiny(exact, allowed->type))
        allow_zeros(allowed);
}

void allow_within(Allowed *allowed, Real exact, double ulps) {
    if (ulps == 0 || exact.kind != REAL_FINITE) {
        allow_rounded(allowed, exact, ROUND_NEAREST);
        return;
    }
    Type type = allowed->type;
    Interval interval = real_within(exact, type, ulps);
    allowed->exact = exact;
    allow_interval(allowed, interval);
    if (allowed->may_flush &&
        (format_is_denormal(type, interval.lowest) || format_is_denormal(type, interval.highest)))
        allow_zeros(allowed);
}

bool allowed_has(const Allowed *allowed, uint64_t bits) {
    if (type_is_nan(allowed->type, bits))
        return allowed->nan;
    for (size_t i = 0; i < allowed->interval_count; i++)
        if (gap(allowed->type, allowed->intervals[i], (Interval){bits, bits}) == 0)
            return true;
    return false;
}

void expect_allowed(Case *test, Comparison *comparison, size_t index, const Allowed *allowed) {
    Interval intervals[2] = {allowed->intervals[0], allowed->intervals[1]};
    size_t count = allowed->interval_count;
    if (allowed->nan) {
        /* A comparison has room for two intervals, and NaN takes one. */
        if (count == 2)
            intervals[0] = joined(allowed->type, intervals[0], intervals[--count]);
        uint64_t nan = type_from_double(allowed->type, NAN);
        intervals[count++] = (Interval){nan, nan};
    }
    expect_between(test, comparison, index, intervals[0].lowest, intervals[0].highest);
    if (count == 2)
        expect_or_between(test, comparison, index, intervals[1].lowest, intervals[1].highest);
}
