/* The matrix instructions of each vendor, as multiply.cl calls them. */
#pragma once

#include "common/model/device.h"
#include "kernels/checks/matrix/formats.h"

/* The host knows which item holds which element only for NVIDIA's two. */
typedef enum { NVIDIA_MMA, NVIDIA_WGMMA, AMD_MFMA, AMD_WMMA, INTEL_OF_8, INTEL_OF_16 } InstructionFamily;

typedef struct {
    const MatrixFormat *format; /* NULL ends the table */
    const char *name;
    InstructionFamily family;
    unsigned a_words, b_words, d_words; /* that each item holds */
    unsigned depth;                     /* how many products make up one sum */
    const char *code;
    unsigned least_capability; /* on NVIDIA */
    const char *targets;       /* on AMD: a condition for the preprocessor */
} MatrixInstruction;

extern const MatrixInstruction matrix_instructions[];

/* Whether the device may have it. For AMD's only the compiler can tell. */
bool instruction_suits(const MatrixInstruction *instruction, const Device *device);
bool instruction_has_known_layout(const MatrixInstruction *instruction);
/* Whether it gives the exact sum wherever that needs no rounding, so that the host can predict it. */
bool instruction_sums_exactly(const MatrixInstruction *instruction);
