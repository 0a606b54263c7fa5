/* Computes on the host what multiply.cl gives for operands whose sums are exact. */
#pragma once

#include "common/case/streams.h"
#include "kernels/checks/matrix/instructions.h"

/* The format's exact operands. If the instruction's layout is not known, all the elements of a matrix are
 * equal, so that it does not matter which item holds which. */
OperandBits reference_operands(const MatrixInstruction *instruction);
/* Writes the digests of the first stream into a zeroed record. */
void reference_record(const MatrixInstruction *instruction, const Streams *streams, void *record);
