#include <string.h>

#include "kernels/checks/arithmetic/float/functions.h"
#include "kernels/checks/arithmetic/float/op_kernel.h"

/* Vectors take several times as long to build, so only `deep` has them, and at one width. */
enum { VECTOR_WIDTH = 4 };

static const FloatFunction *const lists[] = {trigonometric_functions, exponential_functions, power_functions,
                                             special_functions,       part_functions,        common_functions,
                                             reduced_functions};

/* Counts through all the lists; NULL past the last. */
static const FloatFunction *function_at(size_t index) {
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const FloatFunction *function = lists[i]; function->name; function++)
            if (index-- == 0)
                return function;
    return NULL;
}

static void add_function(OpKernel *kernel, const FloatFunction *function, Type type) {
    if (!function_applies(function, type))
        return;
    FloatOp operation = float_op_of(function, type, kernel->width);
    op_kernel_begin_batch(kernel, function->name);
    op_kernel_add_function(kernel, &operation);
}

/* The functions of a shard share a kernel for each type. */
static void plan_shard(Plan *plan, size_t shard, unsigned width) {
    OpKernel kernel = {.width = width, .in_shard = true};
    for (Type type = TYPE_HALF; type <= TYPE_DOUBLE; type++) {
        for (size_t i = shard; function_at(i); i += SHARD_COUNT)
            add_function(&kernel, function_at(i), type);
        op_kernel_plan(&kernel, plan);
    }
}

static void plan_math(Plan *plan) {
    for (size_t shard = 0; shard < SHARD_COUNT; shard++) {
        if (plan_takes(plan, shard))
            plan_shard(plan, shard, 1);
        if (plan->profile != PROFILE_QUICK)
            plan_shard(plan, shard, VECTOR_WIDTH);
    }
}

const Check arithmetic_math = {
    .name = "arithmetic.math",
    .description =
        "The math and common built-ins stay within OpenCL's error limits in half, float and double, "
        "and give the prescribed results for special values. The quick profile takes a few of them.",
    .source = "arithmetic/float/operations.cl",
    .plan = plan_math,
    .make = op_batch_make,
};

static bool takes_number_apart(const FloatFunction *function) {
    static const char *const prefixes[] = {"frexp", "modf", "fract", "ldexp", "logb", "ilogb"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(function->name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

/* A CPU's library has code of its own for each width. A GPU's repeats the scalar code, which is slow to
 * build. */
static void plan_denormals(Plan *plan) {
    enum { KERNEL_FUNCTIONS = 24 };
    for (size_t w = 0; w < VECTOR_WIDTH_COUNT; w++)
        for (Type type = TYPE_HALF; type <= TYPE_DOUBLE; type++) {
            OpKernel kernel = {.width = vector_widths[w], .in_shard = true, .inputs = INPUTS_DENORMALS};
            for (size_t i = 0; function_at(i); i++) {
                if (plan->device->type == DEVICE_CPU || takes_number_apart(function_at(i)))
                    add_function(&kernel, function_at(i), type);
                if (kernel.operation_count == KERNEL_FUNCTIONS || !function_at(i + 1))
                    op_kernel_plan(&kernel, plan);
            }
        }
}

const Check arithmetic_math_denormals = {
    .name = "arithmetic.math_denormals",
    .description = "The math built-ins and their second results are right for denormals at every vector "
                   "width. On a GPU it takes only those that take a number apart, such as frexp.",
    .source = "arithmetic/float/operations.cl",
    .from = PROFILE_DEEP,
    .plan = plan_denormals,
    .make = op_batch_make,
};

static void plan_everyday(Plan *plan) {
    enum { IN_DOUBLE = 5 };
    static const char *const names[] = {"sin",   "cos",   "exp",       "log",   "pow",   "rsqrt", "tan",
                                        "atan2", "exp2",  "log2",      "log10", "log1p", "tanh",  "hypot",
                                        "fmod",  "ldexp", "nextafter", "min",   "max",   "clamp"};
    OpKernel kernel = {.width = 1};
    for (Type type = TYPE_FLOAT; type <= TYPE_DOUBLE; type++) {
        for (size_t i = 0; i < (type == TYPE_DOUBLE ? IN_DOUBLE : COUNT_OF(names)); i++)
            add_function(&kernel, function_named(names[i]), type);
        op_kernel_plan(&kernel, plan);
    }
}

const Check arithmetic_math_everyday = {
    .name = "arithmetic.math_everyday",
    .description = "The 20 most used math built-ins stay within their error limits in float, and sin, cos, "
                   "exp, log and pow in double too, whatever the seed.",
    .source = "arithmetic/float/operations.cl",
    .plan = plan_everyday,
    .make = op_batch_make,
};
