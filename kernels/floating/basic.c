#include "kernels/floating/functions.h"
#include "kernels/floating/menu.h"

static void plan_basic_at(Plan *plan, unsigned width) {
    static const struct {
        const char *name;
        const Function *functions;
    } batches[] = {{"operators", operator_functions},
                   {"rounding", rounding_functions},
                   {"choices", choice_functions},
                   {"relations", relation_functions}};
    Menu menu = {.width = width, .in_slice = width > 1};
    for (Type type = TYPE_HALF; type <= TYPE_DOUBLE; type++) {
        for (size_t i = 0; i < COUNT_OF(batches); i++) {
            menu_begin_batch(&menu, batches[i].name);
            for (const Function *function = batches[i].functions; function->name; function++) {
                Operation operation = operation_of(function, type, width);
                if (function_applies(function, type))
                    menu_add_function(&menu, &operation);
            }
        }
        menu_plan(&menu, plan);
    }
}

static void plan_basic(Plan *plan) {
    menu_plan_widths(plan, plan_basic_at);
}

const Check arithmetic_float_basics = {
    .name = "arithmetic.float_basics",
    .description =
        "Adding, multiplying, dividing, square roots, fma, rounding, choosing and comparing are as "
        "exact as OpenCL demands in half, float and double, also on zeros, denormals, infinities, "
        "NaNs and ties.",
    .source = "floating/operations.cl",
    .plan = plan_basic,
    .make = batch_make,
};

static void plan_exact_divide_at(Plan *plan, unsigned width) {
    static const char *const names[] = {"a / b", "1 / a", "sqrt"};
    Menu menu = {.width = width, .options = "-cl-fp32-correctly-rounded-divide-sqrt"};
    menu_begin_batch(&menu, "divide");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Operation operation = operation_of(function_named(names[i]), TYPE_FLOAT, width);
        operation.ulps = 0;
        menu_add_function(&menu, &operation);
    }
    menu_plan(&menu, plan);
}

static void plan_exact_divide(Plan *plan) {
    if (plan->profile == PROFILE_QUICK)
        plan_exact_divide_at(plan, 1);
    else
        menu_plan_widths(plan, plan_exact_divide_at);
}

const Check arithmetic_exact_divide = {
    .name = "arithmetic.exact_divide",
    .description = "Float division and square root are correctly rounded when a program asks for that.",
    .source = "floating/operations.cl",
    .needs = FEATURE_FP32_EXACT_DIVIDE,
    .plan = plan_exact_divide,
    .make = batch_make,
};
