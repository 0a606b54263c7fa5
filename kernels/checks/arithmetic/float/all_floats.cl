#include "arithmetic/float/operations.cl"

#ifdef WIDE
#include "harness/device_tally.cl"

// NARROW is a float built-in, and WIDE the same function of a double. The screen only nominates: the host
// judges the worst result of each item.
#define recip(x) (1 / (x))
#define PLANTED_BIT 0x40000000u

// In ULP of a float. As in the specification, an infinity counts as 2^128.
float error_of(double given, double exact) {
    if (isnan(given) || isnan(exact))
        return isnan(given) && isnan(exact) ? 0 : INFINITY;
    if (MAY_FLUSH && given == 0 && fabs(exact) < 0x1p-126 + LIMIT * 0x1p-149)
        return 0;
    // Just over the limit, so that it hides no larger error.
    if (given == 0 && exact == 0 && as_ulong(given) != as_ulong(exact))
        return LIMIT + 0.25f;
    given = fabs(given) > 0x1p128 ? copysign(0x1p128, given) : given;
    exact = fabs(exact) > 0x1p128 ? copysign(0x1p128, exact) : exact;
    int exponent = max((int)(as_ulong(exact) >> 52 & 0x7ff) - 1023, -126);
    return fabs(given - exact) * as_double((ulong)(1023 + 23 - exponent) << 52);
}

// The inputs are start + index * stride. `worst` has each item's error, input and result, and lasts from
// launch to launch. `at_zero` has the results for +0 and -0, which a flushed denormal may give.
kernel void screen(global uint *worst, global Tally *tally, uint start, uint stride, uint first_index,
                   uint turns, double2 at_zero) {
    uint item = get_global_id(0), items = get_global_size(0), compared = 0;
    float worst_error = as_float(worst[item]);
    uint worst_input = worst[items + item], worst_result = worst[2 * items + item];
    for (uint turn = 0; turn < turns; turn++) {
        uint input = start + (first_index + turn * items + item) * stride, magnitude = input & 0x7fffffff;
        // Signalling NaNs need not be supported.
        input |= magnitude > 0x7f800000 ? 0x400000 : 0;
        float x = as_float(input);
        uint result = as_uint(NARROW(x)) ^ (input == start ? PLANTED_BIT : 0);
        double given = AS_RESULT(result);
        float error = error_of(given, WIDE((double)x));
        if (MAY_FLUSH && magnitude < 0x800000)
            error = fmin(error, fmin(error_of(given, at_zero.x), error_of(given, at_zero.y)));
        if (fabs(x) > DOMAIN)
            error = 0;
        compared++;
        if (input == start) {
            if (error > LIMIT)
                tally_compare(tally, start, input, result ^ PLANTED_BIT, result);
        } else if (error >= worst_error) {
            worst_error = error;
            worst_input = input;
            worst_result = result;
        }
    }
    worst[item] = as_uint(worst_error);
    worst[items + item] = worst_input;
    worst[2 * items + item] = worst_result;
    tally_count(tally, item, compared);
}
#endif
