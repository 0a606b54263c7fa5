#include "kernels/checks/arithmetic/float/op_batch.h"

#include <math.h>
#include <stdlib.h>

enum { FAR_OFF_ULPS = 8192 };

typedef struct {
    const OpBatch *batch;
    uint32_t features;
} ModelInputs;

/* A mismatch, in the terms of its operation. */
typedef struct {
    FloatOp operation;
    uint32_t features;
    uint64_t operands[MAX_OPERANDS], actual;
} FloatMismatch;

static FloatMismatch wrong_of(const FaultModel *model, const Mismatch *mismatch) {
    const ModelInputs *inputs = model->context;
    FloatMismatch wrong = {
        inputs->batch->operations[mismatch->field], inputs->features, {0}, mismatch->actual};
    for (size_t i = 0; i < MAX_OPERANDS && mismatch->comparison->operands[i]; i++)
        wrong.operands[i] = buffer_get(mismatch->comparison->operands[i], mismatch->item);
    return wrong;
}

static bool would_be_allowed(const FloatMismatch *wrong) {
    Allowed allowed = float_op_allowed(&wrong->operation, wrong->operands, wrong->features);
    return allowed_has(&allowed, wrong->actual);
}

static bool is_saturated_nan(const FaultModel *model, const Mismatch *mismatch) {
    FloatMismatch wrong = wrong_of(model, mismatch);
    Type type = wrong.operation.result;
    return type_is_nan(wrong.operation.operands[0], wrong.operands[0]) &&
           (wrong.actual == format_sign(type) || wrong.actual == type_highest(type));
}

static bool is_other_zero(const FaultModel *model, const Mismatch *mismatch) {
    FloatMismatch wrong = wrong_of(model, mismatch);
    uint64_t sign = format_sign(wrong.operation.result);
    wrong.actual ^= sign;
    return !(wrong.actual & ~sign) && would_be_allowed(&wrong);
}

static bool is_rounded_to_nearest(const FaultModel *model, const Mismatch *mismatch) {
    FloatMismatch wrong = wrong_of(model, mismatch);
    wrong.operation.rounding = ROUND_NEAREST;
    return would_be_allowed(&wrong);
}

static bool is_flushed(const FaultModel *model, const Mismatch *mismatch) {
    FloatMismatch wrong = wrong_of(model, mismatch);
    wrong.features &= ~(uint32_t)(FEATURE_FP32_DENORMALS | FEATURE_FP16_DENORMALS);
    return would_be_allowed(&wrong);
}

static bool is_next_denormal(const FaultModel *model, const Mismatch *mismatch) {
    FloatMismatch above = wrong_of(model, mismatch), below = above;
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
    Type type = wrong_of(model, mismatch).operation.result;
    return is_tiny(type, mismatch->expected) && is_tiny(type, mismatch->actual);
}

static bool is_inaccurate(const FaultModel *model, const Mismatch *mismatch) {
    FloatMismatch wrong = wrong_of(model, mismatch);
    wrong.operation.ulps = fmax(4 * wrong.operation.ulps, 1);
    return would_be_allowed(&wrong);
}

static bool is_far_off(const FaultModel *model, const Mismatch *mismatch) {
    FloatMismatch wrong = wrong_of(model, mismatch);
    wrong.operation.ulps = wrong.operation.ulps ? FAR_OFF_ULPS : 0;
    return would_be_allowed(&wrong);
}

static bool has_nan_operand(const FaultModel *model, const Mismatch *mismatch) {
    FloatMismatch wrong = wrong_of(model, mismatch);
    for (unsigned i = 0; i < wrong.operation.function->arity; i++)
        if (type_is_nan(wrong.operation.operands[i], wrong.operands[i]))
            return true;
    return false;
}

/* Adds the ways in which drivers are known to get floating point wrong. */
static void add_models(Case *test, const OpBatch *batch, uint32_t features) {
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
    const ModelInputs *inputs = case_copy(test, &(ModelInputs){batch, features}, sizeof *inputs);
    bool gives_float = type_is_float(batch->operations->result);
    for (size_t i = 0; i < (gives_float ? COUNT_OF(floating) : 1); i++) {
        FaultModel model = gives_float ? floating[i] : saturated_nan;
        model.context = inputs;
        case_model(test, model);
    }
}

/* Every vector width divides WHOLE_VECTORS. */
enum { GROUP_SIZE = 32, WHOLE_VECTORS = 48, QUICK_SAMPLES = 192, DEEP_SAMPLES = 1536 };

