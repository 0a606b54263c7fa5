#include "kernels/checks/matrix/instructions.h"

#define MMA(form, shape, types) "MMA_" form "(\"mma.sync.aligned." shape ".row.col." types "\""
#define WGMMA(depth, types, options)                                                                         \
    "WGMMA(\"wgmma.mma_async.sync.aligned.m64n16k" depth "." types "\", \"" options "\")"

/* Some releases of AMD's compiler crash on a built-in that the target lacks, so the targets are listed. */
#define CDNA_3 "defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__)"
#define CDNA_2_ON "defined(__gfx90a__) || " CDNA_3 " || defined(__gfx950__)"
/* Waves have 32 items there by default. Newer compilers no longer define the macro. */
#define RDNA_3 "(defined(__GFX11__) || defined(__gfx1100__)) && __AMDGCN_WAVEFRONT_SIZE != 64"
#define MFMA(name, a, b, sums)                                                                               \
    "SET_D(4, __builtin_amdgcn_mfma_" name "(" a ", " b ", as_" sums "(VECTOR_4(d)), 0, 0, 0))"
#define MFMA_OF_PAIRS(name, type, sums)                                                                      \
    MFMA(name, "as_" type "(VECTOR_2(a))", "as_" type "(VECTOR_2(b))", sums)
#define WMMA(name, type)                                                                                     \
    "SET_D(8, __builtin_amdgcn_wmma_f32_16x16x16_" name "_w32(as_" type "(VECTOR_8(a)), as_" type            \
    "(VECTOR_8(b)), as_float8(VECTOR_8(d))))"

#define INTEL(name, a, sums)                                                                                 \
    "SET_D(8, intel_sub_group_" name "(" a ", as_int8(VECTOR_8(b)), as_" sums "(VECTOR_8(d))))"
#define A_OF_8 "as_int8(VECTOR_8(a))"
#define A_OF_16 "as_short8(VECTOR_4(a))"

