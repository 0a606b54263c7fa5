#include "kernels/fuzzer/language/operation.h"

#include <math.h>
#include <sys/param.h>

__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 UnsignedWide;

static const struct {
    const char *spelling;
    unsigned arity;
} operations[OPERATION_COUNT] = {
    {"+", 2},        {"-", 2},       {"*", 2},         {"/", 2},      {"%", 2},        {"-", 1},
    {"&", 2},        {"|", 2},       {"^", 2},         {"~", 1},      {"<<", 2},       {">>", 2},
    {"<", 2},        {"<=", 2},      {">", 2},         {">=", 2},     {"==", 2},       {"!=", 2},
    {"!", 1},        {"&&", 2},      {"||", 2},        {"min", 2},    {"max", 2},      {"add_sat", 2},
    {"sub_sat", 2},  {"hadd", 2},    {"rhadd", 2},     {"mul_hi", 2}, {"rotate", 2},   {"clz", 1},
    {"popcount", 1}, {"mad_sat", 3}, {"bitselect", 3}, {"select", 3}, {"clamp", 3},    {"abs", 1},
    {"abs_diff", 2}, {"mad_hi", 3},  {"mul24", 2},     {"mad24", 3},  {"upsample", 2}, {"any", 1},
    {"all", 1},      {"fma", 3},     {"fabs", 1},      {"floor", 1},  {"ceil", 1},     {"trunc", 1},
    {"rint", 1},
};

const char *operation_spelling(Operation operation) {
    return operations[operation].spelling;
}

unsigned operation_arity(Operation operation) {
    return operations[operation].arity;
}

bool operation_compares(Operation operation) {
    return operation >= OP_LESS && operation <= OP_NOT_EQUAL;
}

static Wide number_of(Type type, uint64_t bits) {
    return type_is_signed(type) ? (Wide)type_extend(type, bits) : (Wide)bits;
}

static Wide saturate(Type type, Wide number) {
    Wide lowest = number_of(type, type_lowest(type)), highest = type_highest(type);
    return MIN(MAX(number, lowest), highest);
}

/* `order` is negative, zero or positive. */
static uint64_t compare(Operation operation, int order, bool in_vector) {
    bool holds = operation == OP_LESS            ? order < 0
                 : operation == OP_LESS_EQUAL    ? order <= 0
                 : operation == OP_GREATER       ? order > 0
                 : operation == OP_GREATER_EQUAL ? order >= 0
                                                 : (order == 0) == (operation == OP_EQUAL);
    return !holds ? 0 : in_vector ? UINT64_MAX : 1;
}

/* The product of two ulongs wraps, which leaves its 128 bits right. */
static Wide multiply(Wide a, Wide b) {
    return (Wide)((UnsignedWide)a * (UnsignedWide)b);
}

static bool apply_operator(Operation operation, Type type, bool in_vector, Wide a, Wide b, uint64_t *result) {
    Type promoted = !in_vector && type_size(type) < 4 ? TYPE_INT : type;
    unsigned shift = (unsigned)b & (type_bits(promoted) - 1);
    bool divides = operation == OP_DIVIDE || operation == OP_REMAINDER;
    if (divides && (b == 0 || saturate(promoted, a / b) != a / b))
        return false;
    /* C99 leaves this open, whatever OpenCL C adds. */
    if (operation == OP_SHIFT_LEFT && a < 0)
        return false;
    Wide exact = operation == OP_ADD          ? a + b
                 : operation == OP_SUBTRACT   ? a - b
                 : operation == OP_MULTIPLY   ? multiply(a, b)
                 : operation == OP_DIVIDE     ? a / b
                 : operation == OP_REMAINDER  ? a % b
                 : operation == OP_NEGATE     ? -a
                 : operation == OP_AND        ? a & b
                 : operation == OP_OR         ? a | b
                 : operation == OP_XOR        ? a ^ b
                 : operation == OP_COMPLEMENT ? ~a
                 : operation == OP_SHIFT_LEFT ? a << shift
                                              : a >> shift;
    *result = (uint64_t)exact;
    return !type_is_signed(promoted) || saturate(promoted, exact) == exact;
}

static Wide multiply_add_saturated(Type type, Wide a, Wide b, Wide c) {
    if (type_is_signed(type))
        return saturate(type, a * b + c);
    UnsignedWide sum = (UnsignedWide)multiply(a, b) + (UnsignedWide)c;
    return (Wide)MIN(sum, type_highest(type));
}

static bool fits_24_bits(Type type, Wide number) {
    return type_is_signed(type) ? number >= -(1 << 23) && number < 1 << 23 : number < 1 << 24;
}

