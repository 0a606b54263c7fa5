/* Writes a SPIR-V module as the lines of a source that BUILD_SPIRV builds. */
#pragma once

#include <stdint.h>

#include "common/util/text.h"

/* The instructions that the check uses, with their numbers in the SPIR-V specification. */
// NOLINTBEGIN(readability-identifier-naming): the specification's names
typedef enum {
    OpSource = 3,
    OpExtInstImport = 11,
    OpExtInst = 12,
    OpMemoryModel = 14,
    OpEntryPoint = 15,
    OpCapability = 17,
    OpTypeVoid = 19,
    OpTypeBool = 20,
    OpTypeInt = 21,
    OpTypeFloat = 22,
    OpTypeVector = 23,
    OpTypeArray = 28,
    OpTypePointer = 32,
    OpTypeFunction = 33,
    OpConstant = 43,
    OpFunction = 54,
    OpFunctionParameter = 55,
    OpFunctionEnd = 56,
    OpFunctionCall = 57,
    OpVariable = 59,
    OpLoad = 61,
    OpStore = 62,
    OpInBoundsPtrAccessChain = 70,
    OpDecorate = 71,
    OpCompositeExtract = 81,
    OpConvertFToU = 109,
    OpConvertUToF = 112,
    OpUConvert = 113,
    OpIAdd = 128,
    OpISub = 130,
    OpIMul = 132,
    OpFMul = 133,
    OpUDiv = 134,
    OpSDiv = 135,
    OpUMod = 137,
    OpSRem = 138,
    OpSMod = 139,
    OpSelect = 169,
    OpULessThan = 176,
    OpSLessThan = 177,
    OpShiftRightLogical = 194,
    OpShiftRightArithmetic = 195,
    OpShiftLeftLogical = 196,
    OpBitwiseXor = 198,
    OpBitwiseAnd = 199,
    OpControlBarrier = 224,
    OpPhi = 245,
    OpLabel = 248,
    OpBranch = 249,
    OpBranchConditional = 250,
    OpReturn = 253,
    OpReturnValue = 254,
} SpirvOp;
// NOLINTEND(readability-identifier-naming)

typedef struct {
    Text lines;
    uint32_t last_id;
} SpirvWriter;

uint32_t spirv_id(SpirvWriter *writer);
/* Adds an instruction. `string`, unless it is NULL, stands before the operand numbered `string_at`. */
void spirv_add(SpirvWriter *writer, SpirvOp op, const char *name, const uint32_t *operands, size_t count,
               const char *string, size_t string_at);
/* The same with a new id, which it returns, after the first operand: the type. */
uint32_t spirv_add_value(SpirvWriter *writer, SpirvOp op, const char *name, const uint32_t *operands,
                         size_t count);
/* Adds the header and the instructions to `out`, and empties the writer. */
void spirv_finish(SpirvWriter *writer, Text *out);

#define SPIRV_WORDS(...) (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__}))
#define SPIRV(writer, op, ...) spirv_add(writer, op, #op, SPIRV_WORDS(__VA_ARGS__), NULL, 0)
#define SPIRV_BARE(writer, op) spirv_add(writer, op, #op, NULL, 0, NULL, 0)
#define SPIRV_NAMED(writer, op, string, string_at, ...)                                                      \
    spirv_add(writer, op, #op, SPIRV_WORDS(__VA_ARGS__), string, string_at)
#define SPIRV_VALUE(writer, op, ...) spirv_add_value(writer, op, #op, SPIRV_WORDS(__VA_ARGS__))
