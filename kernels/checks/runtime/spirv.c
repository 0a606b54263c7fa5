/* The module is written here, so that building gpuvet needs no SPIR-V compiler. */
#include "common/case/build_method.h"
#include "kernels/checks/runtime/spirv_writer.h"
#include "kernels/harness/check.h"

enum { GROUP = 64 };

/* Operands, from the SPIR-V specification. */
enum { CAPABILITY_ADDRESSES = 4, CAPABILITY_LINKAGE = 5, CAPABILITY_KERNEL = 6, CAPABILITY_INT64 = 11 };
enum {
    PHYSICAL_32 = 1,
    PHYSICAL_64 = 2,
    MEMORY_OPENCL = 2,
    MODEL_KERNEL = 6,
    SOURCE_OPENCL_C = 3,
    OPENCL_1_2 = 102000
};
enum { STORAGE_INPUT = 1, STORAGE_LOCAL = 4, STORAGE_GLOBAL = 5 };
enum { DECORATION_BUILT_IN = 11, DECORATION_CONSTANT = 22, DECORATION_LINKAGE = 41, LINKAGE_IMPORT = 1 };
enum { BUILT_IN_LOCAL_ID = 27, BUILT_IN_GLOBAL_ID = 28, SCOPE_GROUP = 2, ORDER_LOCAL_MEMORY = 0x110 };
enum { STD_U_ADD_SAT = 144, STD_S_MAX = 156, STD_ROTATE = 161, STD_U_MUL_HI = 203 };

/* The ids that are used before their definitions, or in several functions. */
enum {
    ID_STD = 1,
    ID_KERNEL,
    ID_HELPER,
    ID_GLOBAL_ID,
    ID_LOCAL_ID,
    ID_SHARED,
    ID_VOID,
    ID_BOOL,
    ID_UINT,
    ID_FLOAT,
    ID_ULONG,
    ID_SIZE_3,
    ID_ARRAY,
    ID_INPUT_POINTER,
    ID_GLOBAL_POINTER,
    ID_LOCAL_POINTER,
    ID_ARRAY_POINTER,
    ID_KERNEL_TYPE,
    ID_HELPER_TYPE,
    ID_0,
    ID_1,
    ID_3,
    ID_15,
    ID_GROUP,
    ID_SCOPE,
    ID_ORDER,
    ID_3_FLOAT,
    FIXED_IDS = ID_3_FLOAT,
};

/* `small` is from 1 to 16, and serves as a divisor, a shift or a count. */
typedef struct {
    uint32_t a, b, small, neighbour;
} Operands;

#define BINARY_OPERATIONS(X)                                                                                 \
    X(OpIAdd, b, x + y)                                                                                      \
    X(OpISub, b, x - y)                                                                                      \
    X(OpIMul, b, x *y)                                                                                       \
    X(OpBitwiseXor, b, x ^ y)                                                                                \
    X(OpUDiv, small, x / y)                                                                                  \
    X(OpUMod, small, x % y)                                                                                  \
    X(OpSDiv, small, (int32_t)x / (int32_t)y)                                                                \
    X(OpSRem, small, (int32_t)x % (int32_t)y)                                                                \
    X(OpSMod, small, ((int32_t)x % (int32_t)y + (int32_t)y) % (int32_t)y)                                    \
    X(OpShiftLeftLogical, small, x << y)                                                                     \
    X(OpShiftRightLogical, small, x >> y)                                                                    \
    X(OpShiftRightArithmetic, small, x >> y | (x >> 31 ? ~(UINT32_MAX >> y) : 0))

#define BUILT_INS(X)                                                                                         \
    X(STD_U_ADD_SAT, "u_add_sat", x + y < x ? UINT32_MAX : x + y)                                            \
    X(STD_S_MAX, "s_max", (int32_t)x > (int32_t)y ? x : y)                                                   \
    X(STD_ROTATE, "rotate", x << y % 32 | x >> (32 - y % 32) % 32)                                           \
    X(STD_U_MUL_HI, "u_mul_hi", (uint64_t)x *y >> 32)

#define OPERATION_NAME(op, second, value) #op,
#define BUILT_IN_NAME(number, name, value) name,
static const char *const fields[] = {BINARY_OPERATIONS(OPERATION_NAME) BUILT_INS(BUILT_IN_NAME) "OpSelect",
                                     "OpFMul", "a loop in a function", "local memory"};

