#include "kernels/floating/functions.h"
#include "kernels/floating/menu.h"

/* Vectors take several times as long to build, so only `deep` has them, and at one width. */
enum { VECTOR_WIDTH = 4 };

static const Function *const lists[] = {trigonometric_functions, exponential_functions, power_functions,
                                        special_functions,       part_functions,        common_functions,
                                        reduced_functions};

/* Counts through all the lists; NULL past the last. */
static const Function *function_at(size_t index) {
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const Function *function = lists[i]; function->name; function++)
            if (index-- == 0)
                return function;
    return NULL;
}

static void add_function(Menu *menu, const Function *function, Type type) {
    if (!function_applies(function, type))
        return;
    Operation operation = operation_of(function, type, menu->width);
    menu_begin_batch(menu, function->name);
    menu_add_function(menu, &operation);
}

/* The functions of a slice share a kernel for each type. */
static void plan_slice(Plan *plan, size_t slice, unsigned width) {
    Menu menu = {.width = width, .in_slice = true};
    for (Type type = TYPE_HALF; type <= TYPE_DOUBLE; type++) {
        for (size_t i = slice; function_at(i); i += SLICE_COUNT)
            add_function(&menu, function_at(i), type);
        menu_plan(&menu, plan);
    }
}

static void plan_math(Plan *plan) {
    for (size_t slice = 0; slice < SLICE_COUNT; slice++) {
        if (plan_takes(plan, slice))
            plan_slice(plan, slice, 1);
        if (plan->profile != PROFILE_QUICK)
            plan_slice(plan, slice, VECTOR_WIDTH);
    }
}

const Check arithmetic_math = {
    .name = "arithmetic.math",
    .description =
        "The math and common built-ins stay within OpenCL's error limits in half, float and double, "
        "and give the prescribed results for special values. The quick profile takes a few of them.",
    .source = "floating/operations.cl",
    .plan = plan_math,
    .make = batch_make,
};

static void plan_everyday(Plan *plan) {
    enum { IN_DOUBLE = 5 };
    static const char *const names[] = {"sin",   "cos",   "exp",       "log",   "pow",   "rsqrt", "tan",
                                        "atan2", "exp2",  "log2",      "log10", "log1p", "tanh",  "hypot",
                                        "fmod",  "ldexp", "nextafter", "min",   "max",   "clamp"};
    Menu menu = {.width = 1};
    for (Type type = TYPE_FLOAT; type <= TYPE_DOUBLE; type++) {
        for (size_t i = 0; i < (type == TYPE_DOUBLE ? IN_DOUBLE : COUNT_OF(names)); i++)
            add_function(&menu, function_named(names[i]), type);
        menu_plan(&menu, plan);
    }
}

const Check arithmetic_math_everyday = {
    .name = "arithmetic.math_everyday",
    .description = "The 20 most used math built-ins stay within their error limits in float, and sin, cos, "
                   "exp, log and pow in double too, whatever the seed.",
    .source = "floating/operations.cl",
    .plan = plan_everyday,
    .make = batch_make,
};
