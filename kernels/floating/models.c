#include "kernels/floating/models.h"

#include <math.h>

enum { FAR_OFF_ULPS = 8192 };

typedef struct {
    const Batch *batch;
    uint32_t features;
} Setting;

/* A mismatch, in the terms of its operation. */
typedef struct {
    Operation operation;
    uint32_t features;
    uint64_t operands[MAX_OPERANDS], actual;
} Slip;

static Slip slip_of(const FaultModel *model, const Mismatch *mismatch) {
    const Setting *setting = model->context;
    Slip slip = {setting->batch->operations[mismatch->field], setting->features, {0}, mismatch->actual};
    for (size_t i = 0; i < MAX_OPERANDS && mismatch->comparison->operands[i]; i++)
        slip.operands[i] = buffer_get(mismatch->comparison->operands[i], mismatch->item);
    return slip;
}

static bool would_be_allowed(const Slip *slip) {
    Allowed allowed = operation_allowed(&slip->operation, slip->operands, slip->features);
    return allowed_has(&allowed, slip->actual);
}

static bool is_saturated_nan(const FaultModel *model, const Mismatch *mismatch) {
    Slip slip = slip_of(model, mismatch);
    Type type = slip.operation.result;
    return type_is_nan(slip.operation.operands[0], slip.operands[0]) &&
           (slip.actual == format_sign(type) || slip.actual == type_highest(type));
}

static bool is_other_zero(const FaultModel *model, const Mismatch *mismatch) {
    Slip slip = slip_of(model, mismatch);
    uint64_t sign = format_sign(slip.operation.result);
    slip.actual ^= sign;
    return !(slip.actual & ~sign) && would_be_allowed(&slip);
}

static bool is_rounded_to_nearest(const FaultModel *model, const Mismatch *mismatch) {
    Slip slip = slip_of(model, mismatch);
    slip.operation.rounding = ROUND_NEAREST;
    return would_be_allowed(&slip);
}

static bool is_flushed(const FaultModel *model, const Mismatch *mismatch) {
    Slip slip = slip_of(model, mismatch);
    slip.features &= ~(uint32_t)(FEATURE_FP32_DENORMALS | FEATURE_FP16_DENORMALS);
    return would_be_allowed(&slip);
}

static bool is_next_denormal(const FaultModel *model, const Mismatch *mismatch) {
    Slip above = slip_of(model, mismatch), below = above;
    Type type = above.operation.result;
    bool is_zero = !(mismatch->actual & ~format_sign(type));
    above.actual++;
    below.actual--;
    return (is_zero || format_is_denormal(type, mismatch->actual)) &&
           (would_be_allowed(&above) || (!is_zero && would_be_allowed(&below)));
}

static bool is_tiny(Type type, uint64_t bits) {
    return fabs(type_to_double(type, bits)) <
           ldexp(1, format_of(type).min_exponent + (type == TYPE_HALF ? 1 : 16));
}

static bool is_near_underflow(const FaultModel *model, const Mismatch *mismatch) {
    Type type = slip_of(model, mismatch).operation.result;
    return is_tiny(type, mismatch->expected) && is_tiny(type, mismatch->actual);
}

static bool is_inaccurate(const FaultModel *model, const Mismatch *mismatch) {
    Slip slip = slip_of(model, mismatch);
    slip.operation.ulps = fmax(4 * slip.operation.ulps, 1);
    return would_be_allowed(&slip);
}

static bool is_far_off(const FaultModel *model, const Mismatch *mismatch) {
    Slip slip = slip_of(model, mismatch);
    slip.operation.ulps = slip.operation.ulps ? FAR_OFF_ULPS : 0;
    return would_be_allowed(&slip);
}

static bool has_nan_operand(const FaultModel *model, const Mismatch *mismatch) {
    Slip slip = slip_of(model, mismatch);
    for (unsigned i = 0; i < slip.operation.function->arity; i++)
        if (type_is_nan(slip.operation.operands[i], slip.operands[i]))
            return true;
    return false;
}

void models_add(Case *test, const Batch *batch, uint32_t features) {
    static const FaultModel saturated_nan = {"nan_to_limit", "NaN became the end of a range, and not 0",
                                             .explains = is_saturated_nan};
    static const FaultModel floating[] = {
        {"zero_sign", "a zero has the wrong sign", .explains = is_other_zero},
        {"rounding_mode_ignored", "it was rounded to nearest, and not as asked",
         .explains = is_rounded_to_nearest},
        {"flushed_denormal", "a denormal became zero, though the device claims to keep them",
         .explains = is_flushed},
        {"denormal_misrounded", "a denormal result is off by its last bit", .explains = is_next_denormal},
        {"near_underflow", "only results near the least normal number are wrong",
         .explains = is_near_underflow},
        {"slightly_inaccurate", "the error is over the limit, but within four times it",
         .explains = is_inaccurate},
        {"inaccurate", "the error is over four times the limit, but within 8,192 ULP",
         .explains = is_far_off},
        {"nan_operand", "only results for a NaN are wrong", .explains = has_nan_operand},
    };
    const Setting *setting = case_copy(test, &(Setting){batch, features}, sizeof *setting);
    bool gives_float = type_is_float(batch->operations->result);
    for (size_t i = 0; i < (gives_float ? COUNT_OF(floating) : 1); i++) {
        FaultModel model = gives_float ? floating[i] : saturated_nan;
        model.context = setting;
        case_model(test, model);
    }
}
