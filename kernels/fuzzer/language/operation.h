/* The operators and built-ins of generated programs: how each is written, and what it gives for one lane. */
#pragma once

#include "common/case/type.h"

typedef enum {
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_NEGATE,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_COMPLEMENT,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,

    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_NOT,
    OP_AND_THEN,
    OP_OR_ELSE,

    OP_MIN,
    FIRST_BUILT_IN = OP_MIN,
    OP_MAX,
    OP_ADD_SAT,
    OP_SUB_SAT,
    OP_HADD,
    OP_RHADD,
    OP_MUL_HI,
    OP_ROTATE,
    OP_CLZ,
    OP_POPCOUNT,
    OP_MAD_SAT,
    OP_BITSELECT,
    OP_SELECT,
    LAST_TOTAL_BUILT_IN = OP_SELECT, /* up to here: any integers of one type give one of that type */
    OP_CLAMP,
    OP_ABS,
    OP_ABS_DIFF,
    OP_MAD_HI,
    OP_MUL24,
    OP_MAD24,
    OP_UPSAMPLE,
    OP_ANY,
    OP_ALL,
    OP_FMA,
    OP_FABS,
    OP_FLOOR,
    OP_CEIL,
    OP_TRUNC,
    OP_RINT,
    OPERATION_COUNT,
} Operation;

const char *operation_spelling(Operation operation);
unsigned operation_arity(Operation operation);
bool operation_compares(Operation operation);

/* `type` is the first operand's. Returns false if the result is undefined, or may differ between correct
 * devices. The result may have bits beyond its type. OP_AND_THEN, OP_OR_ELSE, OP_ANY and OP_ALL are not by
 * lane. */
bool operation_apply(Operation operation, Type type, bool in_vector, const uint64_t operands[3],
                     uint64_t *result);
bool operation_convert(Type from, Type to, bool saturates, uint64_t operand, uint64_t *result);
/* Zero, or finite and normal: every device agrees on arithmetic with it. */
bool float_is_portable(Type type, uint64_t bits);