/* For FP16 and INT8, mma has Turing's shapes, which every later card has too. */
// clang-format off
const MatrixInstruction matrix_instructions[] = {
    {&format_fp16, "mma", NVIDIA_MMA, 2, 1, 4, 8, MMA("2_1_4", "m16n8k8", "f32.f16.f16.f32") ")", .least_capability = 75},
    {&format_bf16, "mma", NVIDIA_MMA, 4, 2, 4, 16, MMA("4_2_4", "m16n8k16", "f32.bf16.bf16.f32") ")", .least_capability = 80},
    {&format_tf32, "mma", NVIDIA_MMA, 4, 2, 4, 8, MMA("4_2_4", "m16n8k8", "f32.tf32.tf32.f32") ")", .least_capability = 80},
    {&format_fp64, "mma", NVIDIA_MMA, 1, 1, 2, 4, MMA("1_1_2", "m8n8k4", "f64.f64.f64.f64") ", \"l\")", .least_capability = 80},
    {&format_int8, "mma", NVIDIA_MMA, 1, 1, 2, 16, MMA("1_1_2", "m8n8k16", "s32.s8.s8.s32") ", \"r\")", .least_capability = 75},
    {&format_fp8, "mma", NVIDIA_MMA, 4, 2, 4, 32, MMA("4_2_4", "m16n8k32", "f32.e4m3.e4m3.f32") ")", .least_capability = 89},

    {&format_fp16, "wgmma", NVIDIA_WGMMA, 4, 1, 8, 16, .code = WGMMA("16", "f32.f16.f16", "1, 1, 1, 0")},
    {&format_bf16, "wgmma", NVIDIA_WGMMA, 4, 1, 8, 16, .code = WGMMA("16", "f32.bf16.bf16", "1, 1, 1, 0")},
    {&format_tf32, "wgmma", NVIDIA_WGMMA, 4, 1, 8, 8, .code = WGMMA("8", "f32.tf32.tf32", "1, 1, 1")},
    {&format_int8, "wgmma", NVIDIA_WGMMA, 4, 1, 8, 32, .code = WGMMA("32", "s32.s8.s8", "1")},
    {&format_fp8, "wgmma", NVIDIA_WGMMA, 4, 1, 8, 32, .code = WGMMA("32", "f32.e4m3.e4m3", "1, 1, 1")},

    {&format_fp16, "mfma", AMD_MFMA, 2, 2, 4, 16, MFMA_OF_PAIRS("f32_16x16x16f16", "half4", "float4"),
     .targets = "defined(__gfx908__) || " CDNA_2_ON},
    {&format_bf16, "mfma", AMD_MFMA, 2, 2, 4, 16, MFMA_OF_PAIRS("f32_16x16x16bf16_1k", "short4", "float4"),
     .targets = CDNA_2_ON},
    {&format_tf32, "mfma", AMD_MFMA, 2, 2, 4, 8, MFMA_OF_PAIRS("f32_16x16x8_xf32", "float2", "float4"), .targets = CDNA_3},
    {&format_fp64, "mfma", AMD_MFMA, 1, 1, 4, 4,
     "vstore4(as_ulong4(__builtin_amdgcn_mfma_f64_16x16x4f64(as_double(a[0]), as_double(b[0]), "
     "as_double4(VECTOR_4(d)), 0, 0, 0)), 0, d)", .targets = CDNA_2_ON},
    {&format_int8, "mfma-k16", AMD_MFMA, 1, 1, 4, 16, MFMA("i32_16x16x16i8", "as_int(a[0])", "as_int(b[0])", "int4"),
     .targets = "defined(__gfx908__) || defined(__gfx90a__)"},
    {&format_int8, "mfma-k32", AMD_MFMA, 2, 2, 4, 32, MFMA_OF_PAIRS("i32_16x16x32_i8", "long", "int4"),
     .targets = CDNA_3 " || defined(__gfx950__)"},

    {&format_fp16, "wmma", AMD_WMMA, 8, 8, 8, 16, WMMA("f16", "half16"), .targets = RDNA_3},
    {&format_bf16, "wmma", AMD_WMMA, 8, 8, 8, 16, WMMA("bf16", "short16"), .targets = RDNA_3},
    {&format_int8, "wmma", AMD_WMMA, 4, 4, 8, 16,
     "SET_D(8, __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(true, as_int4(VECTOR_4(a)), true, as_int4(VECTOR_4(b)), "
     "as_int8(VECTOR_8(d)), false))", .targets = RDNA_3},

    {&format_fp16, "dpas", INTEL_OF_8, 8, 8, 8, 16, .code = INTEL("f16_f16_matrix_mad_k16", A_OF_8, "float8")},
    {&format_bf16, "dpas", INTEL_OF_8, 8, 8, 8, 16, .code = INTEL("bf16_bf16_matrix_mad_k16", A_OF_8, "float8")},
    {&format_int8, "dpas", INTEL_OF_8, 8, 8, 8, 32, .code = INTEL("i8_i8_matrix_mad_k32", A_OF_8, "int8")},
    {&format_fp16, "dpas", INTEL_OF_16, 4, 8, 8, 16, .code = INTEL("f16_f16_matrix_mad_k16", A_OF_16, "float8")},
    {&format_bf16, "dpas", INTEL_OF_16, 4, 8, 8, 16, .code = INTEL("bf16_bf16_matrix_mad_k16", A_OF_16, "float8")},
    {&format_int8, "dpas", INTEL_OF_16, 4, 8, 8, 32, .code = INTEL("i8_i8_matrix_mad_k32", A_OF_16, "int8")},
    {0},
};
// clang-format on

bool instruction_suits(const MatrixInstruction *instruction, const Device *device) {
    switch (instruction->family) {
    case NVIDIA_MMA:
        return device->limits.compute_capability >= instruction->least_capability;
    case NVIDIA_WGMMA:
        return device->limits.compute_capability == 90;
    case AMD_MFMA:
    case AMD_WMMA:
        return device->type == DEVICE_GPU && text_equal(device->platform_key, "amd");
    default:
        return device->limits.matrix_sub_group == (instruction->family == INTEL_OF_8 ? 8 : 16);
    }
}

bool instruction_has_known_layout(const MatrixInstruction *instruction) {
    return instruction->family == NVIDIA_MMA || instruction->family == NVIDIA_WGMMA;
}

/* RDNA 3's floating-point sums can be off in their last bits once a term is negative, even for small
 * integers. */
bool instruction_sums_exactly(const MatrixInstruction *instruction) {
    return instruction->family != AMD_WMMA || instruction->format->sum_type == TYPE_INT;
}
