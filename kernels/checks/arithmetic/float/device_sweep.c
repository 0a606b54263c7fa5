#include "kernels/checks/arithmetic/float/device_sweep.h"

#include <stdlib.h>
#include <string.h>

#include "common/util/clock.h"

#define FLOAT_COUNT (UINT64_C(1) << 32)
/* As in all_floats.cl. */
#define PLANTED_BIT UINT32_C(0x40000000)

enum { GROUP_SIZE = 128, GROUPS_PER_UNIT = 8, MAX_ITEMS = 1 << 18, CALIBRATION_GROWTH = 32 };
/* The parts of the kernel's `worst`. */
enum { ERRORS, INPUTS, RESULTS, PART_COUNT };

/* All counts are powers of two. */
typedef struct {
    const FloatOp *operation;
    uint64_t local, items;
    uint64_t inputs, per_launch;
    uint32_t start;
} FloatSweep;

void device_sweep_define(Variant *variant, const FloatOp *operation, uint32_t features) {
    const FloatFunction *function = operation->function;
    const char *wide = function->name + (function->flags & ALWAYS_FLUSHES ? strlen("half_") : 0);
    variant_define(variant, "NARROW %s", function->name);
    variant_define(variant, "WIDE %s", wide);
    variant_define(variant, "AS_RESULT(bits) as_%s(bits)", type_name(operation->result));
    variant_define(variant, "LIMIT %af", operation->ulps);
    variant_define(variant, "MAY_FLUSH %d", float_op_may_flush(operation, TYPE_FLOAT, features));
    if (function->flags & SMALL_ANGLES)
        variant_define(variant, "DOMAIN %d", SMALL_ANGLE_LIMIT);
    else
        variant_define(variant, "DOMAIN INFINITY");
}

static double result_at(const FloatOp *operation, uint64_t input) {
    Allowed allowed = float_op_allowed(operation, (uint64_t[MAX_OPERANDS]){input}, 0);
    if (operation->result == TYPE_INT)
        return (double)type_extend(TYPE_INT, allowed.intervals[0].lowest);
    return type_to_double(TYPE_DOUBLE, real_round(allowed.exact, TYPE_DOUBLE, ROUND_NEAREST));
}

static bool run_sweep(const Case *test, CaseContext *context, const FloatSweep *sweep, uint32_t *kept,
                      int64_t *ns) {
    Case *calibration = calibration_new(test);
    Buffer *worst = case_filled(calibration, "worst", TYPE_UINT, PART_COUNT * sweep->items, 0);
    worst->kept = kept;
    const Buffer *tally = case_tally(calibration, "screened results", sweep->inputs, PLANTED_BIT)->buffer;
    const double at_zero[] = {result_at(sweep->operation, 0),
                              result_at(sweep->operation, format_sign(TYPE_FLOAT))};
    /* An odd stride repeats no input, and varies the low bits. */
    uint64_t stride = FLOAT_COUNT / sweep->inputs | 1;
    for (uint64_t first = 0; first < sweep->inputs; first += sweep->per_launch)
        case_launch(calibration, "screen", range_1d(sweep->items, sweep->local), ARG_BUFFER(worst),
                    ARG_BUFFER(tally), ARG_UINT(sweep->start), ARG_UINT(stride), ARG_UINT(first),
                    ARG_UINT(sweep->per_launch / sweep->items), ARG_BYTES(at_zero, sizeof at_zero));
    calibration->seeded = true;
    return context->calibrate(context, calibration, ns);
}

static uint64_t power_of_two_within(double limit, uint64_t lowest, uint64_t highest) {
    uint64_t power = lowest;
    while (power < highest && 2 * (double)power <= limit)
        power *= 2;
    return power;
}

/* Sets the sweep's size from calibration cases that grow until one is long enough to time. */
static bool size_sweep(const Case *test, CaseContext *context, FloatSweep *sweep) {
    /* Some ranges of inputs take several times the mean, and a launch should still end within 100 ms,
     * or a frame. */
    bool has_display = short_launch_ns(context->device);
    const int64_t timeable_ns = has_display ? FRAME_NS / CALIBRATION_GROWTH : NS_PER_MS;
    const double launch_ns = has_display ? 8e6 : 25e6,
                 total_ns = context->device->type == DEVICE_CPU ? 250e6 : 3e9;
    int64_t ns = 0;
    sweep->inputs = sweep->per_launch = sweep->items;
    /* The first may wait for the compiler. */
    if (!run_sweep(test, context, sweep, NULL, &ns))
        return false;
    do {
        sweep->inputs = sweep->per_launch = MIN(sweep->inputs * CALIBRATION_GROWTH, FLOAT_COUNT);
        if (!run_sweep(test, context, sweep, NULL, &ns))
            return false;
    } while (ns < timeable_ns && sweep->inputs < FLOAT_COUNT);
    double per_ns = (double)sweep->inputs / (double)MAX(ns, 1);
    sweep->inputs = power_of_two_within(per_ns * total_ns, sweep->items, FLOAT_COUNT);
    sweep->per_launch = power_of_two_within(per_ns * launch_ns, sweep->items, sweep->inputs);
    return true;
}

/* Keeps the worst result of each subset of the items, which include the worst of all. */
static void keep_worst(const uint32_t *worst, uint64_t items, SweepResult *swept) {
    swept->worst_count = MIN(items, MAX_WORST_RESULTS);
    for (uint64_t item = 0; item < items; item++) {
        WorstResult *entry = &swept->worst[item % MAX_WORST_RESULTS];
        if (worst[ERRORS * items + item] >= entry->error)
            *entry = (WorstResult){worst[ERRORS * items + item], worst[INPUTS * items + item],
                                   worst[RESULTS * items + item]};
    }
}

bool device_sweep_run(const Case *test, CaseContext *context, const FloatOp *operation, SweepResult *swept) {
    /* From 0.5 to 1, the planted bit takes every function's result far out of bounds. */
    FloatSweep sweep = {
        .operation = operation,
        .local = power_of_two_within((double)context_group_size(context, GROUP_SIZE), 1, GROUP_SIZE),
        .start = (uint32_t)context_between(context, 0x3f000000, 0x3f7fffff)};
    sweep.items = power_of_two_within((double)(GROUPS_PER_UNIT * context_group_count(context) * sweep.local),
                                      sweep.local, MAX_ITEMS);
    if (!size_sweep(test, context, &sweep))
        return false;
    /* An item that saw only the planted input would have no worst result. */
    sweep.inputs = MAX(sweep.inputs, 2 * sweep.items);
    uint32_t *worst = xcalloc(PART_COUNT * sweep.items, sizeof *worst);
    int64_t ns;
    bool passed = run_sweep(test, context, &sweep, worst, &ns);
    *swept = (SweepResult){.count = sweep.inputs, .planted = sweep.start};
    if (passed) {
        keep_worst(worst, sweep.items, swept);
        context->record_input(context, swept->worst, sizeof swept->worst);
    }
    free(worst);
    return passed;
}
