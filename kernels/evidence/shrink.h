/* Seeks, by trials on the device, the smallest case that still shows a fault, and sends each that it finds.
 */
#pragma once

#include "kernels/evidence/bench.h"

void shrink_exhibit(const Exhibit *exhibit, Bench *bench);