static Wide apply_total(Operation operation, Type type, bool in_vector, const uint64_t raw[3]) {
    Wide a = number_of(type, raw[0]), b = number_of(type, raw[1]), c = number_of(type, raw[2]);
    unsigned bits = type_bits(type), turn = (unsigned)raw[1] & (bits - 1);
    switch (operation) {
    case OP_MIN:
        return MIN(a, b);
    case OP_MAX:
        return MAX(a, b);
    case OP_ADD_SAT:
        return saturate(type, a + b);
    case OP_SUB_SAT:
        return saturate(type, a - b);
    case OP_HADD:
        return (a + b) >> 1;
    case OP_RHADD:
        return (a + b + 1) >> 1;
    case OP_MUL_HI:
        return multiply(a, b) >> bits;
    case OP_ROTATE:
        return raw[0] << turn | raw[0] >> ((bits - turn) & (bits - 1));
    case OP_CLZ:
        return raw[0] ? (unsigned)__builtin_clzll(raw[0]) - (64 - bits) : bits;
    case OP_POPCOUNT:
        return __builtin_popcountll(raw[0]);
    case OP_MAD_SAT:
        return multiply_add_saturated(type, a, b, c);
    case OP_BITSELECT:
        return (a & ~c) | (b & c);
    case OP_SELECT:
        return (in_vector ? raw[2] >> (bits - 1) : raw[2]) ? b : a;
    case OP_ABS:
        return a < 0 ? -a : a;
    case OP_ABS_DIFF:
        return a < b ? b - a : a - b;
    default:
        return raw[0] << (bits & 63) | raw[1];
    }
}

static bool apply_built_in(Operation operation, Type type, bool in_vector, const uint64_t raw[3],
                           uint64_t *result) {
    Wide a = number_of(type, raw[0]), b = number_of(type, raw[1]), c = number_of(type, raw[2]), exact;
    if (operation == OP_CLAMP) {
        *result = (uint64_t)MIN(MAX(a, b), c);
        return b <= c;
    }
    if (operation == OP_MAD_HI) {
        exact = (multiply(a, b) >> type_bits(type)) + c;
    } else if (operation == OP_MUL24 || operation == OP_MAD24) {
        if (!fits_24_bits(type, a) || !fits_24_bits(type, b))
            return false;
        exact = a * b + (operation == OP_MAD24 ? c : 0);
    } else {
        *result = (uint64_t)apply_total(operation, type, in_vector, raw);
        return true;
    }
    *result = (uint64_t)exact;
    return !type_is_signed(type) || saturate(type, exact) == exact;
}

bool float_is_portable(Type type, uint64_t bits) {
    double size = fabs(type_to_double(type, bits));
    return isfinite(size) && (size == 0 || size >= (type == TYPE_FLOAT ? 0x1p-126 : 0x1p-1022));
}

/* A float's sum or product, made in a double and rounded again, is the correctly rounded one. */
static double apply_floating(Operation operation, Type type, double a, double b, double c) {
    switch (operation) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_NEGATE:
        return -a;
    case OP_FMA:
        return type == TYPE_FLOAT ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
    case OP_FABS:
        return fabs(a);
    case OP_FLOOR:
        return floor(a);
    case OP_CEIL:
        return ceil(a);
    case OP_TRUNC:
        return trunc(a);
    case OP_RINT:
        return nearbyint(a);
    case OP_CLAMP:
        /* Which of two zeros wins is open. */
        return b > c || b == 0 || c == 0 ? NAN : fmin(fmax(a, b), c);
    default:
        return NAN;
    }
}

bool operation_apply(Operation operation, Type type, bool in_vector, const uint64_t operands[3],
                     uint64_t *result) {
    if (type_is_float(type)) {
        double a = type_to_double(type, operands[0]), b = type_to_double(type, operands[1]);
        if (operation_compares(operation)) {
            *result = compare(operation, (a > b) - (a < b), in_vector);
            return true;
        }
        double c = type_to_double(type, operands[2]);
        *result = type_from_double(type, apply_floating(operation, type, a, b, c));
        return float_is_portable(type, *result);
    }
    if (operation >= FIRST_BUILT_IN)
        return apply_built_in(operation, type, in_vector, operands, result);
    Wide a = number_of(type, operands[0]), b = number_of(type, operands[1]);
    if (operation < OP_LESS)
        return apply_operator(operation, type, in_vector, a, b, result);
    *result = operation == OP_NOT ? !a : compare(operation, (a > b) - (a < b), in_vector);
    return true;
}

static uint64_t integer_to_floating(Type from, Type to, uint64_t bits) {
    bool is_signed = type_is_signed(from);
    int64_t number = type_extend(from, bits);
    /* Not through a double, which would round twice. */
    if (to == TYPE_FLOAT)
        return type_from_double(to, is_signed ? (float)number : (float)bits);
    return type_from_double(to, is_signed ? (double)number : (double)bits);
}

bool operation_convert(Type from, Type to, bool saturates, uint64_t operand, uint64_t *result) {
    if (type_is_float(to)) {
        *result = type_is_float(from) ? type_from_double(to, type_to_double(from, operand))
                                      : integer_to_floating(from, to, operand);
        return float_is_portable(to, *result);
    }
    Wide number = type_is_float(from) ? (Wide)fmin(fmax(type_to_double(from, operand), -0x1p100), 0x1p100)
                                      : number_of(from, operand);
    *result = (uint64_t)(saturates ? saturate(to, number) : number);
    return saturates || !type_is_float(from) || saturate(to, number) == number;
}
