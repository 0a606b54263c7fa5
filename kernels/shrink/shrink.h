/* Seeks, by trials on the device, the smallest case that still shows a fault, and sends each that it finds.
 */
#pragma once

#include "kernels/shrink/trial.h"

void shrink_case(const FailingCase *failing, Trials *trials);