/* In the order of the fields. */
static void compute(Operands given, uint32_t *results) {
    uint32_t x = given.a, y;
#define COMPUTE_OPERATION(op, second, value) y = given.second, *results++ = (uint32_t)(value);
#define COMPUTE_BUILT_IN(number, name, value) y = given.b, *results++ = (uint32_t)(value);
    BINARY_OPERATIONS(COMPUTE_OPERATION)
    BUILT_INS(COMPUTE_BUILT_IN)
    *results++ = (int32_t)given.a < (int32_t)given.b ? given.a : given.b;
    *results++ = 3 * given.small;
    for (uint32_t trip = 0; trip < given.small; trip++)
        x = 3 * x + trip;
    *results++ = x;
    *results = given.neighbour;
}

static void add_built_in_variable(SpirvWriter *writer, uint32_t id, uint32_t built_in, const char *name) {
    SPIRV(writer, OpDecorate, id, DECORATION_BUILT_IN, built_in);
    SPIRV(writer, OpDecorate, id, DECORATION_CONSTANT);
    SPIRV_NAMED(writer, OpDecorate, name, 2, id, DECORATION_LINKAGE, LINKAGE_IMPORT);
}

static void add_head(SpirvWriter *writer, bool is_wide) {
    SPIRV(writer, OpCapability, CAPABILITY_ADDRESSES);
    SPIRV(writer, OpCapability, CAPABILITY_LINKAGE);
    SPIRV(writer, OpCapability, CAPABILITY_KERNEL);
    if (is_wide)
        SPIRV(writer, OpCapability, CAPABILITY_INT64);
    SPIRV_NAMED(writer, OpExtInstImport, "OpenCL.std", 1, ID_STD);
    SPIRV(writer, OpMemoryModel, is_wide ? PHYSICAL_64 : PHYSICAL_32, MEMORY_OPENCL);
    SPIRV_NAMED(writer, OpEntryPoint, "compute", 2, MODEL_KERNEL, ID_KERNEL, ID_GLOBAL_ID, ID_LOCAL_ID);
    SPIRV(writer, OpSource, SOURCE_OPENCL_C, OPENCL_1_2);
    add_built_in_variable(writer, ID_GLOBAL_ID, BUILT_IN_GLOBAL_ID, "__spirv_BuiltInGlobalInvocationId");
    add_built_in_variable(writer, ID_LOCAL_ID, BUILT_IN_LOCAL_ID, "__spirv_BuiltInLocalInvocationId");
}

static void add_declarations(SpirvWriter *writer, bool is_wide) {
    static const uint32_t constants[][2] = {{ID_0, 0},
                                            {ID_1, 1},
                                            {ID_3, 3},
                                            {ID_15, 15},
                                            {ID_GROUP, GROUP},
                                            {ID_SCOPE, SCOPE_GROUP},
                                            {ID_ORDER, ORDER_LOCAL_MEMORY}};
    SPIRV(writer, OpTypeVoid, ID_VOID);
    SPIRV(writer, OpTypeBool, ID_BOOL);
    SPIRV(writer, OpTypeInt, ID_UINT, 32, 0);
    SPIRV(writer, OpTypeFloat, ID_FLOAT, 32);
    if (is_wide)
        SPIRV(writer, OpTypeInt, ID_ULONG, 64, 0);
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        SPIRV(writer, OpConstant, ID_UINT, constants[i][0], constants[i][1]);
    SPIRV(writer, OpConstant, ID_FLOAT, ID_3_FLOAT, (uint32_t)type_from_double(TYPE_FLOAT, 3));
    SPIRV(writer, OpTypeVector, ID_SIZE_3, is_wide ? ID_ULONG : ID_UINT, 3);
    SPIRV(writer, OpTypeArray, ID_ARRAY, ID_UINT, ID_GROUP);
    SPIRV(writer, OpTypePointer, ID_INPUT_POINTER, STORAGE_INPUT, ID_SIZE_3);
    SPIRV(writer, OpTypePointer, ID_GLOBAL_POINTER, STORAGE_GLOBAL, ID_UINT);
    SPIRV(writer, OpTypePointer, ID_LOCAL_POINTER, STORAGE_LOCAL, ID_UINT);
    SPIRV(writer, OpTypePointer, ID_ARRAY_POINTER, STORAGE_LOCAL, ID_ARRAY);
    SPIRV(writer, OpTypeFunction, ID_KERNEL_TYPE, ID_VOID, ID_GLOBAL_POINTER, ID_GLOBAL_POINTER,
          ID_GLOBAL_POINTER, ID_UINT);
    SPIRV(writer, OpTypeFunction, ID_HELPER_TYPE, ID_UINT, ID_UINT, ID_UINT);
    SPIRV(writer, OpVariable, ID_INPUT_POINTER, ID_GLOBAL_ID, STORAGE_INPUT);
    SPIRV(writer, OpVariable, ID_INPUT_POINTER, ID_LOCAL_ID, STORAGE_INPUT);
    SPIRV(writer, OpVariable, ID_ARRAY_POINTER, ID_SHARED, STORAGE_LOCAL);
}

