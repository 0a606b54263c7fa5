/* The checks that stream each kind of operation through every compute unit. */
#include "kernels/checks/unit/operation_set.h"

#define OPERATIONS(...) ((const Operation[]){__VA_ARGS__, {0}})
#define OF(text)                                                                                             \
    { .code = (text) }
#define ALIKE " give the same bits on every compute unit, for long streams of operands of all magnitudes."

/* mad takes its operands in another order than fma, or a compiler would compute both at once. */
static const Operation float_operations[] = {
    OF("x + z"), OF("x * y"), OF("fma(x, y, z)"), OF("mad(z, y, x)"), OF("x / y"), OF("sqrt(fabs(x))"), {0}};

static const OperationSet fp32 = {"", TYPE_FLOAT, .operations = float_operations};
static const OperationSet fp64 = {"", TYPE_DOUBLE, .needs = FEATURE_FP64, .operations = float_operations};
static const OperationSet fp16 = {"", TYPE_HALF, "half2", .needs = FEATURE_FP16,
                                  .operations = float_operations};
static const OperationSet fp16_in_ptx = {
    "", TYPE_HALF, "uint", "HALVES_IN_PTX",
    .operations = OPERATIONS(OF("add_f16x2(x, z)"), OF("mul_f16x2(x, y)"), OF("fma_f16x2(x, y, z)"))};

static const OperationSet special = {
    "", TYPE_FLOAT,
    .operations =
        OPERATIONS(OF("exp(w)"), OF("log(fabs(x))"), OF("sinpi(w)"), OF("tanh(w)"), OF("rsqrt(fabs(x))"))};
static const OperationSet native = {
    "", TYPE_FLOAT,
    .operations = OPERATIONS(OF("native_sin(w)"), OF("native_cos(w)"), OF("native_exp2(w)"),
                             OF("native_log2(fabs(x))"), OF("native_sqrt(fabs(x))"),
                             OF("native_rsqrt(fabs(z))"), OF("native_recip(x)"), OF("native_divide(z, y)"))};

static const OperationSet float_conversions = {
    "float", TYPE_FLOAT, .switch_on = "STORES_HALVES",
    .operations = OPERATIONS(OF("convert_int_sat(y)"), OF("convert_uint_sat_rte(fabs(y))"),
                             OF("convert_float(as_int(n))"), OF("convert_float(n)"), OF("rint(y)"),
                             OF("float_to_half(y)"), OF("half_to_float(n)"))};
static const OperationSet double_conversions = {
    "double", TYPE_DOUBLE, .needs = FEATURE_FP64,
    .operations = OPERATIONS(OF("convert_long_sat(y)"), OF("convert_double(as_long(n))"),
                             {"convert_float(y)", "as_uint"}, OF("convert_double(as_float((uint)n))"))};

static const OperationSet int32 = {
    "", TYPE_UINT,
    .operations =
        OPERATIONS(OF("x + y"), OF("x * y"), OF("mul_hi(x, y)"), OF("mul_hi(as_int(x), as_int(~z))"),
                   OF("mul24(x & 0xffffffu, z & 0xffffffu)"), OF("x << z"), OF("x >> z"),
                   OF("as_int(~y) >> z"), OF("rotate(y, z)"), OF("popcount(x)"), OF("clz(y)"))};
static const OperationSet int64 = {"", TYPE_ULONG,
                                   .operations = OPERATIONS(OF("x + y"), OF("x * y"), OF("mul_hi(x, z)"),
                                                            OF("x << z"), OF("x >> z"), OF("rotate(y, z)"),
                                                            OF("popcount(x)"), OF("clz(y)"))};

/* Each returns what the one before it left in the cell. */
static const OperationSet atomics = {
    "", TYPE_UINT, .switch_on = "USES_ATOMICS",
    .operations =
        OPERATIONS(OF("atomic_xchg(cell, x)"), OF("atomic_cmpxchg(cell, x ^ (z & 1), y)"),
                   OF("atomic_add(cell, z)"), OF("atomic_max(cell, w)"), OF("atomic_xor(cell, n)"))};

static const OperationSet shuffles = {"", TYPE_UINT, .needs = FEATURE_SUB_GROUPS | FEATURE_SUB_GROUP_SHUFFLE,
                                      .operations =
                                          OPERATIONS(OF("sub_group_shuffle(x, n % get_sub_group_size())"))};
