#include "kernels/floating/allowed.h"

#include <math.h>

static Span joined(Type type, Span a, Span b) {
    return (Span){type_rank(type, a.lowest) < type_rank(type, b.lowest) ? a.lowest : b.lowest,
                  type_rank(type, a.highest) > type_rank(type, b.highest) ? a.highest : b.highest};
}

/* At most 1 if no value lies between them. */
static uint64_t gap(Type type, Span a, Span b) {
    if (type_rank(type, a.lowest) > type_rank(type, b.highest))
        return type_rank(type, a.lowest) - type_rank(type, b.highest);
    if (type_rank(type, b.lowest) > type_rank(type, a.highest))
        return type_rank(type, b.lowest) - type_rank(type, a.highest);
    return 0;
}

void allow_span(Allowed *allowed, Span span) {
    Type type = allowed->type;
    Span *spans = allowed->spans;
    if (allowed->span_count == 0 || (allowed->span_count == 1 && gap(type, spans[0], span) > 1)) {
        spans[allowed->span_count++] = span;
        return;
    }
    size_t nearer = allowed->span_count == 2 && gap(type, spans[1], span) < gap(type, spans[0], span);
    spans[nearer] = joined(type, spans[nearer], span);
}

void allow_anything(Allowed *allowed) {
    Type type = allowed->type;
    allowed->nan = type_is_float(type);
    allowed->span_count = 1;
    allowed->spans[0] = allowed->nan
                            ? (Span){format_sign(type) | format_infinity(type), format_infinity(type)}
                            : (Span){type_lowest(type), type_highest(type)};
}

void allow_zeros(Allowed *allowed) {
    allow_span(allowed, (Span){format_sign(allowed->type), 0});
}

void allow_integer(Allowed *allowed, int64_t value) {
    uint64_t bits = (uint64_t)value & type_mask(allowed->type);
    allow_span(allowed, (Span){bits, bits});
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
    allow_span(allowed, (Span){bits, bits});
    if (allowed->may_flush && real_is_tiny(exact, allowed->type))
        allow_zeros(allowed);
}

void allow_within(Allowed *allowed, Real exact, double ulps) {
    if (ulps == 0 || exact.kind != REAL_FINITE) {
        allow_rounded(allowed, exact, ROUND_NEAREST);
        return;
    }
    Type type = allowed->type;
    Span span = real_within(exact, type, ulps);
    allowed->exact = exact;
    allow_span(allowed, span);
    if (allowed->may_flush &&
        (format_is_denormal(type, span.lowest) || format_is_denormal(type, span.highest)))
        allow_zeros(allowed);
}

bool allowed_has(const Allowed *allowed, uint64_t bits) {
    if (type_is_nan(allowed->type, bits))
        return allowed->nan;
    for (size_t i = 0; i < allowed->span_count; i++)
        if (gap(allowed->type, allowed->spans[i], (Span){bits, bits}) == 0)
            return true;
    return false;
}

void expect_allowed(Case *test, Comparison *comparison, size_t index, const Allowed *allowed) {
    Span spans[2] = {allowed->spans[0], allowed->spans[1]};
    size_t count = allowed->span_count;
    if (allowed->nan) {
        /* A comparison has room for two intervals, and NaN takes one. */
        if (count == 2)
            spans[0] = joined(allowed->type, spans[0], spans[--count]);
        uint64_t nan = type_from_double(allowed->type, NAN);
        spans[count++] = (Span){nan, nan};
    }
    expect_between(test, comparison, index, spans[0].lowest, spans[0].highest);
    if (count == 2)
        expect_or_between(test, comparison, index, spans[1].lowest, spans[1].highest);
}