/* The loop of compute(). It has at least one trip. */
static void add_helper(SpirvWriter *writer) {
    SPIRV(writer, OpFunction, ID_UINT, ID_HELPER, 0, ID_HELPER_TYPE);
    uint32_t start = SPIRV_VALUE(writer, OpFunctionParameter, ID_UINT),
             trips = SPIRV_VALUE(writer, OpFunctionParameter, ID_UINT);
    uint32_t entry = spirv_id(writer), body = spirv_id(writer), end = spirv_id(writer);
    uint32_t next_value = spirv_id(writer), next_trip = spirv_id(writer);
    SPIRV(writer, OpLabel, entry);
    SPIRV(writer, OpBranch, body);
    SPIRV(writer, OpLabel, body);
    uint32_t value = SPIRV_VALUE(writer, OpPhi, ID_UINT, start, entry, next_value, body);
    uint32_t trip = SPIRV_VALUE(writer, OpPhi, ID_UINT, ID_0, entry, next_trip, body);
    uint32_t tripled = SPIRV_VALUE(writer, OpIMul, ID_UINT, value, ID_3);
    SPIRV(writer, OpIAdd, ID_UINT, next_value, tripled, trip);
    SPIRV(writer, OpIAdd, ID_UINT, next_trip, trip, ID_1);
    uint32_t goes_on = SPIRV_VALUE(writer, OpULessThan, ID_BOOL, next_trip, trips);
    SPIRV(writer, OpBranchConditional, goes_on, body, end);
    SPIRV(writer, OpLabel, end);
    SPIRV(writer, OpReturnValue, next_value);
    SPIRV_BARE(writer, OpFunctionEnd);
}

static uint32_t load_id(SpirvWriter *writer, uint32_t variable, bool is_wide) {
    uint32_t ids = SPIRV_VALUE(writer, OpLoad, ID_SIZE_3, variable);
    uint32_t id = SPIRV_VALUE(writer, OpCompositeExtract, is_wide ? ID_ULONG : ID_UINT, ids, 0);
    return is_wide ? SPIRV_VALUE(writer, OpUConvert, ID_UINT, id) : id;
}

static uint32_t load_element(SpirvWriter *writer, uint32_t array, uint32_t index) {
    uint32_t place = SPIRV_VALUE(writer, OpInBoundsPtrAccessChain, ID_GLOBAL_POINTER, array, index);
    return SPIRV_VALUE(writer, OpLoad, ID_UINT, place);
}

/* Items 0 and 1 swap their values, and so on. */
static uint32_t swap_with_neighbour(SpirvWriter *writer, uint32_t value, bool is_wide) {
    uint32_t own = load_id(writer, ID_LOCAL_ID, is_wide),
             other = SPIRV_VALUE(writer, OpBitwiseXor, ID_UINT, own, ID_1);
    uint32_t place = SPIRV_VALUE(writer, OpInBoundsPtrAccessChain, ID_LOCAL_POINTER, ID_SHARED, ID_0, own);
    SPIRV(writer, OpStore, place, value);
    SPIRV(writer, OpControlBarrier, ID_SCOPE, ID_SCOPE, ID_ORDER);
    place = SPIRV_VALUE(writer, OpInBoundsPtrAccessChain, ID_LOCAL_POINTER, ID_SHARED, ID_0, other);
    return SPIRV_VALUE(writer, OpLoad, ID_UINT, place);
}

