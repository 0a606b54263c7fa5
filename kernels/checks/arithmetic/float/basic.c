#include "kernels/checks/arithmetic/float/functions.h"
#include "kernels/checks/arithmetic/float/op_kernel.h"

static void plan_basic_at(Plan *plan, unsigned width) {
    static const struct {
        const char *name;
        const FloatFunction *functions;
    } batches[] = {{"operators", operator_functions},
                   {"rounding", rounding_functions},
                   {"choices", choice_functions},
                   {"relations", relation_functions}};
    OpKernel kernel = {.width = width, .in_shard = width > 1};
    for (Type type = TYPE_HALF; type <= TYPE_DOUBLE; type++) {
        for (size_t i = 0; i < COUNT_OF(batches); i++) {
            op_kernel_begin_batch(&kernel, batches[i].name);
            for (const FloatFunction *function = batches[i].functions; function->name; function++) {
                FloatOp operation = float_op_of(function, type, width);
                if (function_applies(function, type))
                    op_kernel_add_function(&kernel, &operation);
            }
        }
        op_kernel_plan(&kernel, plan);
    }
}

static void plan_basic(Plan *plan) {
    op_kernel_plan_widths(plan, plan_basic_at);
}

const Check arithmetic_float_basics = {
    .name = "arithmetic.float_basics",
    .description =
        "Adding, multiplying, dividing, square roots, fma, rounding, choosing and comparing are as "
        "exact as OpenCL demands in half, float and double, also on zeros, denormals, infinities, "
        "NaNs and ties.",
    .source = "arithmetic/float/operations.cl",
    .plan = plan_basic,
    .make = op_batch_make,
};

static void plan_exact_divide_at(Plan *plan, unsigned width) {
    static const char *const names[] = {"a / b", "1 / a", "sqrt"};
    OpKernel kernel = {.width = width, .options = "-cl-fp32-correctly-rounded-divide-sqrt"};
    op_kernel_begin_batch(&kernel, "divide");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        FloatOp operation = float_op_of(function_named(names[i]), TYPE_FLOAT, width);
        operation.ulps = 0;
        op_kernel_add_function(&kernel, &operation);
    }
    op_kernel_plan(&kernel, plan);
}

static void plan_exact_divide(Plan *plan) {
    if (plan->profile == PROFILE_QUICK)
        plan_exact_divide_at(plan, 1);
    else
        op_kernel_plan_widths(plan, plan_exact_divide_at);
}

const Check arithmetic_exact_divide = {
    .name = "arithmetic.exact_divide",
    .description = "Float division and square root are correctly rounded when a program asks for that.",
    .source = "arithmetic/float/operations.cl",
    .needs = FEATURE_FP32_EXACT_DIVIDE,
    .plan = plan_exact_divide,
    .make = op_batch_make,
};
