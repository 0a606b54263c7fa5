#include <stdio.h>

#include "kernels/checks/arithmetic/float/functions.h"
#include "kernels/checks/arithmetic/float/op_kernel.h"

static FloatOp storage_operation(Type to, Type from, unsigned width, const char *verb, const char *suffix) {
    FloatOp operation = {
        .function = &half_storage_function, .result = to, .operands = {from}, .width = width};
    snprintf(operation.name, sizeof operation.name, "%s_half%s%s", verb, width_suffix(width), suffix);
    return operation;
}

/* The aligned forms exist for vectors, and would leave gaps between vectors of three. */
static bool has_aligned_form(unsigned width) {
    return width > 1 && width != 3;
}

static void add_load(OpKernel *kernel, const char *verb) {
    FloatOp operation = storage_operation(TYPE_FLOAT, TYPE_HALF, kernel->width, verb, "");
    op_kernel_add(kernel, &operation, "STORE(float, %s(item, (global const half *)first))", operation.name);
}

static void add_store(OpKernel *kernel, Type from, const char *verb, Rounding rounding, const char *suffix) {
    FloatOp operation = storage_operation(TYPE_HALF, from, kernel->width, verb, suffix);
    operation.rounding = rounding;
    op_kernel_add(kernel, &operation, "%s(LOAD(%s, first), place, (global half *)out)", operation.name,
                  type_name(from));
}

static void add_stores(OpKernel *kernel, Type from) {
    op_kernel_begin_batch(kernel, "store");
    add_store(kernel, from, "vstore", ROUND_NEAREST, "");
    for (Rounding rounding = ROUND_NEAREST; rounding <= ROUND_DOWN; rounding++)
        add_store(kernel, from, "vstore", rounding, rounding_suffix(rounding));
    if (has_aligned_form(kernel->width))
        add_store(kernel, from, "vstorea", ROUND_NEAREST, "");
}

static void plan_at(Plan *plan, unsigned width) {
    OpKernel kernel = {.width = width, .in_shard = width > 1};
    op_kernel_begin_batch(&kernel, "load");
    add_load(&kernel, "vload");
    if (has_aligned_form(width))
        add_load(&kernel, "vloada");
    add_stores(&kernel, TYPE_FLOAT);
    op_kernel_plan(&kernel, plan);
    if (width == 1 || plan->profile != PROFILE_QUICK)
        add_stores(&kernel, TYPE_DOUBLE);
    op_kernel_plan(&kernel, plan);
}

static void plan(Plan *plan) {
    op_kernel_plan_widths(plan, plan_at);
}

const Check arithmetic_half_storage = {
    .name = "arithmetic.half_storage",
    .description = "vload_half reads 16-bit floats exactly, and vstore_half rounds to them in each mode.",
    .source = "arithmetic/float/operations.cl",
    .plan = plan,
    .make = op_batch_make,
};
