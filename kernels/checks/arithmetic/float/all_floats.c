#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "kernels/checks/arithmetic/float/device_sweep.h"
#include "kernels/checks/arithmetic/float/functions.h"
#include "kernels/checks/arithmetic/float/op_kernel.h"

/* A device without doubles cannot sweep, so the host checks a larger sample instead. */
enum { SAMPLES = 1024, SAMPLES_WITHOUT_SWEEP = 16384 };

static bool can_sweep(const Device *device) {
    return device->limits.features & FEATURE_FP64;
}

static void plan_function(Plan *plan, const char *name) {
    OpKernel kernel = {.width = 1, .inputs = INPUTS_RANDOM};
    FloatOp operation = float_op_of(function_named(name), TYPE_FLOAT, 1);
    op_kernel_begin_batch(&kernel, name);
    op_kernel_add_function(&kernel, &operation);
    op_kernel_plan(&kernel, plan);
    if (can_sweep(plan->device))
        device_sweep_define(plan->variants[0], &operation, plan->device->limits.features);
}

static double worst_error(const FloatOp *operation, const SweepResult *swept, uint32_t features) {
    double worst = 0;
    for (const WorstResult *entry = swept->worst;
         type_is_float(operation->result) && entry < swept->worst + swept->worst_count; entry++) {
        Allowed allowed = float_op_allowed(operation, (uint64_t[MAX_OPERANDS]){entry->input}, features);
        double error = real_error(allowed.exact, TYPE_FLOAT, entry->result);
        /* A flush that is allowed is no error. */
        if (error <= operation->ulps || !allowed_has(&allowed, entry->result))
            worst = fmax(worst, fmin(error, FLT_MAX));
    }
    return worst;
}

static bool is_from_sweep(const FaultModel *model, const Mismatch *mismatch) {
    (void)model;
    return mismatch->comparison->buffer->on_host;
}

/* Compares the worst results of the sweep itself, since a failing card may not give them again. */
static void expect_worst(Case *test, const CaseContext *context, const SweepResult *swept,
                         const OperandList *worst) {
    const OpBatch *batch = context->variant->data;
    Buffer *seen = case_input(test, "screened results", batch->operations->result, worst->count);
    seen->on_host = true;
    for (size_t i = 0; i < worst->count; i++)
        buffer_set(seen, i, swept->worst[i].result);
    /* The field has its own name, so that a run on fixed inputs never covers it and no known defect's hash
     * can excuse it. */
    const char **field = case_alloc(test, 1, sizeof(const char *));
    *field = case_text(test, "screened %s", batch->operations->name);
    expect_fields(op_batch_expect(test, context, seen, worst), field, 1);
    case_model(test, (FaultModel){"not_repeated", "a second run on the same input was right",
                                  .explains = is_from_sweep});
    case_metric(test, "worst_error", worst_error(batch->operations, swept, context->device->limits.features),
                "ULP");
}

static void make(Case *test, CaseContext *context) {
    const OpBatch *batch = context->variant->data;
    const FloatOp *operation = batch->operations;
    SweepResult swept = {0};
    OperandList operands = {0};
    /* A sweep's size depends on timing. The run on fixed inputs, which uses the quick profile, therefore has
     * none. */
    if (can_sweep(context->device) && context->profile != PROFILE_QUICK) {
        if (!device_sweep_run(test, context, operation, &swept))
            return;
        for (size_t i = 0; i < swept.worst_count; i++)
            APPEND(operands.items, operands.count)->bits[0] = swept.worst[i].input;
        expect_worst(test, context, &swept, &operands);
        APPEND(operands.items, operands.count)->bits[0] = swept.planted;
    }
    size_t samples = swept.count ? SAMPLES : SAMPLES_WITHOUT_SWEEP;
    for (size_t i = 0; i < samples / 2; i++)
        APPEND(operands.items, operands.count)->bits[0] =
            operand_quieted(TYPE_FLOAT, (uint32_t)context_random(context));
    operands_add_random(&operands, operation->operands, 1, samples / 2, &context->random);
    op_batch_launch(test, context, &operands, operands.count);
    case_metric(test, "coverage", 100 * (double)MAX(swept.count, samples) / 0x1p32, "%");
    free(operands.items);
}

#define ALL_FLOATS(function)                                                                                 \
    static void plan_##function(Plan *plan) {                                                                \
        plan_function(plan, #function);                                                                      \
    }                                                                                                        \
    const Check arithmetic_all_floats_##function = {                                                         \
        .name = "arithmetic.all_floats_" #function,                                                          \
        .description = #function " stays within its error limit for all 2^32 floats, or for a sample on a "  \
                                 "device that is slow or has no doubles.",                                   \
        .source = "arithmetic/float/all_floats.cl",                                                          \
        .calibrates = true,                                                                                  \
        .from = PROFILE_DEEP,                                                                                \
        .plan = plan_##function,                                                                             \
        .make = make,                                                                                        \
    };
#include "kernels/checks/arithmetic/float/all_floats.def"