/* How many operands must be loaded. Kernels are given at least one. */
static unsigned op_batch_arity(const OpBatch *batch) {
    unsigned arity = 1;
    for (const FloatOp *operation = batch->operations; operation < batch->operations + batch->count;
         operation++)
        for (unsigned i = arity; i < operation->function->arity; i++)
            arity = operation->is_literal[i] ? arity : i + 1;
    return arity;
}

static void add_inputs(Case *test, const OpBatch *batch, Comparison *expected, const OperandList *operands) {
    static const char *const names[MAX_OPERANDS] = {"a", "b", "c"};
    size_t elements = expected->buffer->count / batch->count;
    for (unsigned i = 0; i < MAX_OPERANDS && i < op_batch_arity(batch); i++) {
        Buffer *input = case_input(test, names[i], batch->operations->operands[i], elements);
        for (size_t at = 0; at < operands->count; at++)
            buffer_set(input, at, operands->items[at].bits[i]);
        data_repeat(&input->initial, input->type, 0, operands->count, elements);
        expected->operands[i] = input;
    }
}

Comparison *op_batch_expect(Case *test, const CaseContext *context, const Buffer *results,
                            const OperandList *operands) {
    const OpBatch *batch = context->variant->data;
    size_t elements = results->count / batch->count;
    Comparison *expected = case_expect(test, results);
    const char **fields = case_alloc(test, batch->count, sizeof(const char *));
    expect_fields(expected, fields, batch->count);
    expected->block = batch->operations->width;
    expected->list_macro = "OPERATIONS";
    expected->first_entry = batch->first;
    add_inputs(test, batch, expected, operands);
    for (size_t field = 0; field < batch->count; field++) {
        const FloatOp *operation = &batch->operations[field];
        fields[field] = operation->name;
        for (size_t at = 0; at < operands->count; at++) {
            Allowed allowed =
                float_op_allowed(operation, operands->items[at].bits, context->device->limits.features);
            expect_allowed(test, expected, field * elements + at, &allowed);
        }
        const Data *bounds[] = {&expected->expected, &expected->upper, &expected->other_lower,
                                &expected->other_upper};
        for (size_t i = 0; i < COUNT_OF(bounds); i++)
            if (bounds[i]->kind == DATA_BYTES)
                data_repeat(bounds[i], results->type, field * elements, operands->count, elements);
    }
    return expected;
}

void op_batch_launch(Case *test, const CaseContext *context, const OperandList *operands, size_t elements) {
    const OpBatch *batch = context->variant->data;
    Buffer *results = case_output(test, "results", batch->operations->result, batch->count * elements);
    const Buffer *const *inputs = op_batch_expect(test, context, results, operands)->operands;
    uint64_t local = context_idle_group_size(context, GROUP_SIZE),
             items = elements / batch->operations->width;
    Range range = {
        .dimensions = 2, .global = {round_up(items, local), batch->count, 1}, .local = {local, 1, 1}};
    case_launch(test, "apply", range, ARG_BUFFER(results), ARG_BUFFER(inputs[0]),
                ARG_BUFFER(inputs[inputs[1] ? 1 : 0]), ARG_BUFFER(inputs[inputs[2] ? 2 : 0]), ARG_UINT(items),
                ARG_UINT(batch->first));
    add_models(test, batch, context->device->limits.features);
}

void op_batch_make(Case *test, CaseContext *context) {
    const OpBatch *batch = context->variant->data;
    const Type *types = batch->operations->operands;
    OperandList operands = {0};
    size_t spread = 0;
    if (context->variant->number == INPUTS_EDGES) {
        operands_add_edges(&operands, types, op_batch_arity(batch));
    } else if (context->variant->number == INPUTS_DENORMALS) {
        operands_add_denormals(&operands, types, op_batch_arity(batch));
    } else if (context->variant->number == INPUTS_NANS) {
        operands_add_nans(&operands, types[0]);
    } else {
        size_t count = context->profile == PROFILE_QUICK ? QUICK_SAMPLES : DEEP_SAMPLES;
        operands_add_random(&operands, types, op_batch_arity(batch), count, &context->random);
        size_t groups = (context_group_count(context) + batch->count - 1) / batch->count;
        spread = groups * context_group_size(context, GROUP_SIZE) * batch->operations->width;
    }
    op_batch_launch(test, context, &operands, round_up(MAX(operands.count, spread), WHOLE_VECTORS));
    free(operands.items);
}
