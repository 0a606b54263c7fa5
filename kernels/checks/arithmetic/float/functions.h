/* The floating-point operators and built-ins, with the full profile's limits. Each list ends in a row
 * with no name. */
#pragma once

#include "kernels/checks/arithmetic/float/float_op.h"

extern const FloatFunction operator_functions[], rounding_functions[], choice_functions[],
    relation_functions[];
extern const FloatFunction trigonometric_functions[], exponential_functions[], power_functions[],
    special_functions[], part_functions[], common_functions[], reduced_functions[];

/* Aborts if there is none. */
const FloatFunction *function_named(const char *name);

/* Conversions, which take their types and modes from the FloatOp. */
extern const FloatFunction conversion_function, nan_conversion_function, half_storage_function;
/* "_rte" and so on. */
const char *rounding_suffix(Rounding rounding);
