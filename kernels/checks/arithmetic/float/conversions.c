#include <stdio.h>

#include "kernels/checks/arithmetic/float/functions.h"
#include "kernels/checks/arithmetic/float/op_kernel.h"

/* A kernel takes no more type pairs once it has this many operations. Rusticl miscompiles much longer
 * switches, which would hide every conversion in them. */
enum { KERNEL_OPERATIONS = 56, PAIR_COUNT = TYPE_COUNT * TYPE_COUNT };

static FloatOp conversion(Type to, Type from, unsigned width, bool saturates) {
    return (FloatOp){.function = &conversion_function,
                     .result = to,
                     .operands = {from},
                     .width = width,
                     .rounding = type_is_float(to) ? ROUND_NEAREST : ROUND_TO_ZERO,
                     .saturates = saturates};
}

static void add_call(OpKernel *kernel, FloatOp operation, const char *suffix) {
    const char *to = type_name(operation.result);
    snprintf(operation.name, sizeof operation.name, "convert_%s%s%s%s", to, width_suffix(operation.width),
             operation.saturates ? "_sat" : "", suffix);
    op_kernel_add(kernel, &operation, "STORE(%s, %s(LOAD(%s, first)))", to, operation.name,
                  type_name(operation.operands[0]));
}

static void add_modes(OpKernel *kernel, FloatOp operation) {
    add_call(kernel, operation, "");
    /* Between integers a rounding mode changes nothing, so scalars suffice to show that it is accepted. */
    if (kernel->width > 1 && !type_is_float(operation.result) && !type_is_float(operation.operands[0]))
        return;
    for (operation.rounding = ROUND_NEAREST; operation.rounding <= ROUND_DOWN; operation.rounding++)
        add_call(kernel, operation, rounding_suffix(operation.rounding));
}

static void add_pair(OpKernel *kernel, Type to, Type from) {
    FloatOp plain = conversion(to, from, kernel->width, false);
    op_kernel_begin_batch(kernel, type_name(to));
    add_modes(kernel, plain);
    if (!type_is_float(to))
        add_modes(kernel, conversion(to, from, kernel->width, true));
    if (kernel->width == 1) {
        snprintf(plain.name, sizeof plain.name, "(%s)a", type_name(to));
        op_kernel_add(kernel, &plain, "STORE(%s, (%s)LOAD(%s, first))", type_name(to), type_name(to),
                      type_name(from));
    }
}

/* The pairs that programs use most, and that drivers have got wrong most. */
static bool is_always_taken(Type to, Type from) {
    static const Type pairs[][2] = {
        {TYPE_INT, TYPE_FLOAT},   {TYPE_UINT, TYPE_FLOAT},   {TYPE_UCHAR, TYPE_FLOAT},
        {TYPE_LONG, TYPE_FLOAT},  {TYPE_FLOAT, TYPE_INT},    {TYPE_FLOAT, TYPE_UINT},
        {TYPE_FLOAT, TYPE_LONG},  {TYPE_FLOAT, TYPE_ULONG},  {TYPE_UCHAR, TYPE_INT},
        {TYPE_INT, TYPE_LONG},    {TYPE_FLOAT, TYPE_DOUBLE}, {TYPE_INT, TYPE_DOUBLE},
        {TYPE_DOUBLE, TYPE_LONG}, {TYPE_CHAR, TYPE_INT},     {TYPE_SHORT, TYPE_INT},
        {TYPE_UINT, TYPE_INT},    {TYPE_INT, TYPE_UINT},     {TYPE_SHORT, TYPE_FLOAT},
        {TYPE_ULONG, TYPE_FLOAT}, {TYPE_LONG, TYPE_DOUBLE},  {TYPE_DOUBLE, TYPE_FLOAT},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] == to && pairs[i][1] == from)
            return true;
    return false;
}

/* A kernel is skipped as a whole, so pairs that need half or double support get kernels of their own. */
static size_t op_kernel_number(Type to, Type from) {
    return to == TYPE_HALF || from == TYPE_HALF       ? (to == TYPE_DOUBLE || from == TYPE_DOUBLE ? 0 : 1)
           : to == TYPE_DOUBLE || from == TYPE_DOUBLE ? 2
                                                      : 3;
}

static void plan_pairs(Plan *plan, unsigned width, bool in_shard) {
    OpKernel kernels[4];
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        kernels[i] = (OpKernel){.width = width, .in_shard = in_shard};
    for (unsigned pair = 0; pair < PAIR_COUNT; pair++) {
        Type from = pair / TYPE_COUNT, to = pair % TYPE_COUNT;
        bool fixed = width == 1 && is_always_taken(to, from);
        bool taken = plan_takes(plan, pair * SHARD_COUNT / PAIR_COUNT) ||
                     (width > 1 && to == TYPE_INT && from == TYPE_FLOAT);
        if (in_shard ? fixed || !taken : !fixed)
            continue;
        OpKernel *kernel = &kernels[op_kernel_number(to, from)];
        add_pair(kernel, to, from);
        if (kernel->operation_count >= KERNEL_OPERATIONS)
            op_kernel_plan(kernel, plan);
    }
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        op_kernel_plan(&kernels[i], plan);
}

static void plan_conversions(Plan *plan) {
    plan_pairs(plan, 1, false);
    plan_pairs(plan, 1, true);
    for (size_t i = 0; i < VECTOR_WIDTH_COUNT; i++)
        if (plan->profile != PROFILE_QUICK || vector_widths[i] == plan_width(plan))
            plan_pairs(plan, vector_widths[i], true);
}

const Check arithmetic_conversions = {
    .name = "arithmetic.conversions",
    .description = "Conversions between all integer and floating types are right in every rounding mode, "
                   "with and without saturation. A variant names the result's type first.",
    .source = "arithmetic/float/operations.cl",
    .plan = plan_conversions,
    .make = op_batch_make,
};

static void plan_nans_at(Plan *plan, unsigned width) {
    OpKernel kernel = {.width = width, .inputs = INPUTS_NANS};
    for (Type from = TYPE_HALF; from <= TYPE_DOUBLE; from++) {
        for (Type to = TYPE_CHAR; to <= TYPE_ULONG; to++) {
            FloatOp operation = conversion(to, from, width, true);
            operation.function = &nan_conversion_function;
            op_kernel_begin_batch(&kernel, type_name(to));
            if (plan->profile == PROFILE_QUICK)
                add_call(&kernel, operation, "");
            else
                add_modes(&kernel, operation);
        }
        op_kernel_plan(&kernel, plan);
    }
}

static void plan_nans(Plan *plan) {
    plan_nans_at(plan, 1);
    if (plan->profile != PROFILE_QUICK)
        plan_nans_at(plan, 2);
}

const Check arithmetic_saturated_nan = {
    .name = "arithmetic.saturated_nan",
    .description = "A saturating conversion to an integer turns NaN into 0.",
    .source = "arithmetic/float/operations.cl",
    .plan = plan_nans,
    .make = op_batch_make,
};