/* As compute(), but on ids. */
static void add_operations(SpirvWriter *writer, Operands given, uint32_t *results) {
#define ADD_OPERATION(op, second, value) *results++ = SPIRV_VALUE(writer, op, ID_UINT, given.a, given.second);
#define ADD_BUILT_IN(number, name, value)                                                                    \
    *results++ = SPIRV_VALUE(writer, OpExtInst, ID_UINT, ID_STD, number, given.a, given.b);
    BINARY_OPERATIONS(ADD_OPERATION)
    BUILT_INS(ADD_BUILT_IN)
    uint32_t is_less = SPIRV_VALUE(writer, OpSLessThan, ID_BOOL, given.a, given.b);
    *results++ = SPIRV_VALUE(writer, OpSelect, ID_UINT, is_less, given.a, given.b);
    uint32_t real = SPIRV_VALUE(writer, OpConvertUToF, ID_FLOAT, given.small);
    uint32_t product = SPIRV_VALUE(writer, OpFMul, ID_FLOAT, real, ID_3_FLOAT);
    *results++ = SPIRV_VALUE(writer, OpConvertFToU, ID_UINT, product);
    *results++ = SPIRV_VALUE(writer, OpFunctionCall, ID_UINT, ID_HELPER, given.a, given.small);
    *results = given.neighbour;
}

static void add_kernel(SpirvWriter *writer, bool is_wide) {
    SPIRV(writer, OpFunction, ID_VOID, ID_KERNEL, 0, ID_KERNEL_TYPE);
    uint32_t buffers[3], results[COUNT_OF(fields)];
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffers[i] = SPIRV_VALUE(writer, OpFunctionParameter, ID_GLOBAL_POINTER);
    uint32_t items = SPIRV_VALUE(writer, OpFunctionParameter, ID_UINT), entry = spirv_id(writer);
    SPIRV(writer, OpLabel, entry);
    uint32_t index = load_id(writer, ID_GLOBAL_ID, is_wide);
    Operands given = {.a = load_element(writer, buffers[1], index)};
    given.b = load_element(writer, buffers[2], index);
    uint32_t low = SPIRV_VALUE(writer, OpBitwiseAnd, ID_UINT, given.b, ID_15);
    given.small = SPIRV_VALUE(writer, OpIAdd, ID_UINT, low, ID_1);
    given.neighbour = swap_with_neighbour(writer, given.a, is_wide);
    add_operations(writer, given, results);
    for (size_t field = 0; field < COUNT_OF(fields); field++) {
        uint32_t place = SPIRV_VALUE(writer, OpInBoundsPtrAccessChain, ID_GLOBAL_POINTER, buffers[0], index);
        SPIRV(writer, OpStore, place, results[field]);
        index = SPIRV_VALUE(writer, OpIAdd, ID_UINT, index, items);
    }
    SPIRV_BARE(writer, OpReturn);
    SPIRV_BARE(writer, OpFunctionEnd);
}

static void plan(Plan *plan) {
    Variant *variant = plan_variant(plan, "%s", "");
    variant->options = build_method_option(BUILD_SPIRV);
    bool is_wide = plan->device->limits.features & FEATURE_64_BIT_ADDRESSES;
    SpirvWriter writer = {.last_id = FIXED_IDS};
    add_head(&writer, is_wide);
    add_declarations(&writer, is_wide);
    add_helper(&writer);
    add_kernel(&writer, is_wide);
    spirv_finish(&writer, &variant->preamble);
}

static void make(Case *test, CaseContext *context) {
    uint64_t local = context_group_size(context, GROUP) / 2 * 2, items = 4 * local;
    if (!local) {
        case_skip(test, "the kernel needs groups of two items");
        return;
    }
    Buffer *a = context_random_input(context, test, "a", TYPE_UINT, items),
           *b = context_random_input(context, test, "b", TYPE_UINT, items);
    Buffer *out = case_output(test, "results", TYPE_UINT, COUNT_OF(fields) * items);
    case_launch(test, "compute", range_1d(items, local), ARG_BUFFER(out), ARG_BUFFER(a), ARG_BUFFER(b),
                ARG_UINT(items));
    Comparison *expected = case_expect(test, out);
    expect_fields(expected, fields, COUNT_OF(fields));
    expected->operands[0] = a;
    expected->operands[1] = b;
    for (size_t item = 0; item < items; item++) {
        uint32_t results[COUNT_OF(fields)], second = (uint32_t)buffer_get(b, item);
        compute((Operands){(uint32_t)buffer_get(a, item), second, (second & 15) + 1,
                           (uint32_t)buffer_get(a, item ^ 1)},
                results);
        for (size_t field = 0; field < COUNT_OF(fields); field++)
            expect_value(expected, field * items + item, results[field]);
    }
}

const Check runtime_spirv = {
    .name = "runtime.spirv",
    .description = "A SPIR-V module computes integer and float operations, built-ins, a loop in a function, "
                   "and an exchange through local memory.",
    .source = "runtime/spirv.cl",
    .needs = FEATURE_SPIRV,
    .from = PROFILE_DEEP,
    .plan = plan,
    .make = make,
};
