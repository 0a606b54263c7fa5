#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "kernels/floating/functions.h"
#include "kernels/floating/menu.h"
#include "kernels/floating/screen.h"

/* Without doubles nothing is screened, and the host's sample is all that there is. */
enum { SAMPLES = 1024, SAMPLES_WITHOUT_SCREEN = 16384 };

static bool can_screen(const Device *device) {
    return device->limits.features & FEATURE_FP64;
}

static void plan_function(Plan *plan, const char *name) {
    Menu menu = {.width = 1, .inputs = INPUTS_RANDOM};
    Operation operation = operation_of(function_named(name), TYPE_FLOAT, 1);
    menu_begin_batch(&menu, name);
    menu_add_function(&menu, &operation);
    menu_plan(&menu, plan);
    if (can_screen(plan->device))
        screen_define(plan->variants[0], &operation, plan->device->limits.features);
}

static double worst_error(const Operation *operation, const Screening *screening, uint32_t features) {
    double worst = 0;
    for (const Nominee *nominee = screening->nominees;
         type_is_float(operation->result) && nominee < screening->nominees + screening->nominee_count;
         nominee++) {
        Allowed allowed = operation_allowed(operation, (uint64_t[MAX_OPERANDS]){nominee->input}, features);
        double error = real_error(allowed.exact, TYPE_FLOAT, nominee->result);
        /* A flush that is allowed is no error. */
        if (error <= operation->ulps || !allowed_has(&allowed, nominee->result))
            worst = fmax(worst, fmin(error, FLT_MAX));
    }
    return worst;
}

static bool is_from_screen(const FaultModel *model, const Mismatch *mismatch) {
    (void)model;
    return mismatch->comparison->buffer->on_host;
}

/* Judges the results that the screen saw, since a failing card may not give them again. */
static void expect_nominees(Case *test, const Maker *maker, const Screening *screening,
                            const OperandList *nominees) {
    const Batch *batch = maker->variant->data;
    Buffer *seen = case_input(test, "screened results", batch->operations->result, nominees->count);
    seen->on_host = true;
    for (size_t i = 0; i < nominees->count; i++)
        buffer_set(seen, i, screening->nominees[i].result);
    /* Under a name of its own, since no run on fixed inputs can vouch for what the screen saw. */
    const char **field = case_alloc(test, 1, sizeof(const char *));
    *field = case_text(test, "screened %s", batch->operations->name);
    expect_fields(batch_expect(test, maker, seen, nominees), field, 1);
    case_model(test, (FaultModel){"not_repeated", "a second run on the same input was right",
                                  .explains = is_from_screen});
    case_metric(test, "worst_error",
                worst_error(batch->operations, screening, maker->device->limits.features), "ULP");
}

static void make(Case *test, Maker *maker) {
    const Batch *batch = maker->variant->data;
    const Operation *operation = batch->operations;
    Screening screening = {0};
    OperandList operands = {0};
    /* A screen is sized by the clock, so the run on fixed inputs, which is made as in quick, has none. */
    if (can_screen(maker->device) && maker->profile != PROFILE_QUICK) {
        if (!screen_run(test, maker, operation, &screening))
            return;
        for (size_t i = 0; i < screening.nominee_count; i++)
            APPEND(operands.items, operands.count)->bits[0] = screening.nominees[i].input;
        expect_nominees(test, maker, &screening, &operands);
        APPEND(operands.items, operands.count)->bits[0] = screening.planted;
    }
    size_t samples = screening.screened ? SAMPLES : SAMPLES_WITHOUT_SCREEN;
    for (size_t i = 0; i < samples / 2; i++)
        APPEND(operands.items, operands.count)->bits[0] =
            operand_quieted(TYPE_FLOAT, (uint32_t)maker_random(maker));
    operands_add_random(&operands, operation->operands, 1, samples / 2, &maker->random);
    batch_launch(test, maker, &operands, operands.count);
    case_metric(test, "coverage", 100 * (double)MAX(screening.screened, samples) / 0x1p32, "%");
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
        .source = "floating/all_floats.cl",                                                                  \
        .probes = true,                                                                                      \
        .from = PROFILE_DEEP,                                                                                \
        .plan = plan_##function,                                                                             \
        .make = make,                                                                                        \
    };
#include "kernels/floating/all_floats.def"
