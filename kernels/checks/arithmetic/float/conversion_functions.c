#include "kernels/checks/arithmetic/float/functions.h"

enum { NAN_LEFT_OPEN, NAN_TO_ZERO };

static void allow_conversion(Allowed *allowed, const FloatCall *call) {
    const FloatOp *operation = call->operation;
    Type from = operation->operands[0];
    Real value = real_from_bits(from, call->bits[0]);
    if (type_is_float(allowed->type)) {
        allow_rounded(allowed, value, operation->rounding);
        return;
    }
    uint64_t bits;
    bool fits = real_to_integer(value, allowed->type, operation->rounding, &bits);
    bool saturates =
        operation->saturates && (value.kind != REAL_NAN || operation->function->detail == NAN_TO_ZERO);
    if (fits || saturates)
        allow_interval(allowed, (Interval){bits, bits});
    else if (type_is_float(from))
        allow_anything(allowed);
    else
        allow_integer(allowed, type_extend(from, call->bits[0]));
}

/* Many drivers saturate NaN wrongly. Only nan_conversion_function tests that, so that this defect hides no
 * other. */
const FloatFunction conversion_function = {"convert", 1, .rule = allow_conversion, .detail = NAN_LEFT_OPEN};
const FloatFunction nan_conversion_function = {"convert", 1, .rule = allow_conversion, .detail = NAN_TO_ZERO};
const FloatFunction half_storage_function = {"vstore_half", 1, .rule = allow_conversion,
                                             .flags = STORES_HALF};

const char *rounding_suffix(Rounding rounding) {
    static const char *const suffixes[] = {
        [ROUND_NEAREST] = "_rte", [ROUND_TO_ZERO] = "_rtz", [ROUND_UP] = "_rtp", [ROUND_DOWN] = "_rtn"};
    return suffixes[rounding];
}
