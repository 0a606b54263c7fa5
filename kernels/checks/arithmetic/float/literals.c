#include <math.h>
#include <stdio.h>
#include <string.h>

#include "kernels/checks/arithmetic/float/functions.h"
#include "kernels/checks/arithmetic/float/op_kernel.h"

typedef struct {
    const char *function;
    double operands[MAX_OPERANDS];
} Expression;

/* Stands for an operand that is loaded. */
#define LOADED 12345.0

/* Each tempts the compiler into a rewrite that is wrong for some operand, such as a + 0 to a, or a / 3 to a *
 * (1 / 3). */
static const Expression mixed[] = {
    {"a + b", {LOADED, 0.0}},   {"a + b", {LOADED, -0.0}},        {"a + b", {LOADED, 0.1}},
    {"a - b", {LOADED, -0.0}},  {"a - b", {LOADED, INFINITY}},    {"a * b", {LOADED, 0.0}},
    {"a * b", {LOADED, -1}},    {"a * b", {LOADED, 2}},           {"a * b", {LOADED, 0.1}},
    {"a / b", {LOADED, 0.0}},   {"a / b", {LOADED, 3}},           {"a / b", {LOADED, 4}},
    {"a / b", {LOADED, 10}},    {"fma", {LOADED, 0.0, 1}},        {"fma", {LOADED, 1, 0.0}},
    {"fma", {LOADED, 0.1, -1}}, {"a * b + c", {LOADED, 0.1, -1}}, {"fmin", {LOADED, NAN}},
    {"fmax", {LOADED, 1}},      {"copysign", {LOADED, -0.0}},
};

static const Expression literal_first[] = {
    {"a - b", {0.0, LOADED}},
    {"a - b", {-0.0, LOADED}},
    {"a / b", {0.0, LOADED}},
    {"a / b", {-1, LOADED}},
};

/* The compiler works these out itself, with other code than the device's. */
static const Expression folded[] = {
    {"a + b", {0.1, 0.2}},
    {"a + b", {1, 0x1p-24}},
    {"a + b", {1, 0x1.8p-52}},
    {"a + b", {-0.0, -0.0}},
    {"a - b", {INFINITY, INFINITY}},
    {"a * b", {0x1p-126, 0.3}},
    {"a * b", {0x1p127, -2}},
    {"a / b", {1, 3}},
    {"a / b", {1, -0.0}},
    {"fma", {0.1, 10, -1}},
    {"a * b + c", {0.1, 10, -1}},
    {"sqrt", {2}},
    {"rint", {2.5}},
    {"round", {-2.5}},
    {"ceil", {-0.5}},
    {"floor", {-0.5}},
    {"fmin", {NAN, 1}},
};

static void add_batch(OpKernel *kernel, Type type, const char *name, const Expression *expressions,
                      size_t count) {
    op_kernel_begin_batch(kernel, name);
    for (const Expression *expression = expressions; expression < expressions + count; expression++) {
        FloatOp operation = float_op_of(function_named(expression->function), type, 1);
        for (unsigned i = 0; i < operation.function->arity; i++) {
            size_t length = strlen(operation.name);
            operation.is_literal[i] = expression->operands[i] != LOADED;
            operation.literals[i] = type_from_double(type, expression->operands[i]);
            if (operation.is_literal[i])
                snprintf(operation.name + length, sizeof operation.name - length, ", literal %c = %g",
                         'a' + i, expression->operands[i]);
        }
        op_kernel_add_function(kernel, &operation);
    }
}

static void plan(Plan *plan) {
    /* A wrong rewriting shows at the edges. */
    OpKernel kernel = {.width = 1, .inputs = INPUTS_EDGES};
    for (Type type = TYPE_HALF; type <= TYPE_DOUBLE; type++) {
        add_batch(&kernel, type, "literal_last", mixed, COUNT_OF(mixed));
        add_batch(&kernel, type, "literal_first", literal_first, COUNT_OF(literal_first));
        add_batch(&kernel, type, "folded", folded, COUNT_OF(folded));
        op_kernel_plan(&kernel, plan);
    }
}

const Check arithmetic_float_literals = {
    .name = "arithmetic.float_literals",
    .description =
        "Floating-point arithmetic on literals, which the compiler folds or rewrites, obeys the same "
        "rules as that on run-time operands.",
    .source = "arithmetic/float/operations.cl",
    .plan = plan,
    .make = op_batch_make,
};