static const OperationSet shuffles_in_ptx = {
    "", TYPE_UINT, .switch_on = "SHUFFLES_IN_PTX",
    .operations =
        OPERATIONS(OF("shfl_idx(x, n & 31)"), OF("shfl_bfly(y, n & 31)"), OF("vote_ballot(z & 1)"))};

static void plan_fp32(Plan *plan) {
    operation_set_plan(plan, &fp32);
}

static void plan_fp64(Plan *plan) {
    operation_set_plan(plan, &fp64);
}

static void plan_fp16(Plan *plan) {
    bool is_ptx = plan->device->limits.compute_capability >= 53;
    operation_set_plan(plan, is_ptx ? &fp16_in_ptx : &fp16);
    plan->variants[0]->build_may_fail = is_ptx;
}

static void plan_special(Plan *plan) {
    operation_set_plan(plan, &special);
}

static void plan_native(Plan *plan) {
    operation_set_plan(plan, &native);
}

static void plan_conversions(Plan *plan) {
    operation_set_plan(plan, &float_conversions);
    operation_set_plan(plan, &double_conversions);
}

static void plan_int32(Plan *plan) {
    operation_set_plan(plan, &int32);
}

static void plan_int64(Plan *plan) {
    operation_set_plan(plan, &int64);
}

static void plan_atomics(Plan *plan) {
    operation_set_plan(plan, &atomics);
}

static void plan_shuffles(Plan *plan) {
    const DeviceLimits *limits = &plan->device->limits;
    operation_set_plan(plan, limits->compute_capability ? &shuffles_in_ptx : &shuffles);
    plan->variants[0]->build_may_fail = limits->compute_capability != 0;
    /* On NVIDIA it keeps the family's options, and so shares the family's program. */
    if (!limits->compute_capability && limits->c_version >= 200)
        plan->variants[0]->options = limits->c_version >= 300 ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
}

const Check unit_fp32 = {
    .name = "unit.fp32",
    .description = "Single-precision add, multiply, fma, mad, divide and square root" ALIKE,
    .plan = plan_fp32,
    OPERATION_SET_CHECK,
};

const Check unit_fp64 = {
    .name = "unit.fp64",
    .description = "Double-precision add, multiply, fma, mad, divide and square root" ALIKE,
    .plan = plan_fp64,
    OPERATION_SET_CHECK,
};

const Check unit_fp16 = {
    .name = "unit.fp16",
    .description = "Half-precision add, multiply, fma and, but on NVIDIA, mad, divide and square root" ALIKE,
    .plan = plan_fp16,
    OPERATION_SET_CHECK,
};

const Check unit_special = {
    .name = "unit.special",
    .description = "exp, log, sinpi, tanh and rsqrt" ALIKE,
    .plan = plan_special,
    OPERATION_SET_CHECK,
};

const Check unit_native = {
    .name = "unit.native",
    .description = "The native_ functions, which the special-function units compute directly," ALIKE,
    .plan = plan_native,
    OPERATION_SET_CHECK,
};

const Check unit_conversions = {
    .name = "unit.conversions",
    .description = "Conversions between integers, halves, floats and doubles" ALIKE,
    .plan = plan_conversions,
    OPERATION_SET_CHECK,
};

const Check unit_int32 = {
    .name = "unit.int32",
    .description = "32-bit add, multiply, mul_hi, mul24, shifts, rotate and bit counts" ALIKE,
    .plan = plan_int32,
    OPERATION_SET_CHECK,
};

const Check unit_int64 = {
    .name = "unit.int64",
    .description = "64-bit add, multiply, mul_hi, shifts, rotate and bit counts" ALIKE,
    .plan = plan_int64,
    OPERATION_SET_CHECK,
};

const Check unit_atomics = {
    .name = "unit.atomics",
    .description = "Atomic functions on local memory" ALIKE,
    .plan = plan_atomics,
    OPERATION_SET_CHECK,
};

const Check unit_shuffles = {
    .name = "unit.shuffles",
    .description = "Shuffles between the lanes of a warp or sub-group" ALIKE,
    .plan = plan_shuffles,
    OPERATION_SET_CHECK,
};
